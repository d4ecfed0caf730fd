package gitignore

import (
	"slices"
	"strings"
	"testing"
)

// plainSegments is the oracle: it tries every way to spend a "**".
func plainSegments(pattern, path []string) bool {
	switch {
	case len(pattern) == 0 || len(path) == 0:
		return len(pattern) == len(path)
	case pattern[0] == "**":
		return len(pattern) == 1 || plainSegments(pattern[1:], path) || plainSegments(pattern, path[1:])
	}
	return plainName(pattern[0], path[0]) && plainSegments(pattern[1:], path[1:])
}

func plainName(pattern, name string) bool {
	if strings.HasPrefix(pattern, "*") {
		return plainName(pattern[1:], name) || name != "" && plainName(pattern, name[1:])
	}
	if name == "" {
		return pattern == ""
	}
	rest, ok := matchByte(pattern, name[0])
	return ok && plainName(rest, name[1:])
}

func FuzzGlob(f *testing.F) {
	for _, seed := range [][2]string{{"a/**/b*", "a/x/bc"}, {"**/[!a-c]?", "x/dd"}, {"[[:digit:]", "1"}, {`\`, `\`}, {"a/**", "a"}, {"*a*b", "aab"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, path string) {
		segments := strings.Split(path, "/")
		if len(pattern) > 20 || len(path) > 20 || slices.Contains(segments, "") {
			return
		}
		parts := strings.Split(pattern, "/")
		if got, want := matchSegments(parts, path), plainSegments(parts, segments); got != want {
			t.Errorf("%q on %q: got %t", pattern, path, got)
		}
		Parse("fuzz", "/", pattern, len(path)%2 == 0).Match("/", segments[0], true)
	})
}

func TestManyStarsEnd(t *testing.T) {
	if matchSegments(strings.Split(strings.Repeat("**/a*a*a*/", 40)+"b", "/"), strings.Repeat(strings.Repeat("a", 50)+"/", 200)+"c") {
		t.Error("it matched")
	}
}
