//go:build unix

package fileops

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAPathDoesNotLeadThroughASymlink(t *testing.T) {
	top := newTop(t, "real/a")
	check(t, os.Symlink("real", filepath.Join(top, "link")))
	for _, open := range []func(top, path string) (*Entry, error){Open, Create} {
		if _, err := open(top, "link/made/a"); !errors.Is(err, ErrNotFolder) {
			t.Errorf("got %v", err)
		}
	}
	wantNames(t, filepath.Join(top, "real"), "a")
}

func TestAnEntryFollowsItsFolderThroughARename(t *testing.T) {
	for operation, apply := range operations {
		top := newTop(t, "dir/old", "decoy/old")
		original := pictureOf(t, top, "dir/old")
		from, errFrom := Open(top, "dir/old")
		to, errTo := Open(top, "new")
		check(t, errors.Join(errFrom, errTo, os.Rename(filepath.Join(top, "dir"), filepath.Join(top, "away")), os.Symlink("decoy", filepath.Join(top, "dir"))))
		if err := apply(t.Context(), from, to); err != nil {
			t.Errorf("%s: %v", operation, err)
		}
		from.Close()
		to.Close()
		wantPicture(t, top, "new", original)
		wantNames(t, filepath.Join(top, "decoy"), "old")
	}
}

func TestASymlinkThatTakesAnAdmittedEntrysPlaceIsNotFollowed(t *testing.T) {
	for _, below := range []string{"", "/a"} {
		top := newTop(t, "old"+below, "withheld"+below)
		from, errFrom := Open(top, "old")
		to, errTo := Open(top, "new")
		check(t, errors.Join(errFrom, errTo))
		err := Copy(t.Context(), from, to, func(path string, _ fs.FileInfo) error {
			if path == "" {
				check(t, errors.Join(os.Rename(filepath.Join(top, "old"), filepath.Join(top, "away")), os.Symlink("withheld", filepath.Join(top, "old"))))
			}
			return nil
		})
		from.Close()
		to.Close()
		if err == nil {
			t.Errorf("old%s was copied", below)
		}
		wantNames(t, top, "away", "old", "withheld")
	}
}

func TestAPipeStopsACopy(t *testing.T) {
	top := newTop(t, "old/a", "old/z")
	check(t, unix.Mkfifo(filepath.Join(top, "old/pipe"), 0o600))
	original := pictureOf(t, top, "old")
	for _, operation := range []string{"copy", "move by copy"} {
		if err := run(t.Context(), t, operation, top, "old", "new"); !errors.Is(err, ErrSpecial) {
			t.Errorf("%s: got %v", operation, err)
		}
		wantPicture(t, top, "old", original)
		wantNames(t, top, "old")
	}
}

func TestACopyDoesNotRunAsTheOriginalsOwner(t *testing.T) {
	top := newTop(t, "old")
	check(t, os.Chmod(filepath.Join(top, "old"), 0o755|fs.ModeSetuid))
	check(t, run(t.Context(), t, "copy", top, "old", "new"))
	info, err := os.Stat(filepath.Join(top, "new"))
	check(t, err)
	if info.Mode() != 0o755 {
		t.Errorf("the copy has the mode %v", info.Mode())
	}
}

func TestASweepFollowsNoSymlink(t *testing.T) {
	for link, target := range map[string]string{"": "real", ".git": "../real/.git", partialLock: "../../real/absent"} {
		top := newTop(t, "real/.git/files/a")
		before, at := pictureOf(t, top, "real"), filepath.Join(top, abandoned, link)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(at), 0o700), os.Symlink(target, at)))
		if link != "" {
			age(t, top, abandoned)
		}
		SweepPartial(top, abandoned)
		wantPicture(t, top, "real", before)
		wantNames(t, filepath.Join(top, "real/.git"), "files")
	}
}

// Wine 8 makes nothing of such a rename, so this is not tried on Windows.
func TestAMoveMayChangeOnlyTheCaseOfAName(t *testing.T) {
	top := newTop(t, "readme")
	check(t, run(t.Context(), t, "move", top, "readme", "README"))
	wantNames(t, top, "README")
}
