//go:build !unix

package disk

import "io/fs"

// OwnerOf knows no owner where a new file takes its rights from its folder.
func OwnerOf(fs.FileInfo) (user, group int, known bool) { return 0, 0, false }
