// Package viewtest gives tests a view of files that they describe.
package viewtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write puts files below a folder, and returns that folder's path with no symlink in it.
func Write(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	dir, err := filepath.EvalSymlinks(dir)
	Must(t, err)
	return dir
}

// Open indexes a root until the test ends, without the user's settings. Each call of the result gives a view of the root as it is then.
func Open(t testing.TB, root string) func() *view.View {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	p := project.Open(project.Options{Options: index.Options{Root: root, CacheDir: t.TempDir(), NoAgentRules: true}, HistoryDir: t.TempDir()})
	t.Cleanup(func() { Must(t, p.Close()) })
	return func() *view.View {
		snapshot, err := p.Snapshot(t.Context(), index.CurrentContent)
		Must(t, err)
		return &view.View{Roots: []*view.Root{view.NewRoot(snapshot, root)}, Wait: true}
	}
}

// Of returns a view of a new root that holds some files.
func Of(t testing.TB, f map[string]string) *view.View { return Open(t, Write(t, t.TempDir(), f))() }
