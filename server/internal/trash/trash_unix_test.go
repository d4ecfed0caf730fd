//go:build unix

package trash

import (
	"os"
	"path/filepath"
	"testing"
)

func TestABrokenSymlinkIsKeptWhereOnlyTheUserCanLook(t *testing.T) {
	trash, root := newTrash(t), t.TempDir()
	check(t, os.Symlink("nowhere", filepath.Join(root, "link")))
	token, err := put(t, trash, Record{Root: root, Path: "link"})
	check(t, err)
	info, err := os.Stat(string(trash))
	check(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Errorf("the trash has the mode %v", info.Mode())
	}
	_, err = trash.Find(token)
	check(t, err)
	check(t, restore(t, trash, token, root, "link"))
	if target, err := os.Readlink(filepath.Join(root, "link")); target != "nowhere" {
		t.Errorf("the link leads to %q: %v", target, err)
	}
}
