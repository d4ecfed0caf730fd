package fileops

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestATreeMovesToAnotherFileSystemAndBack(t *testing.T) {
	forEachTree(t, 5, func(t *testing.T, top string, _ *rand.Rand) {
		other, err := os.MkdirTemp("/dev/shm", "fileops")
		check(t, err)
		defer os.RemoveAll(other)
		original := pictureOf(t, top, "old")
		here, errHere := Open(top, "old")
		there, errThere := Open(other, "new")
		check(t, errors.Join(errHere, errThere))
		defer here.Close()
		defer there.Close()

		check(t, Move(t.Context(), here, there))
		wantPicture(t, other, "new", original)
		wantNames(t, top, "bystander")
		check(t, Move(t.Context(), there, here))
		wantPicture(t, top, "old", original)
		wantNames(t, other)
	})
}

func TestANameThatDiffersOnlyInCaseIsTakenToo(t *testing.T) {
	top := newTop(t, "dir/file", "dir/File", "DIR/other")
	for _, link := range []string{"dir/FILE", "DIR/file"} {
		check(t, os.Link(filepath.Join(top, "dir/file"), filepath.Join(top, link)))
	}
	before := pictureOf(t, top, "")
	for _, taken := range []string{"dir/File", "dir/FILE", "DIR/file"} {
		if err := run(t.Context(), t, "move", top, "dir/file", taken); !errors.Is(err, fs.ErrExist) {
			t.Errorf("onto %s: got %v", taken, err)
		}
	}
	wantPicture(t, top, "", before)
}
