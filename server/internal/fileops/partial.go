package fileops

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/mentionls/mentionls/internal/disk"
)

// A copy is made in a partial folder beside its destination, which no index or reader enters. Its
// process holds a lock there until it ends, so a folder whose lock is free was left by one that was killed.
// The files are below a folder named .git, so that git never offers to commit them.
const (
	partialFiles = ".git/files"
	partialLock  = ".git/lock"
)

func isPartial(name string) bool { return strings.HasPrefix(name, disk.PartialPrefix) }

func lockOfPartial(parent *os.Root, name string) *flock.Flock {
	return flock.New(filepath.Join(parent.Name(), name, filepath.FromSlash(partialLock)))
}

// beginPartial makes a partial folder, and returns where the copy goes. end removes it.
func beginPartial(parent *os.Root) (folder *os.Root, end func(), err error) {
	// The walk does not enter an ignored folder, so nothing else would find what was left in one.
	_ = eachChild(parent, ".", func(_ *os.Root, name string) error {
		sweepPartial(parent, name)
		return nil
	})
	name := disk.PartialPrefix + rand.Text()
	if err := parent.MkdirAll(name+"/.git", 0o700); err != nil {
		return nil, nil, err
	}
	lock := lockOfPartial(parent, name)
	_ = lock.Lock() // On a file system without locks the sweep cannot take one either, and leaves the folder.
	// The folder for the files comes last, and so tells a sweep that the lock has been taken.
	if err = parent.Mkdir(name+"/"+partialFiles, 0o700); err == nil {
		folder, err = parent.OpenRoot(name + "/" + partialFiles)
	}
	if err != nil {
		removePartial(parent, name, lock)
		return nil, nil, err
	}
	return folder, func() {
		folder.Close()
		removePartial(parent, name, lock)
	}, nil
}

// removePartial removes a partial folder whose lock is held, and reports whether it is gone. If not, a later sweep tries again.
func removePartial(parent *os.Root, name string, lock *flock.Flock) bool {
	entries, _ := fs.ReadDir(parent.FS(), name+"/.git")
	for _, entry := range entries {
		if path := name + "/.git/" + entry.Name(); path != name+"/"+partialLock {
			_ = RemoveAll(parent, path)
		}
	}
	// Windows removes no file that is open. Without the lock, only what is empty may go.
	_ = lock.Close()
	// Another copy's sweep may have the lock or the folder open for a moment.
	for _, pause := range []time.Duration{0, 5 * time.Millisecond, 50 * time.Millisecond} {
		time.Sleep(pause)
		_ = parent.Remove(name + "/" + partialLock)
		_ = parent.Remove(name + "/.git")
		if err := parent.Remove(name); err == nil || errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	return false
}

// SweepPartial removes the partial folder at a path below top, unless a copy is still being made in it.
func SweepPartial(top, path string) {
	if e, err := Open(top, path); err == nil {
		sweepPartial(e.folder, e.name)
		e.Close()
	}
}

// sweepPartial reports whether it removed the named entry.
func sweepPartial(parent *os.Root, name string) bool {
	hasType := func(path string, wanted fs.FileMode) bool {
		info, err := parent.Lstat(path)
		return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().Type() == wanted
	}
	// A repository could bring a symlink of such a name.
	if !isPartial(name) || !hasType(name, fs.ModeDir) || !hasType(name+"/.git", fs.ModeDir) || !hasType(name+"/"+partialLock, 0) {
		return false
	}
	// A new folder that holds no files may belong to a copy that is about to take its lock.
	entries, _ := fs.ReadDir(parent.FS(), name+"/.git")
	hasFiles := slices.ContainsFunc(entries, fs.DirEntry.IsDir)
	if info, err := parent.Lstat(name); err != nil || !hasFiles && time.Since(info.ModTime()) < time.Minute {
		return false
	}
	lock := lockOfPartial(parent, name)
	free, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		return parent.Remove(name) == nil
	}
	return free && removePartial(parent, name, lock)
}
