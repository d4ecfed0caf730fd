package ignore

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

// file is a list of rules, of which the last that matches wins.
type file struct {
	// base is the absolute folder that the rules start from, with forward slashes and one at the end.
	base       string
	text       string
	ignoreCase bool
	rules      []Rule
}

func parseFile(source, base, text string, ignoreCase bool) *file {
	f := &file{base: base, text: text, ignoreCase: ignoreCase}
	for number, line := range strings.Split(text, "\n") {
		f.add(Rule{text: trimSpaces(strings.TrimSuffix(line, "\r")), source: source, line: number + 1})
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

func (f *file) add(rule Rule) {
	pattern := rule.text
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

// match returns the rule that decides on a name in the folder dir, which is written as base is.
func (f *file) match(dir, name string, isFolder bool) *Rule {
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

// innermostMatch asks files from the last to the first.
func innermostMatch(files []*file, dir, name string, isFolder bool) *Rule {
	for i := len(files) - 1; i >= 0; i-- {
		if rule := files[i].match(dir, name, isFolder); rule != nil {
			return rule
		}
	}
	return nil
}
