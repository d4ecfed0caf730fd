package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace gives the file at an absolute path new content, so that a reader sees either the old file or the new.
// It writes through a symlink, and keeps the mode and the owner. A new file gets the mode that is given.
func Replace(abs string, content []byte, mode fs.FileMode) error {
	if target, err := RealPath(abs); err == nil {
		abs = target
	} else if _, err := os.Lstat(abs); err == nil {
		return fmt.Errorf("%s is a link to nothing", abs)
	}
	old, err := os.Stat(abs)
	if err == nil {
		if mode = old.Mode(); mode.Perm()&0o200 == 0 {
			return fmt.Errorf("%s is read-only", abs)
		}
	}
	temporary, err := os.CreateTemp(filepath.Dir(abs), ".mentionls-*.tmp")
	if err != nil {
		return err
	}
	_, err = temporary.Write(content)
	if old != nil {
		// Only root may give a file away. Anyone else's new file is theirs, as after a save in an editor.
		if user, group, known := OwnerOf(old); known {
			_ = temporary.Chown(user, group)
		}
	}
	if err = errors.Join(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), abs)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	return nil
}
