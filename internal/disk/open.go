package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Type is what a directory entry is.
type Type uint8

// The types of entry. Special covers sockets, pipes and devices.
const (
	Regular Type = iota
	Directory
	Symlink
	Special
)

func typeOf(info fs.FileInfo) Type { return typeOfEntry(fs.FileInfoToDirEntry(info)) }

func typeOfEntry(entry fs.DirEntry) Type {
	switch mode := entry.Type(); {
	case mode.IsRegular():
		return Regular
	case mode.IsDir():
		return Directory
	case mode&fs.ModeSymlink != 0:
		return Symlink
	case mode == fs.ModeIrregular:
		if info, err := entry.Info(); err == nil {
			return irregularType(info)
		}
	}
	return Special
}

// Stamp tells one state of a file from another. Changed is the time of the
// last change to the inode, which no program can set back. Times are Unix nanoseconds.
type Stamp struct{ Size, Modified, Changed int64 }

// UntilNextTick is how long a file could still be written without getting a new
// stamp. What is read after that is either final or marked as changed.
func (s Stamp) UntilNextTick(now time.Time) time.Duration {
	last, tick := s.Changed, 16*time.Millisecond
	if last == 0 {
		last = s.Modified
	}
	if last%int64(time.Second) == 0 {
		tick = 2 * time.Second // a file system that keeps no fractions
	}
	if age := now.Sub(time.Unix(0, last)); age >= 0 && age < tick {
		return tick - age
	}
	return 0
}

// Stat describes the entry at path without following a symlink at its end.
func (d *Disk) Stat(path string) (Type, Stamp, error) {
	if err := d.check(path); err != nil {
		return 0, Stamp{}, err
	}
	kind, stamp, err := lstat(d.Abs(path))
	return kind, stamp, absent(err)
}

// Open opens the regular file at path. A symlink anywhere in the path makes it
// absent, even one put there a moment ago, so the name that the policy judged
// is the file that is read. Use [Disk.Real] first to follow links.
func (d *Disk) Open(path string) (*File, error) {
	if d.Restricted(path) {
		return nil, ErrRestricted
	}
	file, err := d.openRegular(path)
	// Without the time of the inode's last change, a program could write the file and set its stamp back.
	if file != nil && d.isClean != nil && file.Stamp.Changed != 0 {
		file.wasClean = d.isClean(path, file.Stamp)
	}
	return d.masking(path, file), err
}

// masking turns on the masking of secrets in a file, which may be nil.
func (d *Disk) masking(path string, file *File) *File {
	if file != nil {
		file.masks = !d.Allowed(path)
	}
	return file
}

// Reopen is [Disk.Open] for a path that was a regular file when it was last
// seen. It saves the look beforehand, and refuses anything else once it is open.
func (d *Disk) Reopen(path string) (*File, error) {
	if d.Restricted(path) {
		return nil, ErrRestricted
	}
	if err := d.check(path); err != nil {
		return nil, err
	}
	file, err := d.openFile(path)
	return d.masking(path, file), absent(err)
}

func (d *Disk) openRegular(path string) (*File, error) {
	if d.fetch != nil {
		raw, err := d.fetch(path)
		if err != nil {
			return nil, err
		}
		return d.fileOf(path, raw), nil
	}
	// Merely opening a pipe or a device has effects, so look first.
	kind, _, err := d.Stat(path)
	if err != nil {
		return nil, err
	}
	if kind != Regular {
		return nil, ErrNotRegular
	}
	file, err := d.openFile(path)
	return file, absent(err)
}

// ReadText returns the whole file at path as [File.ReadText] gives it. It reads into
// *scratch, which it grows as needed, so the text is valid until scratch is
// used again. A nil scratch allocates. A file of over maxBytes is [ErrTooLarge].
func (d *Disk) ReadText(path string, maxBytes int64, scratch *[]byte) ([]byte, Stamp, error) {
	file, err := d.Open(path)
	if err != nil {
		return nil, Stamp{}, err
	}
	defer file.Close()
	text, err := file.ReadText(maxBytes, scratch)
	return text, file.Stamp, err
}

// openInRoot opens path where the kernel cannot refuse symlinks. [os.Root]
// confines the open, and a second look proves that no link was followed.
func (d *Disk) openInRoot(path string) (*os.File, fs.FileInfo, error) {
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(filepath.Join(".", path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	opened, err := file.Stat()
	if err == nil && !reachedDirectly(root, path, opened) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, opened, nil
}

func reachedDirectly(root *os.Root, path string, opened fs.FileInfo) bool {
	at, same := ".", false
	for segment := range strings.SplitSeq(path, "/") {
		at = filepath.Join(at, segment)
		info, err := root.Lstat(at)
		if err != nil || typeOf(info) == Symlink {
			return false
		}
		same = os.SameFile(info, opened)
	}
	return same
}

func (d *Disk) openFileInRoot(path string) (*File, error) {
	file, info, err := d.openInRoot(path)
	if err != nil {
		return nil, err
	}
	if typeOf(info) != Regular {
		return nil, errors.Join(ErrNotRegular, file.Close())
	}
	return d.newFile(path, file, stampOf(info)), nil
}
