package watch

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/waittest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scene is a root with a watcher on each of its folders.
type scene struct {
	Watcher
	t       *testing.T
	root    string
	folders []string
}

func newScene(t *testing.T, start func(*disk.Disk) (Watcher, error)) *scene {
	s := &scene{t: t, root: filepath.Join(disk.Canonical(t.TempDir()), "above", "root"), folders: []string{""}}
	check(t, os.MkdirAll(s.root, 0o755))
	var err error
	s.Watcher, err = start(disk.New(s.root, disk.Options{}))
	check(t, err)
	t.Cleanup(s.Close)
	// Wine reports changes only in the folders that it saw being made.
	for _, dir := range []string{"a", "a/b", "c"} {
		s.settle()
		check(t, os.Mkdir(s.abs(dir), 0o755))
		s.expect("the folder "+dir, func(c Changes) bool { return covers(c, dir) })
		s.folders = append(s.folders, dir)
	}
	s.write("a/.gitignore")
	s.settle()
	return s
}

func (s *scene) abs(path string) string { return filepath.Join(s.root, path) }

func (s *scene) write(path string) {
	s.t.Helper()
	check(s.t, os.WriteFile(s.abs(path), []byte(path), 0o644))
}

// settle adds the folders, as the walker does when it lists them, until nothing more is reported.
func (s *scene) settle() {
	s.t.Helper()
	waittest.Until(s.t, "the watcher to fall quiet", func() bool {
		for _, dir := range s.folders {
			s.Add(dir)
		}
		s.AddRules("a", ".gitignore")
		return s.Collect().Empty() && s.Glance(waittest.Timeout) == Unchanged
	})
}

// expect fails unless a glance sees a change, and a collection after it has what is wanted.
// Windows may report a change a moment after it was made.
func (s *scene) expect(what string, wanted func(Changes) bool) {
	s.t.Helper()
	found := func() bool { return s.Glance(waittest.Timeout) == Changed && wanted(s.Collect()) }
	if runtime.GOOS == "windows" {
		waittest.Until(s.t, what, found)
	} else if !found() {
		s.t.Fatalf("%s was not reported", what)
	}
}

func poll(d *disk.Disk) (Watcher, error) { return Poll(d), nil }

func forEachWatcher(t *testing.T, test func(t *testing.T, s *scene)) {
	t.Run("poll", func(t *testing.T) { test(t, newScene(t, poll)) })
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		t.Run("events", func(t *testing.T) { test(t, newScene(t, Events)) })
	}
}

// covers reports whether the changes have the index look at an entry.
func covers(c Changes, path string) bool {
	dir, name := paths.Split(path)
	_, listed := c.Folders[dir]
	return listed || slices.Contains(c.Entries[dir], name)
}

func TestEveryEntryThatComesOrGoesIsReported(t *testing.T) {
	forEachWatcher(t, func(t *testing.T, s *scene) {
		random := rand.New(rand.NewPCG(1, 1))
		var present []string
		for step := range 24 {
			made := paths.Join(s.folders[random.IntN(len(s.folders))], fmt.Sprint("é ", step))
			var changed []string
			switch action := random.IntN(4); {
			case action == 0 && len(present) > 0:
				check(t, os.Remove(s.abs(present[0])))
				changed, present = []string{present[0]}, present[1:]
			case action == 1 && len(present) > 0:
				check(t, os.Rename(s.abs(present[0]), s.abs(made)))
				changed, present = []string{present[0], made}, append(present[1:], made)
			case action == 2:
				check(t, os.Mkdir(s.abs(made), 0o755))
				changed, present = []string{made}, append(present, made)
			default:
				s.write(made)
				changed, present = []string{made}, append(present, made)
			}
			s.expect(fmt.Sprintf("the change to %q", changed), func(c Changes) bool {
				changed = slices.DeleteFunc(changed, func(path string) bool { return covers(c, path) })
				return len(changed) == 0
			})
			s.settle()
		}
		check(t, s.Err())
	})
}

func TestAWriteToAnIgnoreFileIsReported(t *testing.T) {
	forEachWatcher(t, func(t *testing.T, s *scene) {
		check(t, os.WriteFile(s.abs("a/.gitignore"), []byte("*.log"), 0o644))
		s.expect("the write", func(c Changes) bool {
			_, written := c.Files["a/.gitignore"]
			return written || covers(c, "a/.gitignore")
		})
	})
}

func TestARemovedFolderIsNoLongerReported(t *testing.T) {
	forEachWatcher(t, func(t *testing.T, s *scene) {
		s.Remove("a/b")
		s.write("a/b/unwatched")
		s.write("c/watched")
		s.expect("the watched file", func(c Changes) bool {
			if covers(c, "a/b/unwatched") {
				t.Errorf("got %+v", c)
			}
			return covers(c, "c/watched")
		})
	})
}

func TestAFollowedFileIsReportedAsItComesChangesAndGoes(t *testing.T) {
	forEachWatcher(t, func(t *testing.T, s *scene) {
		file := filepath.Join(t.TempDir(), "git", "HEAD")
		s.Follow(file)
		check(t, os.Mkdir(filepath.Dir(file), 0o755))
		for step, change := range []func() error{
			func() error { return os.WriteFile(file, []byte("a"), 0o644) },
			func() error { return os.WriteFile(file, []byte("bb"), 0o644) },
			func() error { return os.Remove(file) },
		} {
			s.settle()
			check(t, change())
			s.expect(fmt.Sprint("change ", step), func(c Changes) bool { return c.Followed && !c.Lost })
		}
	})
}

func TestAGlanceAtALargeTreeSaysWhenItRanOutOfTime(t *testing.T) {
	s := newScene(t, poll)
	if got := s.Glance(-1); got != Unchanged {
		t.Errorf("a small tree gives %d", got)
	}
	for i := range 2 * minGlanced {
		s.Add(fmt.Sprint("absent", i))
	}
	if hurried, whole := s.Glance(-1), s.Glance(waittest.Timeout); hurried != Unsure || whole != Unchanged {
		t.Errorf("a large tree gives %d with no time, and %d with enough", hurried, whole)
	}
}

func TestADeepMarkStays(t *testing.T) {
	changes := newChanges()
	changes.MarkFolder("a", true)
	changes.MarkFolder("a", false)
	if !changes.Folders["a"] || changes.Empty() {
		t.Errorf("got %+v", changes)
	}
}
