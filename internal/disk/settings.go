package disk

import (
	"errors"
	"fmt"
	"path/filepath"
)

// maxSettingsBytes bounds a file of rules or settings.
const maxSettingsBytes = 8 << 20

// ReadRules returns the text of a file of rules at path, which applies even
// where its folder is restricted. As in git, a symlink is not followed.
func (d *Disk) ReadRules(path string) ([]byte, error) {
	file, err := d.openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.ReadText(maxSettingsBytes, nil)
}

// ReadLinkedRules is [Disk.ReadRules] for a file that may be a symlink to another inside the root.
func (d *Disk) ReadLinkedRules(path string) ([]byte, error) {
	text, err := d.ReadRules(path)
	if !errors.Is(err, ErrNotRegular) {
		return text, err
	}
	target, err := d.Real(path)
	if err != nil {
		return nil, err
	}
	if d.Restricted(target) {
		return nil, ErrRestricted
	}
	return d.ReadRules(target)
}

// ReadSettings returns the text of a file of settings that lies in no workspace, following symlinks.
func ReadSettings(abs string) ([]byte, error) {
	target, err := RealPath(abs)
	if err != nil {
		return nil, absent(err)
	}
	text, err := New(filepath.Dir(target), Options{}).ReadRules(filepath.Base(target))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", abs, err)
	}
	return text, nil
}

// StampOf returns the stamp of whatever abs leads to, or the zero stamp if there is nothing.
func StampOf(abs string) Stamp {
	kind, stamp, err := lstat(abs)
	if err == nil && kind == Symlink {
		if abs, err = RealPath(abs); err == nil {
			_, stamp, _ = lstat(abs)
		}
	}
	return stamp
}
