package setup

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	toml "github.com/pelletier/go-toml/v2"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/lazy"
)

// editTOML is like [editJSON] for TOML, in which an entry is a table of its own at the end of the file.
// Each edit is checked by parsing the result, which must differ from the original in the entry alone.
func editTOML(text string, e Entry, remove bool) (edited, step string, err error) {
	others, ours, err := parseApart(text, e)
	switch {
	case err != nil:
		return "", "", fmt.Errorf("it is not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	case ours == nil && remove:
		return text, "", nil
	case ours != nil && !remove:
		return updateTable(text, e, others, ours)
	}
	name := strings.Join(e.keys, ".")
	edited, step = withoutTable(text, name), "removes "+e.what
	if !remove {
		body, _ := toml.Marshal(e.value) // An entry holds only plain data.
		table := "[" + name + "]\n" + string(body)
		if edited != "" {
			table = "\n" + table
		}
		edited, step = edited+strings.ReplaceAll(table, "\n", lineEnd(text)), "adds "+describe(e)
	}
	if after, now, err := parseApart(edited, e); err != nil || !reflect.DeepEqual(after, others) || (now == nil) != remove {
		return "", "", fmt.Errorf("it writes %s in a form that cannot be edited safely; change %s there yourself", e.keys[0], name)
	}
	return edited, step, nil
}

// commandEntry matches a key called "command" with its string.
var commandEntry = lazy.Pattern(`["']?command["']?[ \t]*=[ \t]*("(?:[^"\\\n]|\\.)*"|'[^'\n]*')`)

// updateTable changes the program's path in a table that is there. A table that holds
// nothing but our command and its argument also gets the list of variables to pass on.
func updateTable(text string, e Entry, others Object, ours any) (edited, step string, err error) {
	table, _ := ours.(Object)
	old, _ := table["command"].(string)
	wanted, added := maps.Clone(table), ""
	var steps []string
	if command := e.withProgram(old); command != old {
		wanted["command"], steps = command, []string{"updates the path of the program in " + e.what}
	}
	if e.VariablesKey != "" && len(table) == 2 && e.isPathOfProgram(old) && reflect.DeepEqual(table["args"], []any{"mcp"}) {
		variables, _ := toml.Marshal(Object{e.VariablesKey: e.value.(Object)[e.VariablesKey]}) // An entry holds only plain data.
		added = lineEnd(text) + strings.TrimSpace(string(variables))
		_ = toml.Unmarshal([]byte(added), &wanted) // It was just encoded.
		steps = append(steps, "has the variables that locate your rules passed on to "+e.what)
	}
	if steps == nil {
		return text, "", nil
	}
	line, _ := toml.Marshal(Object{"command": wanted["command"]}) // A string always encodes.
	_, quoted, _ := strings.Cut(strings.TrimSpace(string(line)), "= ")
	for _, match := range commandEntry().FindAllStringSubmatchIndex(text, -1) {
		edited = text[:match[2]] + quoted + added + text[match[3]:]
		if after, now, err := parseApart(edited, e); err == nil && reflect.DeepEqual(after, others) && reflect.DeepEqual(now, any(wanted)) {
			return edited, strings.Join(steps, ", and "), nil
		}
	}
	return "", "", fmt.Errorf("it writes %s in a form that cannot be edited safely; change %s there yourself", e.keys[0], strings.Join(e.keys, "."))
}

// lackOfVariables says what to add to a server's entry with which it would not find the user's rules, or returns "".
func lackOfVariables(raw []byte, e Entry) string {
	if e.VariablesKey == "" {
		return ""
	}
	_, ours, _ := parseApart(string(charset.Decode(raw, charset.Charset{}).UTF8), e) // A file that cannot be parsed has no entry.
	table, ok := ours.(Object)
	passed, _ := table[e.VariablesKey].([]any)
	set, _ := table["env"].(Object)
	names := slices.DeleteFunc(slices.Clone(e.value.(Object)[e.VariablesKey].([]string)), func(name string) bool {
		return os.Getenv(name) == "" || slices.Contains(passed, any(name)) || set[name] != nil
	})
	if !ok || len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("does not pass on %s, so our tools may miss your rules; add that to %s.%s", strings.Join(names, ", "), strings.Join(e.keys, "."), e.VariablesKey)
}

// parseApart returns the entry's value, or nil, and all the other settings.
func parseApart(text string, e Entry) (others Object, ours any, err error) {
	others = Object{}
	err = toml.Unmarshal([]byte(text), &others)
	if table, ok := others[e.keys[0]].(Object); ok {
		ours = table[e.keys[1]]
		delete(table, e.keys[1])
		if len(table) == 0 {
			delete(others, e.keys[0])
		}
	}
	return others, ours, err
}

// withoutTable drops the lines of a table and of those below it, with the blank line before each. Comments stay.
func withoutTable(text, name string) string {
	var kept []string
	inside := false
	for line := range strings.Lines(text) {
		plain := strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "").Replace(strings.TrimSpace(line))
		if strings.HasPrefix(plain, "[") {
			inside = strings.HasPrefix(plain, "["+name+"]") || strings.HasPrefix(plain, "["+name+".")
			if last := len(kept) - 1; inside && last >= 0 && strings.TrimSpace(kept[last]) == "" {
				kept = kept[:last]
			}
		}
		if !inside || plain == "" || plain[0] == '#' {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "")
}
