package fileops

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/mentionls/mentionls/internal/disk"
)

// ErrSpecial says that a socket, a pipe or a device stands in the way of a copy.
var ErrSpecial = errors.New("a socket, pipe or device cannot be copied")

// Copy copies an entry with its permissions and modification times. A symlink is copied as a
// symlink. The copy appears whole or not at all, and Copy fails with [fs.ErrExist] if its name is taken.
//
// admit is asked about each entry as it is copied, with a path as for [Entry.Walk]. Its error ends the copy.
func Copy(ctx context.Context, from, to *Entry, admit func(path string, info fs.FileInfo) error) error {
	return (&copier{admit: admit}).stageAndPublish(ctx, from, to)
}

// copier holds the state of one copy.
type copier struct {
	admit func(string, fs.FileInfo) error
	// durable has everything synced to disk, because the original is about to be removed.
	durable bool
	// copied, if not nil, collects the state of each original, by its path.
	copied map[string]fs.FileInfo
}

// stageAndPublish copies beside the destination, and then renames the copy into place.
func (c *copier) stageAndPublish(ctx context.Context, from, to *Entry) error {
	if _, err := to.folder.Lstat(to.name); err == nil {
		return fs.ErrExist
	}
	folder, end, err := beginPartial(to.folder)
	if err != nil {
		return err
	}
	defer end()
	original, err := c.copy(ctx, from.folder, from.name, folder, to.name, "")
	if err == nil {
		err = rename(&Entry{folder: folder, name: to.name}, to)
	}
	if err != nil {
		return err
	}
	// A read-only folder cannot be moved to another parent, so it gets its permissions last.
	c.keepAttributes(to.folder, to.name, original)
	if c.durable {
		syncFolder(to.folder)
	}
	return nil
}

// copy copies one entry and all below it, and returns the state of the original.
func (c *copier) copy(ctx context.Context, from *os.Root, name string, to *os.Root, newName, path string) (fs.FileInfo, error) {
	info, err := from.Lstat(name)
	if err == nil {
		err = ctx.Err()
	}
	if err == nil && c.admit != nil {
		err = c.admit(path, info)
	}
	if err != nil {
		return nil, err
	}
	if c.copied != nil {
		c.copied[path] = info
	}
	switch {
	case info.Mode().IsRegular():
		return info, c.copyFile(ctx, from, name, to, newName, info)
	case info.IsDir():
		return info, c.copyFolder(ctx, from, name, to, newName, path)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := from.Readlink(name)
		if err != nil {
			return nil, err
		}
		return info, to.Symlink(target, newName)
	}
	return nil, fmt.Errorf("%s: %w", name, ErrSpecial)
}

func (c *copier) copyFolder(ctx context.Context, from *os.Root, name string, to *os.Root, newName, path string) error {
	if err := to.Mkdir(newName, 0o700); err != nil {
		return err
	}
	made, err := to.OpenRoot(newName)
	if err != nil {
		return err
	}
	defer made.Close()
	err = eachChild(from, name, func(folder *os.Root, child string) error {
		original, err := c.copy(ctx, folder, child, made, child, path+"/"+child)
		if err == nil {
			c.keepAttributes(made, child, original)
		}
		return err
	})
	if c.durable {
		syncFolder(made)
	}
	return err
}

func (c *copier) copyFile(ctx context.Context, from *os.Root, name string, to *os.Root, newName string, info fs.FileInfo) error {
	source, err := from.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	// This proves that no symlink was put in the file's place after it was admitted.
	if opened, err := source.Stat(); err != nil || !os.SameFile(info, opened) {
		return fmt.Errorf("%s was replaced during the copy", name)
	}
	destination, err := to.OpenFile(newName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	const chunk = 32 << 20 // A cancellation is noticed between two chunks.
	for err == nil {
		if _, err = io.CopyN(destination, source, chunk); err == nil {
			err = ctx.Err()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if err == nil && c.durable {
		err = destination.Sync()
	}
	return errors.Join(err, destination.Close())
}

// keepAttributes gives a copy the permissions and time of its original, on file systems that have them.
// A copy that is to replace its original also gets its owner, and the bits that depend on that.
func (c *copier) keepAttributes(folder *os.Root, name string, original fs.FileInfo) {
	mode := original.Mode().Perm()
	if c.durable {
		mode |= original.Mode() & fs.ModeSticky
		// Only root may give a file away, but anyone may give it one of their own groups.
		user, group, known := disk.OwnerOf(original)
		if known && folder.Lchown(name, -1, group) == nil {
			mode |= original.Mode() & fs.ModeSetgid
		}
		if known && folder.Lchown(name, user, -1) == nil {
			mode |= original.Mode() & fs.ModeSetuid
		}
	}
	if original.Mode()&fs.ModeSymlink == 0 {
		_ = folder.Chtimes(name, time.Time{}, original.ModTime())
		_ = folder.Chmod(name, mode)
	}
}

// RemoveAll removes the named entry and all below it, including read-only folders.
func RemoveAll(parent *os.Root, name string) error {
	if parent.RemoveAll(name) == nil {
		return nil
	}
	// Whatever this cannot make writable, the second try reports.
	_ = walk(parent, name, "", func(path string, info fs.FileInfo) error {
		if info.IsDir() {
			_ = parent.Chmod(name+path, 0o700)
		}
		return nil
	})
	return parent.RemoveAll(name)
}
