package walk

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/index/internal/watch"
	"github.com/mentionls/mentionls/internal/disk"
)

func walked(t *testing.T, maxEntries int, ignore []string, folders ...string) *Walker {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for _, folder := range folders {
		if err == nil {
			err = os.MkdirAll(filepath.Join(root, folder), 0o755)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	w := New(disk.New(root, disk.Options{}), ignore, watch.None{}, maxEntries)
	w.Refresh(t.Context(), watch.None{}.Collect(), func() {})
	return w
}

func TestAFullWalkKeepsTheShallowFoldersAndSaysSo(t *testing.T) {
	w := walked(t, 4, nil, "a/b/c/d", "x/y/z")
	if got, want := slices.Collect(w.Table().Folders("")), []string{"", "a", "x"}; !slices.Equal(got, want) {
		t.Errorf("listed %q, want %q", got, want)
	}
	if problems := w.Problems(); len(problems) != 1 || !strings.Contains(problems[0], "stopped at 4 entries") {
		t.Errorf("problems: %q", problems)
	}
}

func TestConfiguredGlobs(t *testing.T) {
	w := walked(t, MaxEntries, []string{"./out", "*.{tmp,bak}", "docs/**/gen"}, "out", "src/out", "src/a.tmp", "docs/a/gen", "gen")
	if got, want := slices.Collect(w.Table().Folders("")), []string{"", "docs", "docs/a", "gen", "src", "src/out"}; !slices.Equal(got, want) {
		t.Errorf("listed %q, want %q", got, want)
	}
}
