// Package glob matches paths against the patterns that people write in config files, queries and
// mentions. The matching is doublestar's; this package only settles where a pattern starts.
//
// A path is relative and has forward slashes. In a pattern, "*" and "?" stay within one name,
// "**" spans folders, "[a-z]" is a class, "{a,b}" is a choice, and a backslash escapes.
package glob

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxChoices limits the combinations that a pattern's braces spell, since each one is tried in turn.
const maxChoices = 1 << 12

// Pattern is a valid glob.
type Pattern struct {
	pattern string
	// anyDepth says that pattern is one name, which is tried against the names in a path.
	anyDepth bool
	// below says that a folder which matches stands for everything below it.
	below bool
}

// Compile reads a glob as config files mean it. One with no slash, except at its end, matches at any
// depth, and any other starts at the root. A folder that matches stands for everything below it.
func Compile(text string) (Pattern, error) {
	p, err := Exact(text)
	p.below = true
	p.anyDepth = !strings.Contains(strings.TrimRight(text, "/"), "/")
	return p, err
}

// Exact reads a glob that starts at the root and must match a whole path, as in a shell.
func Exact(text string) (Pattern, error) {
	pattern := strings.Trim(strings.TrimPrefix(text, "./"), "/")
	if !doublestar.ValidatePattern(pattern) {
		return Pattern{}, fmt.Errorf("%q is not a glob: close each [ and {, or escape it with a backslash", text)
	}
	choices := 1
	for _, group := range strings.Split(withoutEscapedBraces.Replace(pattern), "{")[1:] {
		choices = min(choices*(strings.Count(group, ",")+1), maxChoices+1)
	}
	if choices > maxChoices {
		return Pattern{}, fmt.Errorf("%.80q has too many choices in braces", text)
	}
	return Pattern{pattern: pattern}, nil
}

// withoutEscapedBraces drops escaped backslashes too, since a brace after one opens a choice.
var withoutEscapedBraces = strings.NewReplacer(`\\`, "", `\{`, "")

// Match reports whether the pattern matches a path.
func (p Pattern) Match(path string) bool {
	for path != "" {
		slash := strings.LastIndexByte(path, '/')
		tried := path
		if p.anyDepth {
			tried = path[slash+1:]
		}
		if doublestar.MatchUnvalidated(p.pattern, tried) {
			return true
		}
		if !p.below {
			break
		}
		path = path[:max(slash, 0)]
	}
	return false
}

var escaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

var unescaper = strings.NewReplacer(`\\`, `\`, `\`, "")

// Escape returns the glob that matches a name literally.
func Escape(name string) string { return escaper.Replace(name) }

// Folder returns the folder that a glob from the root spells out before its first wildcard, or "".
func Folder(text string) string {
	if folder, _ := doublestar.SplitPattern(strings.Trim(strings.TrimPrefix(text, "./"), "/")); folder != "." {
		return folder
	}
	return ""
}

// HasList reports whether a text has a choice in braces, as "{a,b}.go" does.
func HasList(text string) bool {
	_, rest, _ := strings.Cut(text, "{")
	_, rest, hasComma := strings.Cut(rest, ",")
	return hasComma && strings.Contains(rest, "}")
}

// HasWildcard reports whether a text has a star or a choice in braces. Square brackets alone are more often part of a name.
func HasWildcard(text string) bool { return strings.Contains(text, "*") || HasList(text) }

// Literal escapes the segments of a glob that hold square brackets and are names, as "[id]" is in "app/[id]/*.ts".
func Literal(text string, isName func(segment string) bool) string {
	segments := strings.Split(text, "/")
	for i, segment := range segments {
		if strings.Contains(segment, "[") && isName(segment) {
			segments[i] = Escape(segment)
		}
	}
	return strings.Join(segments, "/")
}

// Spelled returns the paths that a valid glob lists, if its only wildcards are braces.
func Spelled(text string) (paths []string, ok bool) {
	open, depth := 0, 0
	var ends []int
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case strings.IndexByte("*?[", c) >= 0:
			return nil, false
		case c == '{' && depth == 0:
			open, depth = at, 1
		case c == '{':
			depth++
		case c == ',' && depth == 1:
			ends = append(ends, at)
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			start := open + 1
			for _, end := range append(ends, at) {
				more, ok := Spelled(text[:open] + text[start:end] + text[at+1:])
				if !ok {
					return nil, false
				}
				paths, start = append(paths, more...), end+1
			}
			return paths, true
		}
	}
	return []string{unescaper.Replace(text)}, true
}
