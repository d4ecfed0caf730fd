// Package fileops moves and copies entries on disk without losing any.
// It knows nothing of workspaces or restrictions, which its callers judge first.
//
// Three rules hold for every operation. It never replaces an existing entry. It
// never follows a symlink. And if the process is killed at any moment, every file
// is whole at its old path or at its new one.
package fileops

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// ErrNotFolder says that a file or a symlink stands where a path needs a folder.
var ErrNotFolder = errors.New("it is not a folder")

// Entry is a name in an open folder. Renaming a folder above it does not change what it names.
type Entry struct {
	folder *os.Root
	name   string
	// made lists the folders that Create made below top.
	top  *os.Root
	made []string
}

// Open returns the entry at a path with forward slashes below the absolute
// folder top. The entry need not exist, but the folders above it must.
func Open(top, path string) (*Entry, error) { return open(top, path, false) }

// Create is like [Open], but makes the missing folders above the entry.
// [Entry.Close] removes those again if nothing was put in them.
func Create(top, path string) (*Entry, error) { return open(top, path, true) }

func open(top, path string, create bool) (*Entry, error) {
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	segments := strings.Split(path, "/")
	e := &Entry{folder: root, top: root, name: segments[len(segments)-1]}
	for i, name := range segments[:len(segments)-1] {
		at := strings.Join(segments[:i+1], "/")
		if create {
			if err = e.folder.Mkdir(name, 0o777); err == nil {
				e.made = append(e.made, at)
			} else if !errors.Is(err, fs.ErrExist) {
				e.Close()
				return nil, err
			}
		}
		next, err := openFolder(e.folder, name)
		if err != nil {
			e.Close()
			return nil, fmt.Errorf("%s: %w", at, err)
		}
		if e.folder != root {
			e.folder.Close()
		}
		e.folder = next
	}
	return e, nil
}

// openFolder opens a folder that is no symlink, even one that was put there a moment ago.
func openFolder(parent *os.Root, name string) (*os.Root, error) {
	before, err := parent.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !before.IsDir() {
		return nil, ErrNotFolder
	}
	folder, err := parent.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if opened, err := folder.Stat("."); err != nil || !os.SameFile(before, opened) {
		folder.Close()
		return nil, ErrNotFolder
	}
	return folder, nil
}

// Close releases the entry's folder.
func (e *Entry) Close() {
	e.folder.Close()
	// Remove fails for a folder that now holds something, which is then kept.
	for i := len(e.made) - 1; i >= 0; i-- {
		_ = e.top.Remove(e.made[i])
	}
	e.top.Close()
}

// Walk calls visit for the entry and for everything below it, each folder before its
// entries. The path is "" for the entry itself, and otherwise starts with a slash.
// On its way it removes what a killed copy has left below the entry, which is no part of it.
func (e *Entry) Walk(visit func(path string, info fs.FileInfo) error) error {
	return walk(e.folder, e.name, "", visit)
}

func walk(parent *os.Root, name, path string, visit func(string, fs.FileInfo) error) error {
	info, err := parent.Lstat(name)
	if err == nil {
		err = visit(path, info)
	}
	if err != nil || !info.IsDir() {
		return err
	}
	return eachChild(parent, name, func(folder *os.Root, child string) error {
		if isPartial(child) && sweepPartial(folder, child) {
			return nil
		}
		return walk(folder, child, path+"/"+child, visit)
	})
}

// eachChild opens the named folder, and calls visit for each of its entries.
func eachChild(parent *os.Root, name string, visit func(folder *os.Root, child string) error) error {
	folder, err := openFolder(parent, name)
	if err != nil {
		return err
	}
	defer folder.Close()
	listing, err := folder.Open(".")
	if err != nil {
		return err
	}
	names, err := listing.Readdirnames(-1)
	listing.Close()
	for _, child := range names {
		if err == nil {
			err = visit(folder, child)
		}
	}
	return err
}

// syncFolder makes a folder's entries durable. Windows and some network file systems cannot, so a failure is ignored.
func syncFolder(folder *os.Root) {
	if file, err := folder.Open("."); err == nil {
		_ = file.Sync()
		file.Close()
	}
}
