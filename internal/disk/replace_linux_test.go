package disk

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAnEditReachesEveryHardLinkOrChangesNothing(t *testing.T) {
	path, other := filepath.Join(t.TempDir(), "a.md"), filepath.Join(t.TempDir(), "b.md")
	must(t, os.WriteFile(path, []byte("old"), 0o644), os.Link(path, other))
	for _, want := range []string{"a longer text", "short"} {
		must(t, Edit(path, []byte(want)))
		if got, _ := os.ReadFile(other); string(got) != want {
			t.Errorf("the other link holds %q, not %q", got, want)
		}
	}

	// A limit on the size of files stands in for a full disk.
	const limit = 16 << 20
	var before syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: before.Max}))
	err := Edit(path, []byte(strings.Repeat("x", limit+1)))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before))
	if got, _ := os.ReadFile(other); err == nil || string(got) != "short" {
		t.Errorf("after a failed edit the file holds %.20q: %v", got, err)
	}
}
