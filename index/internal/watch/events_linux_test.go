package watch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/mentionls/mentionls/internal/waittest"
)

func TestAWriteWakesTheCollectorAndNamesOnlyItsFile(t *testing.T) {
	s := newScene(t, Events)
	s.write("a/.gitignore")
	waittest.Receive(t, s.Ready())
	changes := s.Collect()
	if _, written := changes.Files["a/.gitignore"]; !written || len(changes.Files) != 1 || len(changes.Folders)+len(changes.Entries) != 0 {
		t.Errorf("got %+v", changes)
	}
	if again := s.Collect(); !again.Empty() {
		t.Errorf("the next collection has %+v", again)
	}
}

func TestAMovedFolderIsWatchedUnderItsNewName(t *testing.T) {
	s := newScene(t, Events)
	check(t, os.Rename(s.abs("c"), s.abs("d")))
	s.expect("the move", func(c Changes) bool { return c.Folders["c"] && c.Folders["d"] })
	s.Add("d")
	s.Remove("c")
	s.write("d/new")
	s.expect("the new file", func(c Changes) bool { return covers(c, "d/new") && !covers(c, "c/new") })
}

func TestAFollowedFileOutlastsTheWatchOnItsFolder(t *testing.T) {
	s := newScene(t, Events)
	s.Follow(s.abs("c/HEAD"))
	s.Remove("c")
	s.write("c/other")
	if changes := s.Collect(); !changes.Empty() {
		t.Errorf("another file gives %+v", changes)
	}
	s.write("c/HEAD")
	s.expect("the write", func(c Changes) bool { return c.Followed })
}

func TestAReplacedRootLosesEverything(t *testing.T) {
	for name, replace := range map[string]func(root string) error{
		"moved":                   func(root string) error { return os.Rename(root, root+".old") },
		"made again":              func(root string) error { return errors.Join(os.RemoveAll(root), os.Mkdir(root, 0o755)) },
		"moved with its ancestor": func(root string) error { return os.Rename(filepath.Dir(root), filepath.Dir(root)+".old") },
	} {
		s := newScene(t, Events)
		check(t, replace(s.root))
		s.expect("a root that was "+name, func(c Changes) bool { return c.Lost })
	}
}

func TestAnOverflowLosesEverything(t *testing.T) {
	changes := newChanges()
	new(inotify).note(-1, unix.IN_Q_OVERFLOW, "", &changes)
	if !changes.Lost {
		t.Errorf("got %+v", changes)
	}
}
