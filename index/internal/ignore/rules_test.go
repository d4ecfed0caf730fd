package ignore

import (
	"slices"
	"testing"
)

func TestExpandBraces(t *testing.T) {
	if got, want := expandBraces("{a,b}/*.{c,{d,e}}"), []string{"a/*.c", "a/*.d", "a/*.c", "a/*.e", "b/*.c", "b/*.d", "b/*.c", "b/*.e"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
