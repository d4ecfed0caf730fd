package query

import (
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/glob"
)

// compileInclude reads VS Code's files-to-include: globs between commas, each at
// any depth unless it starts with "./". A folder stands for all below it, and
// "!" excludes. The function that it returns reports whether a path is kept.
func compileInclude(include string, literally func(string) string) (func(path string) bool, error) {
	var kept, excluded []glob.Pattern
	for _, written := range splitGlobs(include) {
		text, negated := strings.CutPrefix(strings.TrimSpace(written), "!")
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		if literally != nil {
			text = literally(text)
		}
		pattern, err := glob.Compile(text)
		if err != nil {
			return nil, err
		}
		switch {
		case strings.Trim(text, "./") == "":
			pattern, _ = glob.Compile("**")
		case !strings.HasPrefix(text, "./") && !strings.HasPrefix(text, "/"):
			pattern, _ = glob.Compile("**/" + text)
		}
		if negated {
			excluded = append(excluded, pattern)
		} else {
			kept = append(kept, pattern)
		}
	}
	return func(path string) bool {
		matches := func(p glob.Pattern) bool { return p.Match(path) }
		return (kept == nil || slices.ContainsFunc(kept, matches)) && !slices.ContainsFunc(excluded, matches)
	}, nil
}

// IncludedGlobs returns those globs of an include that do not exclude.
func IncludedGlobs(include string) (globs []string) {
	for _, written := range splitGlobs(include) {
		if text := strings.TrimSpace(written); text != "" && text[0] != '!' {
			globs = append(globs, text)
		}
	}
	return globs
}

// splitGlobs cuts at the commas that are outside braces and brackets.
func splitGlobs(list string) (globs []string) {
	start, braces, inClass := 0, 0, false
	for at := 0; at < len(list); at++ {
		switch c := list[at]; {
		case c == '\\':
			at++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '{':
			braces++
		case c == '}' && braces > 0:
			braces--
		case c == ',' && braces == 0:
			globs, start = append(globs, list[start:at]), at+1
		}
	}
	return append(globs, list[start:])
}
