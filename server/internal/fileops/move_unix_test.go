//go:build unix

package fileops

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/mentionls/mentionls/internal/disk"
)

func TestAMoveByCopyKeepsTheOwnerAndTheSpecialBits(t *testing.T) {
	top := t.TempDir()
	user, group := os.Getuid(), os.Getgid()
	if user == 0 {
		user, group = 1234, 2345
	}
	modes := map[string]fs.FileMode{"": 0o775 | fs.ModeDir | fs.ModeSetgid | fs.ModeSticky, "tool": 0o755 | fs.ModeSetuid | fs.ModeSetgid}
	err := errors.Join(os.Mkdir(filepath.Join(top, "old"), 0o755), os.WriteFile(filepath.Join(top, "old", "tool"), nil, 0o644))
	for name, mode := range modes {
		path := filepath.Join(top, "old", name)
		err = errors.Join(err, os.Chown(path, user, group), os.Chmod(path, mode))
	}
	from, errFrom := Open(top, "old")
	to, errTo := Open(top, "new")
	check(t, errors.Join(err, errFrom, errTo))
	defer from.Close()
	defer to.Close()
	check(t, moveByCopy(t.Context(), from, to))
	for name, mode := range modes {
		info, err := os.Lstat(filepath.Join(top, "new", name))
		check(t, err)
		if gotUser, gotGroup, _ := disk.OwnerOf(info); info.Mode() != mode || gotUser != user || gotGroup != group {
			t.Errorf("%q has the mode %v, and belongs to %d:%d", name, info.Mode(), gotUser, gotGroup)
		}
	}
	wantNames(t, top, "new")
}
