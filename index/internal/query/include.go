package query

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// compileInclude reads VS Code's files-to-include: globs between commas, each at
// any depth unless it starts with "./". A folder stands for all below it, and
// "!" excludes. The function that it returns reports whether a path is kept.
func compileInclude(include string) (func(path string) bool, error) {
	var kept, excluded []string
	for _, written := range splitGlobs(include) {
		glob, negated := strings.CutPrefix(strings.TrimSpace(written), "!")
		if glob = strings.TrimSpace(glob); glob == "" {
			continue
		}
		pattern := anchor(glob)
		if !doublestar.ValidatePattern(pattern) {
			return nil, fmt.Errorf("%q is not a glob: close each [ and {, or escape it with a backslash", glob)
		}
		if negated {
			excluded = append(excluded, pattern)
		} else {
			kept = append(kept, pattern)
		}
	}
	return func(path string) bool {
		return (kept == nil || matchesAny(kept, path)) && !matchesAny(excluded, path)
	}, nil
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

// anchor turns a glob into a pattern from the root.
func anchor(glob string) string {
	if glob == "." || glob == "./" || glob == "/" {
		return "**"
	}
	glob = strings.TrimRight(glob, "/")
	if strings.HasPrefix(glob, "./") || strings.HasPrefix(glob, "/") {
		return glob[strings.IndexByte(glob, '/')+1:]
	}
	return "**/" + glob
}

// matchesAny reports whether a pattern matches the path or a folder above it.
func matchesAny(patterns []string, path string) bool {
	for _, pattern := range patterns {
		for at := path; at != ""; at = at[:max(strings.LastIndexByte(at, '/'), 0)] {
			if doublestar.MatchUnvalidated(pattern, at) {
				return true
			}
		}
	}
	return false
}
