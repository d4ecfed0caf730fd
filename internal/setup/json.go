package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mentionls/mentionls/internal/jsonc"
)

// child is a member of an object, or an element of a list, by its place in the text.
type child struct {
	// start is that of a member's name.
	start int
	name  string
	value *hujson.Value
}

func childrenOf(parent *hujson.Value) (children []child) {
	switch composite := parent.Value.(type) {
	case *hujson.Object:
		for i := range composite.Members {
			member := &composite.Members[i]
			children = append(children, child{member.Name.StartOffset, member.Name.Value.(hujson.Literal).String(), &member.Value})
		}
	case *hujson.Array:
		for i := range composite.Elements {
			children = append(children, child{start: composite.Elements[i].StartOffset, value: &composite.Elements[i]})
		}
	}
	return children
}

// editJSON adds an entry to JSON, which may have comments and commas at the end of its lists, or takes it out.
// The step says what it did, or is "" if it did nothing.
func editJSON(text string, e Entry, remove bool) (edited, step string, err error) {
	if strings.TrimSpace(text) == "" {
		if remove {
			return text, "", nil
		}
		text = "{}" + lineEnd(text)
	}
	top, err := jsonc.Parse(text)
	if err != nil {
		return "", "", err
	}
	// path holds the values on the way to the entry, as far as they exist.
	path, err := follow(&top, text, e)
	if err != nil {
		return "", "", err
	}
	found, depth := path[len(path)-1], len(e.keys)
	if e.InList {
		depth++
	}
	switch exists, ours := len(path) > depth, e.isOurs(text, found); {
	case exists && !ours && !remove:
		return text, "leaves " + strings.Join(e.keys, ".") + " alone, which another program has", nil
	case remove && (!exists || !ours):
		return text, "", nil
	case remove:
		return removeValue(text, path), "removes " + e.what, nil
	case !exists:
		return insertValue(text, found, e, len(path)-1), "adds " + describe(e), nil
	}
	return updateProgram(text, found, e)
}

// updateProgram changes the program's path in an entry that is there, and nothing else of it.
func updateProgram(text string, found *hujson.Value, e Entry) (edited, step string, err error) {
	at := found.Find(e.programAt)
	if at == nil || at.Value.Kind() != '"' {
		return text, "", nil
	}
	old := at.Value.(hujson.Literal).String()
	command := e.withProgram(old)
	if command == old {
		return text, "", nil
	}
	return text[:at.StartOffset] + string(hujson.String(command)) + text[at.EndOffset:], "updates the path of the program in " + e.what, nil
}

// isOurs reports whether a value in a text has all the marks of the entry.
func (e Entry) isOurs(text string, value *hujson.Value) bool {
	return !slices.ContainsFunc(e.marks, func(mark string) bool { return !strings.Contains(text[value.StartOffset:value.EndOffset], mark) })
}

func describe(e Entry) string {
	if e.isPromptHook {
		return e.what + ": " + strings.Join(e.keys, ".")
	}
	value, _ := json.Marshal(e.value) // An entry holds only plain data.
	return fmt.Sprintf("%s: %s %s", e.what, strings.Join(e.keys, "."), value)
}

func follow(top *hujson.Value, text string, e Entry) ([]*hujson.Value, error) {
	path := []*hujson.Value{top}
	descend := func(kind hujson.Kind, what string, wanted func(child) bool) (bool, error) {
		parent := path[len(path)-1]
		if parent.Value.Kind() != kind {
			return false, fmt.Errorf("%s is not %s", cmp.Or(strings.Join(e.keys[:len(path)-1], "."), "its content"), what)
		}
		// Of two members with one name, programs take the last.
		for _, c := range slices.Backward(childrenOf(parent)) {
			if wanted(c) {
				path = append(path, c.value)
				return true, nil
			}
		}
		return false, nil
	}
	for _, key := range e.keys {
		if ok, err := descend('{', "an object", func(c child) bool { return c.name == key }); !ok {
			return path, err
		}
	}
	if !e.InList {
		return path, nil
	}
	if ok, err := descend('[', "a list", func(c child) bool { return e.isOurs(text, c.value) }); !ok {
		return path, err
	}
	// A hook of ours may share its group with the user's own, which must stay.
	if hooks := path[len(path)-1].Find("/hooks"); hooks != nil && len(childrenOf(hooks)) > 1 {
		return nil, errors.New("the hook of mentionls shares its group with another; move it to a group of its own")
	}
	return path, nil
}

// indentAt returns the white space that starts the line of an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indentUnit returns one level of the text's indentation.
func indentUnit(text string) string {
	return cmp.Or(indentAt(text, max(strings.IndexByte(text, '"'), 0)), "  ")
}

func format(value any, text, indent string) string {
	var formatted strings.Builder
	encoder := json.NewEncoder(&formatted)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, indentUnit(text))
	_ = encoder.Encode(value) // An entry holds only plain data.
	return strings.ReplaceAll(strings.TrimSuffix(formatted.String(), "\n"), "\n", lineEnd(text))
}

// insertValue adds the entry, unless it is a prompt hook, as the first child of the value that so many of its keys lead to.
// In first place, it comes between no setting and its comment, and needs no comma added to another's line.
func insertValue(text string, parent *hujson.Value, e Entry, followed int) string {
	value, name := e.value, ""
	if e.InList && followed < len(e.keys) {
		value = []any{value}
	}
	for i := len(e.keys) - 1; i > followed; i-- {
		value = Object{e.keys[i]: value}
	}
	if followed < len(e.keys) {
		name = strconv.Quote(e.keys[followed]) + ": "
	}
	outer := indentAt(text, parent.StartOffset)
	inner, at := outer+indentUnit(text), parent.StartOffset+1
	added := lineEnd(text) + inner + name + format(value, text, inner)
	if siblings := childrenOf(parent); len(siblings) > 0 && e.isPromptHook && followed == len(e.keys) {
		// Codex remembers the hooks that the user trusts by their places, so ours must move none.
		at, added = siblings[len(siblings)-1].value.EndOffset, ","+added
	} else if len(siblings) > 0 {
		added += ","
	} else if !strings.Contains(text[at:parent.EndOffset], "\n") {
		added += lineEnd(text) + outer
	}
	return text[:at] + added + text[at:]
}

// removeValue takes out the last value of a path, with the objects and lists around it that hold nothing else.
func removeValue(text string, path []*hujson.Value) string {
	target, parent := path[len(path)-1], path[len(path)-2]
	siblings := childrenOf(parent)
	at := slices.IndexFunc(siblings, func(c child) bool { return c.value == target })
	start := len(strings.TrimRight(text[:siblings[at].start], " \t\r\n"))
	end := target.EndOffset + len(target.AfterExtra)
	hasComma := text[end] == ','
	if hasComma {
		end++
	} else {
		end = target.EndOffset
	}
	if len(siblings) == 1 && len(path) > 2 && strings.TrimSpace(text[parent.StartOffset+1:start]+text[end:parent.EndOffset-1]) == "" {
		return removeValue(text, path[:len(path)-1])
	}
	before := text[:start]
	// A comment that ends the line before would swallow what follows on this one.
	if rest, _, _ := strings.Cut(text[end:], "\n"); strings.TrimSpace(rest) != "" && strings.Contains(before[strings.LastIndexByte(before, '\n')+1:], "//") {
		before = text[:siblings[at].start]
	}
	if !hasComma && at > 0 {
		comma := siblings[at-1].value.EndOffset + len(siblings[at-1].value.AfterExtra)
		before = before[:comma] + before[comma+1:]
	}
	return before + text[end:]
}
