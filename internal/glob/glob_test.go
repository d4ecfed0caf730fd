package glob

import (
	"strings"
	"testing"
)

func TestWhereAPatternStarts(t *testing.T) {
	for _, c := range []struct {
		pattern, path string
		config, exact bool
	}{
		{"*.go", "a.go", true, true},
		{"*.go", "src/a.go", true, false},
		{"vault/", "a/vault/x", true, false},
		{"./top", "a/top/x", false, false},
		{"/top", "top/x", true, false},
		{"src/**/*.{ts,tsx}", "src/a/b.tsx", true, true},
		{"src/*", "src/a/b", true, false},
		{"**", "a/b", true, true},
		{Escape("docs/[id]{1}*.csv"), "docs/[id]{1}*.csv", true, true},
	} {
		config, err := Compile(c.pattern)
		exact, _ := Exact(c.pattern)
		if err != nil || config.Match(c.path) != c.config || exact.Match(c.path) != c.exact {
			t.Errorf("%q on %q: Compile gives %t, Exact gives %t, %v", c.pattern, c.path, config.Match(c.path), exact.Match(c.path), err)
		}
	}
}

func TestBadPatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{"a[", "{a,b", strings.Repeat("{a,b}", 40), strings.Repeat(`\\{a,b}`, 40)} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("%q was accepted", pattern)
		}
	}
}

// FuzzSpelled holds that a valid glob lists a bounded number of paths, and that an escaped name lists only itself.
func FuzzSpelled(f *testing.F) {
	for _, text := range []string{"src/{a,b{c,d}}.go", `\{a,b}\\{c,}`, "[{]{a,b}", strings.Repeat("{,}", 12)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if paths, ok := Spelled(Escape(text)); !ok || len(paths) != 1 || paths[0] != text {
			t.Errorf("the name %q came back as %q", text, paths)
		}
		if _, err := Exact(text); err != nil {
			return
		}
		if paths, _ := Spelled(text); len(paths) > maxChoices {
			t.Errorf("%q lists %d paths", text, len(paths))
		}
	})
}
