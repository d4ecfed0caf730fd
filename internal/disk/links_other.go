//go:build !windows

package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// RealPath follows the symlinks in a path.
func RealPath(path string) (string, error) { return filepath.EvalSymlinks(path) }

func irregularType(fs.FileInfo) Type { return Special }

// nameCount counts the hard links of an open file. It returns 0 if that is unknown.
func nameCount(file *os.File) uint64 {
	var stat syscall.Stat_t
	_ = syscall.Fstat(int(file.Fd()), &stat)
	return uint64(stat.Nlink) //nolint:unconvert // Its type differs between systems.
}
