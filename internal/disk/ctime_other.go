//go:build !linux && !darwin && !freebsd && !netbsd

package disk

import "io/fs"

// changeTime makes do with the modification time, as a stat here gives no other.
func changeTime(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }
