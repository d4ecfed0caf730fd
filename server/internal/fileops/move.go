package fileops

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrLeftBehind says that a move across file systems made its copy, but could not remove all of the original.
var ErrLeftBehind = errors.New("the entry was copied, but some of the original is left")

// Move moves an entry. It fails with [fs.ErrExist] if something is at the destination.
//
// Across file systems it makes a durable copy first, and then removes only what
// is still as it was copied, so a file that is written meanwhile stays behind.
func Move(ctx context.Context, from, to *Entry) error {
	if err := rename(from, to); !isCrossDevice(err) {
		return err
	}
	return moveByCopy(ctx, from, to)
}

func moveByCopy(ctx context.Context, from, to *Entry) error {
	c := &copier{durable: true, copied: map[string]fs.FileInfo{}}
	if err := c.stageAndPublish(ctx, from, to); err != nil {
		return err
	}
	if err := c.removeCopied(from.folder, from.name, ""); err != nil {
		return fmt.Errorf("%w: %w", ErrLeftBehind, err)
	}
	return nil
}

// removeCopied removes an original that has not changed since it was copied.
func (c *copier) removeCopied(parent *os.Root, name, path string) error {
	now, err := parent.Lstat(name)
	if err != nil {
		return err
	}
	then, copied := c.copied[path]
	if !copied || !os.SameFile(then, now) || !now.IsDir() && (then.Size() != now.Size() || !then.ModTime().Equal(now.ModTime())) {
		return fmt.Errorf("%s changed during the move", name)
	}
	var kept []error
	if now.IsDir() {
		_ = parent.Chmod(name, now.Mode().Perm()|0o700) // The entries of a read-only folder cannot be removed.
		err = eachChild(parent, name, func(folder *os.Root, child string) error {
			kept = append(kept, c.removeCopied(folder, child, path+"/"+child))
			return nil
		})
	}
	if err = errors.Join(append(kept, err)...); err != nil {
		return err
	}
	return parent.Remove(name)
}

// rename renames an entry unless the destination exists.
func rename(from, to *Entry) error {
	if err := renameExclusive(from, to); !errors.Is(err, errors.ErrUnsupported) {
		if !errors.Is(err, fs.ErrExist) || !changesOnlyCase(from, to) {
			return err
		}
	} else if isInTheWay(from, to) {
		// This file system, such as NFS, cannot refuse by itself, so a look beforehand has to do.
		return fs.ErrExist
	}
	return os.Rename(from.path(), to.path())
}

// changesOnlyCase reports whether both names are one entry, on a file system that ignores letter case.
func changesOnlyCase(from, to *Entry) bool {
	if from.path() == to.path() || !strings.EqualFold(from.path(), to.path()) {
		return false
	}
	// Two hard links are the same file too, so it takes the folder's listing to tell.
	source, errSource := from.folder.Stat(".")
	destination, errDestination := to.folder.Stat(".")
	entries, err := fs.ReadDir(to.folder.FS(), ".")
	spellings := slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !strings.EqualFold(entry.Name(), to.name) })
	return errors.Join(errSource, errDestination, err) == nil && os.SameFile(source, destination) && len(spellings) == 1
}

// isInTheWay reports whether another entry than the one that moves is at the destination.
func isInTheWay(from, to *Entry) bool {
	_, err := to.folder.Lstat(to.name)
	return err == nil && !changesOnlyCase(from, to)
}

func (e *Entry) path() string { return filepath.Join(e.folder.Name(), e.name) }

// MayMove fails as [Move] would if something is in the way of an entry's new path, which is below the absolute folder top.
func MayMove(from *Entry, top, path string) error {
	to, err := Open(top, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer to.Close()
	if isInTheWay(from, to) {
		return fs.ErrExist
	}
	return nil
}

// Relink gives a symlink a new text in one step, if it still has the old one.
func Relink(top, path, old, text string) error {
	link, err := Open(top, path)
	if err != nil {
		return err
	}
	defer link.Close()
	if now, err := link.folder.Readlink(link.name); err != nil || filepath.ToSlash(now) != filepath.ToSlash(old) {
		return errors.Join(errors.New("the symlink changed during the move"), err)
	}
	temporary := ".mentionls-" + rand.Text() + ".tmp"
	if err := link.folder.Symlink(text, temporary); err != nil {
		return err
	}
	if err := link.folder.Rename(temporary, link.name); err != nil {
		return errors.Join(err, link.folder.Remove(temporary))
	}
	return nil
}
