//go:build unix

package disk

import (
	"io/fs"
	"syscall"
)

// OwnerOf returns the ids of a file's user and group.
func OwnerOf(info fs.FileInfo) (user, group int, known bool) {
	stat, known := info.Sys().(*syscall.Stat_t)
	if !known {
		return 0, 0, false
	}
	return int(stat.Uid), int(stat.Gid), true
}
