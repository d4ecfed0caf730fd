package disk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// hasOpenat2 is false before Linux 5.6, and in sandboxes that filter the call.
var hasOpenat2 = sync.OnceValue(func() bool {
	fd, err := openNoLinks("/", unix.O_DIRECTORY)
	return err == nil && unix.Close(fd) == nil
})

// openNoLinks confines an open in one system call, where [os.Root] takes two for each segment.
func openNoLinks(abs string, flags uint64) (int, error) {
	how := unix.OpenHow{Flags: unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NONBLOCK | unix.O_NOCTTY | flags, Resolve: unix.RESOLVE_NO_SYMLINKS}
	return uninterrupted(func() (int, error) { return unix.Openat2(unix.AT_FDCWD, abs, &how) })
}

// surelyDirect reports whether abs is known to be there with no symlink on the way.
func surelyDirect(abs string) bool {
	if !hasOpenat2() {
		return false
	}
	fd, err := unix.Openat2(unix.AT_FDCWD, abs, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	return err == nil && unix.Close(fd) == nil
}

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

// descriptor is an open file without the cost of [os.File]'s poller and finalizer.
type descriptor struct{ fd int }

func (d *descriptor) ReadAt(p []byte, offset int64) (int, error) {
	done := 0
	for done < len(p) {
		n, err := uninterrupted(func() (int, error) { return unix.Pread(d.fd, p[done:], offset+int64(done)) })
		if err != nil {
			return done, err
		}
		if n == 0 {
			return done, io.EOF
		}
		done += n
	}
	return done, nil
}

func (d *descriptor) Close() error {
	fd := d.fd
	d.fd = -1
	return unix.Close(fd)
}

func (d *Disk) openFile(path string) (*File, error) {
	if !hasOpenat2() {
		return d.openFileInRoot(path)
	}
	fd, err := openNoLinks(d.Abs(path), 0)
	if err != nil {
		return nil, err
	}
	var stat syscall.Stat_t
	if err = syscall.Fstat(fd, &stat); err == nil && stat.Mode&unix.S_IFMT != unix.S_IFREG {
		err = ErrNotRegular
	}
	if err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return d.newFile(path, &descriptor{fd}, stampOfStat(&stat)), nil
}

func lstat(abs string) (Type, Stamp, error) {
	var stat syscall.Stat_t
	if _, err := uninterrupted(func() (int, error) { return 0, syscall.Lstat(abs, &stat) }); err != nil {
		return 0, Stamp{}, err
	}
	// The type bits of a mode, shifted down, are a directory entry's type.
	return typeOfDirent(uint8(stat.Mode & unix.S_IFMT >> 12)), stampOfStat(&stat), nil
}

func stampOfStat(stat *syscall.Stat_t) Stamp {
	return Stamp{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()}
}

func stampOf(info fs.FileInfo) Stamp { return stampOfStat(info.Sys().(*syscall.Stat_t)) }

func typeOfDirent(kind uint8) Type {
	switch kind {
	case unix.DT_REG:
		return Regular
	case unix.DT_DIR:
		return Directory
	case unix.DT_LNK:
		return Symlink
	}
	return Special
}

var direntBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func (d *Disk) list(path string) ([]Entry, error) {
	if !hasOpenat2() {
		return d.listInRoot(path)
	}
	fd, err := openNoLinks(d.Abs(path), unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	buffer := direntBuffers.Get().(*[32 << 10]byte)
	defer direntBuffers.Put(buffer)
	var entries []Entry
	for {
		n, err := uninterrupted(func() (int, error) { return unix.Getdents(fd, buffer[:]) })
		if err != nil || n == 0 {
			return entries, err
		}
		var typed bool
		if entries, typed = appendDirents(entries, buffer[:n]); !typed {
			return d.listInRoot(path)
		}
	}
}

// appendDirents decodes the kernel's records, whose names then share one
// allocation. It gives up on a file system that does not tell types.
func appendDirents(entries []Entry, records []byte) (_ []Entry, typed bool) {
	const (
		lengthAt = int(unsafe.Offsetof(unix.Dirent{}.Reclen))
		typeAt   = int(unsafe.Offsetof(unix.Dirent{}.Type))
		nameAt   = int(unsafe.Offsetof(unix.Dirent{}.Name))
	)
	text := string(records)
	if entries == nil {
		entries = make([]Entry, 0, len(records)/28)
	}
	for at := 0; at < len(records); at += int(binary.NativeEndian.Uint16(records[at+lengthAt:])) {
		name := text[at+nameAt:][:bytes.IndexByte(records[at+nameAt:], 0)]
		if records[at+typeAt] == unix.DT_UNKNOWN {
			return nil, false
		}
		if name != "." && name != ".." {
			entries = append(entries, Entry{name, typeOfDirent(records[at+typeAt])})
		}
	}
	return entries, true
}
