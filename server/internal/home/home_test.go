//go:build unix

package home

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMakePrivateClosesAnOpenFolder(t *testing.T) {
	dir := t.TempDir()
	if err := os.Chmod(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, each := range []string{dir, filepath.Join(dir, "new", "deep")} {
		if err := MakePrivate(each); err != nil {
			t.Fatal(err)
		}
		if info, err := os.Stat(each); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s: %v, %v", each, info.Mode(), err)
		}
	}
}

func TestAnotherUsersFolderIsRefused(t *testing.T) {
	// Only root can give a folder away; for anyone else, root owns this one.
	dir := "/"
	if os.Geteuid() == 0 {
		dir = t.TempDir()
		if err := os.Chown(dir, 12345, 12345); err != nil {
			t.Fatal(err)
		}
	}
	if err := MakePrivate(dir); err == nil || !strings.Contains(err.Error(), "belongs to user") {
		t.Errorf("got %v", err)
	}
}
