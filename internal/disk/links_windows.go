package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// OpenHandle opens a file or a folder in a way that keeps nobody from writing, renaming or deleting it.
func OpenHandle(abs string, access, flags uint32) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(longForm(abs))
	if err != nil {
		return windows.InvalidHandle, err
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	return windows.CreateFile(name, access, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|flags, 0)
}

// longForm lifts the limit of 260 characters from a path on a drive.
func longForm(abs string) string {
	if len(abs) < 248 || strings.HasPrefix(abs, `\\`) {
		return abs
	}
	return `\\?\` + abs
}

// RealPath follows the symlinks and junctions in a path. [filepath.EvalSymlinks] fails on a junction in the middle of one.
func RealPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	handle, err := OpenHandle(abs, 0, 0)
	if err != nil {
		return "", &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	for buffer := make([]uint16, windows.MAX_PATH); ; {
		length, err := windows.GetFinalPathNameByHandle(handle, &buffer[0], uint32(len(buffer)), 0)
		if err != nil {
			return filepath.EvalSymlinks(abs) // Some drives, such as RAM disks, cannot name their files.
		}
		if int(length) < len(buffer) {
			final := strings.Replace(windows.UTF16ToString(buffer), `\\?\UNC\`, `\\`, 1)
			return strings.TrimPrefix(final, `\\?\`), nil
		}
		buffer = make([]uint16, length+1)
	}
}

// irregularType tells what Go calls irregular: a junction is a link, and a file of OneDrive an ordinary file.
func irregularType(info fs.FileInfo) Type {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	switch {
	case !ok:
		return Special
	case data.FileAttributes&syscall.FILE_ATTRIBUTE_DIRECTORY != 0:
		return Symlink
	}
	return Regular
}

// nameCount counts the hard links of an open file. It returns 0 if that is unknown.
func nameCount(file *os.File) uint64 {
	var info windows.ByHandleFileInformation
	_ = windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info)
	return uint64(info.NumberOfLinks)
}
