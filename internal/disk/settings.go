package disk

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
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

// GitFolders returns the folder that holds the index and HEAD of a work tree whose top is dir, and the
// folder that all work trees of its repository share. Both are dir/.git, unless that is a file that points elsewhere.
func GitFolders(dir string) (own, common string) {
	own = followPointer(filepath.Join(dir, ".git"), "gitdir: ", filepath.Join(dir, ".git"))
	return own, followPointer(filepath.Join(own, "commondir"), "", own)
}

// MainTop returns the top of the main work tree if that at top is a linked one, or else "".
func MainTop(top string) string {
	own, common := GitFolders(top)
	if own == common || filepath.Base(common) != ".git" {
		return ""
	}
	return filepath.Dir(common)
}

// LinkedTop returns the top of the linked work tree whose own git folder that is, or "".
func LinkedTop(own string) string {
	dotGit := followPointer(filepath.Join(own, "gitdir"), "", "")
	if dotGit == "" {
		return ""
	}
	return filepath.Dir(dotGit)
}

// followPointer returns the path that a file holds after a prefix, or else the fallback.
func followPointer(file, prefix, fallback string) string {
	text, err := ReadSettings(file)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(text)), prefix)
	if err != nil || !ok {
		return fallback
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return filepath.Clean(target)
}
