package gitrepo

import (
	"slices"
	"strings"
	"testing"
)

func TestTracked(t *testing.T) {
	tracked := Tracked("a.b\x00a/b\x00a0\x00z\x00")
	for path, want := range map[string]bool{"a": true, "a.b": true, "a/b": true, "z": true, "a/c": false, "a.": false, "0": false, "zz": false} {
		if tracked.Has(path) != want {
			t.Errorf("Has(%q) is not %t", path, want)
		}
	}
	if got, want := tracked.Differences("a/b\x00b\x00"), []string{"a.b", "a0", "b", "z"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParseDiff(f *testing.F) {
	f.Add(":100644 100644 a b M\x00x\x00:100644 100644 a b R90\x00y\x00z\t\x00\x00diff --git a/x b/x\n+1\ndiff --git a/y \"b/z\\t\"\n+2\n")
	f.Fuzz(func(t *testing.T, out string) {
		for _, file := range parseDiff(out, "") {
			if file.Note != "" && file.Patch == "" {
				continue // A conflicted file has no patch.
			}
			if !strings.HasPrefix(file.Patch, Heading(file.From, file.To)+"\n") || strings.Contains(file.Patch, "\n"+headingStart) {
				t.Errorf("%+v holds another file's patch", file)
			}
		}
	})
}
