package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/mentionls/mentionls/internal/charset"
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
		mode = old.Mode()
		if mode.Perm()&0o200 == 0 {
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
		err = robustio.Rename(temporary.Name(), abs) // Windows refuses while anyone reads the old file, as the indexer may.
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	return nil
}

// Edit is [Replace] for a file that exists. One with several hard links is written in place, so that it stays one file.
func Edit(abs string, content []byte) error {
	file, err := os.OpenFile(abs, os.O_WRONLY, 0)
	if err != nil || nameCount(file) < 2 {
		_ = file.Close() // Nothing was written. If the open failed, Replace says why.
		return Replace(abs, content, 0o644)
	}
	return errors.Join(overwrite(file, content), file.Close())
}

// overwrite writes the part beyond the old end first. A full disk then fails the write before any old byte is lost.
func overwrite(file *os.File, content []byte) error {
	old, err := file.Stat()
	if err != nil {
		return err
	}
	overlap := min(old.Size(), int64(len(content)))
	if _, err := file.WriteAt(content[overlap:], overlap); err != nil {
		return errors.Join(err, file.Truncate(old.Size()))
	}
	if _, err := file.WriteAt(content[:overlap], 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(content))), file.Sync())
}

// Rewritten returns the bytes that a text file would have after a change, in its own encoding and with its byte
// order mark. The change is shown the text with its secrets, which must be saved again, so it passes none of it on.
func (d *Disk) Rewritten(path string, change func(stored charset.Text) (string, error)) ([]byte, error) {
	file, _, err := d.OpenFollowing(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.NewSectionReader(file.raw, 0, file.Stamp.Size))
	if err != nil {
		return nil, err
	}
	stored := charset.Decode(raw, d.Legacy)
	if !stored.Sound() {
		return nil, errors.New(stored.Warning())
	}
	changed, err := change(stored)
	if err != nil {
		return nil, err
	}
	return stored.Encode([]byte(changed))
}

// Identity returns what [os.SameFile] needs to tell the hard links of a file from other files.
func (d *Disk) Identity(path string) (fs.FileInfo, error) {
	resolved, err := d.Real(path)
	if err != nil {
		return nil, err
	}
	return os.Lstat(d.Abs(resolved))
}
