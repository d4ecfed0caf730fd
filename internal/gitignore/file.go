// Package gitignore matches paths against rules in the syntax of .gitignore, which the ignore
// files of agents use too. A match carries its rule, so that a decision can be explained.
package gitignore

import (
	"fmt"
	"strings"
)

// Rule is one line of an ignore file.
type Rule struct {
	// first and last are bytes that a matching name starts and ends with, or 0. They reject most names at once.
	first, last          byte
	negated, foldersOnly bool
	name                 string   // the pattern of a rule that matches at any depth
	segments             []string // the pattern of one that is anchored to its file's folder
	text, source         string
	line                 int
}

// String says where the rule is and what it says.
func (r *Rule) String() string {
	if r.line == 0 {
		return fmt.Sprintf("%s (%s)", r.text, r.source)
	}
	return fmt.Sprintf("%s (%s:%d)", r.text, r.source, r.line)
}

// Negated reports whether the rule starts with "!", and so brings an entry back.
func (r *Rule) Negated() bool { return r.negated }

// BuiltIn returns a rule that stands in no file, and only explains a decision.
func BuiltIn(text string) *Rule { return &Rule{text: text, source: "built in"} }

// File is a list of rules, of which the last that matches wins.
type File struct {
	// base is the folder that the rules start from, with forward slashes and one at the end.
	base       string
	text       string
	ignoreCase bool
	rules      []Rule
}

// Equal reports whether two files have the same rules for the same folder.
func (f *File) Equal(other *File) bool {
	return f == other || f.base == other.base && f.text == other.text
}

// Parse reads the rules of the file that source names. They start from the folder base, which has forward slashes and one at the end.
func Parse(source, base, text string, ignoreCase bool) *File {
	f := &File{base: base, text: text, ignoreCase: ignoreCase}
	for number, line := range strings.Split(text, "\n") {
		line = trimSpaces(strings.TrimSuffix(line, "\r"))
		f.add(Rule{text: line, source: source, line: number + 1}, line)
	}
	return f
}

// trimSpaces drops the spaces at the end that no backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if slashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); slashes%2 == 1 && len(trimmed) < len(line) {
		return trimmed + " "
	}
	return trimmed
}

// Add appends a rule that has no line of its own. It is reported as written, and matches as pattern.
func (f *File) Add(source, written, pattern string) {
	f.add(Rule{text: written, source: source}, pattern)
}

func (f *File) add(rule Rule, pattern string) {
	if strings.HasPrefix(pattern, "#") {
		return
	}
	if f.ignoreCase {
		pattern = strings.ToLower(pattern)
	}
	pattern, rule.negated = strings.CutPrefix(pattern, "!")
	pattern, rule.foldersOnly = strings.CutSuffix(pattern, "/")
	rule.name = pattern[strings.LastIndexByte(pattern, '/')+1:]
	if rule.name == "" {
		return
	}
	if rule.name != pattern {
		rule.segments = strings.Split(strings.TrimPrefix(pattern, "/"), "/")
		for i, segment := range rule.segments {
			if len(segment) > 2 && strings.Trim(segment, "*") == "" {
				rule.segments[i] = "**"
			}
		}
	}
	rule.first, rule.last = literalOrZero(rule.name[0]), literalOrZero(rule.name[len(rule.name)-1])
	f.rules = append(f.rules, rule)
}

func literalOrZero(c byte) byte {
	if strings.IndexByte(`*?[]\`, c) >= 0 {
		return 0
	}
	return c
}

// Excludes returns the rule that excludes the file at a path below the base, or a folder on the way to it.
func (f *File) Excludes(path string) *Rule { return Excluding([]*File{f}, len(f.base), path) }

// Excluding is [File.Excludes] for several files, the innermost last. The names from an offset of the path on are judged.
func Excluding(files []*File, start int, path string) *Rule {
	for start < len(path) {
		name, _, isFolder := strings.Cut(path[start:], "/")
		if rule := InnermostMatch(files, path[:start], name, isFolder); rule != nil && !rule.negated {
			return rule
		}
		start += len(name) + 1
	}
	return nil
}

// Match returns the rule that decides on a name in the folder dir, which is written as the base is.
func (f *File) Match(dir, name string, isFolder bool) *Rule {
	if len(f.rules) == 0 || name == "" || !strings.HasPrefix(dir, f.base) {
		return nil
	}
	dir = dir[len(f.base):]
	if f.ignoreCase {
		dir, name = strings.ToLower(dir), strings.ToLower(name)
	}
	first, last := name[0], name[len(name)-1]
	for i := len(f.rules) - 1; i >= 0; i-- {
		r := &f.rules[i]
		if r.last != 0 && r.last != last || r.first != 0 && r.first != first || r.foldersOnly && !isFolder {
			continue
		}
		if matchName(r.name, name) && (r.segments == nil || matchSegments(r.segments, dir+name)) {
			return r
		}
	}
	return nil
}

// InnermostMatch asks files from the last to the first.
func InnermostMatch(files []*File, dir, name string, isFolder bool) *Rule {
	for i := len(files) - 1; i >= 0; i-- {
		if rule := files[i].Match(dir, name, isFolder); rule != nil {
			return rule
		}
	}
	return nil
}
