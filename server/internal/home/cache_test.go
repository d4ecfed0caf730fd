package home

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newCaches(t *testing.T) *Caches {
	s := NewCaches(filepath.Join(t.TempDir(), "cache"), zap.NewNop())
	t.Cleanup(s.Close)
	return s
}

// fill gives root an index of 1,000 bytes that was last used age ago.
func fill(t *testing.T, s *Caches, root string, age time.Duration) (dir string) {
	t.Helper()
	dir, release, err := s.Acquire(root, "")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "data"), make([]byte, 1000), 0o600))
	release()
	s.Close()
	must(t, os.Chtimes(filepath.Join(dir, "..", markerName), time.Time{}, time.Now().Add(-age)))
	return dir
}

func expectKept(t *testing.T, want map[string]bool) {
	t.Helper()
	for path, kept := range want {
		if _, err := os.Stat(path); (err == nil) != kept {
			t.Errorf("%s: want kept = %v, got %v", path, kept, err)
		}
	}
}

func TestARootKeepsItsFolder(t *testing.T) {
	s, root := newCaches(t), t.TempDir()
	first, other := fill(t, s, root, 0), fill(t, s, t.TempDir(), 0)
	if again := fill(t, s, root, 0); again != first || other == first {
		t.Errorf("got %s, then %s, and %s for another root", first, again, other)
	}
}

func TestUseRenewsAFolder(t *testing.T) {
	s, root := newCaches(t), t.TempDir()
	dir := fill(t, s, root, s.maxAge+time.Hour)
	_, release, err := s.Acquire(root, "")
	must(t, err)
	release()
	s.Close()
	expectKept(t, map[string]bool{filepath.Join(dir, "data"): true})
}

func TestSweepRemovesWhatIsObsolete(t *testing.T) {
	s, goneRoot := newCaches(t), t.TempDir()
	recent := fill(t, s, t.TempDir(), s.maxAge-time.Hour)
	gone, damaged := fill(t, s, goneRoot, 0), fill(t, s, t.TempDir(), 0)
	old := fill(t, s, t.TempDir(), s.maxAge+time.Hour)
	foreign := filepath.Join(s.dir, "notes")
	must(t, os.Mkdir(foreign, 0o700))
	must(t, os.Remove(goneRoot))
	must(t, os.WriteFile(filepath.Join(damaged, "..", markerName), []byte("\x00noise"), 0o600))
	s.sweep()
	expectKept(t, map[string]bool{
		recent: true, foreign: true, gone: false, damaged: false, old: false, filepath.Dir(old) + lockSuffix: false,
	})
}

func TestBudgetRemovesTheLeastRecentlyUsed(t *testing.T) {
	s := newCaches(t)
	middle, oldest, newest := fill(t, s, t.TempDir(), 2*time.Hour), fill(t, s, t.TempDir(), 3*time.Hour), fill(t, s, t.TempDir(), time.Hour)
	s.budget = 2900
	s.sweep()
	expectKept(t, map[string]bool{oldest: false, middle: true, newest: true})
}

func TestAFolderInUseOutlastsEverySweep(t *testing.T) {
	s := newCaches(t)
	s.budget = 0
	other := NewCaches(s.dir, zap.NewNop())
	other.budget = 0
	root := t.TempDir()
	var users sync.WaitGroup
	for _, store := range []*Caches{s, other} {
		users.Go(func() {
			defer store.Close()
			for range 50 {
				dir, release, err := store.Acquire(root, "")
				if err != nil {
					t.Error(err)
					return
				}
				store.sweep()
				if err := os.WriteFile(filepath.Join(dir, "data"), []byte("x"), 0o600); err != nil {
					t.Error(err)
				}
				release()
			}
		})
	}
	users.Wait()
	s.sweep()
	if left := s.list(); len(left) != 0 {
		t.Errorf("released folders are left: %v", left)
	}
}
