package ignore

import (
	"slices"
	"strings"
	"testing"
)

func TestExpandBraces(t *testing.T) {
	if got, want := expandBraces("{a,b}/*.{c,{d,e}}"), []string{"a/*.c", "a/*.d", "a/*.c", "a/*.e", "b/*.c", "b/*.d", "b/*.c", "b/*.e"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzExpandBraces(f *testing.F) {
	f.Add(`{a,b}/\{c}/*.{d,{e,}}`)
	f.Fuzz(func(t *testing.T, glob string) {
		globs := expandBraces(glob)
		isLonger := func(expanded string) bool { return len(expanded) > len(glob) }
		if len(globs) == 0 || slices.ContainsFunc(globs, isLonger) || !strings.Contains(glob, "{") && !slices.Equal(globs, []string{glob}) {
			t.Errorf("got %q", globs)
		}
	})
}
