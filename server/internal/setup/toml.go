package setup

import (
	"fmt"
	"reflect"
	"strings"

	toml "github.com/pelletier/go-toml/v2"
)

// editTOML is the editor of TOML, in which an entry is a table of its own at the end of the file.
// Each edit is checked by parsing the result, which must differ from the original in the entry alone.
func editTOML(text string, e entry, remove bool) (edited, step string, err error) {
	others, ours, err := parseApart(text, e)
	switch {
	case err != nil:
		return "", "", fmt.Errorf("it is not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	case ours == nil && remove, ours != nil && !remove && !isOutdated(ours):
		return text, "", nil
	}
	name := strings.Join(e.keys, ".")
	edited, step = withoutTable(text, name), "removes "+e.what
	if !remove {
		body, _ := toml.Marshal(e.value) // The table holds only plain data.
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

// parseApart returns the entry's value, or nil, and all the other settings.
func parseApart(text string, e entry) (others object, ours any, err error) {
	others = object{}
	err = toml.Unmarshal([]byte(text), &others)
	if table, ok := others[e.keys[0]].(object); ok {
		ours = table[e.keys[1]]
		if delete(table, e.keys[1]); len(table) == 0 {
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
