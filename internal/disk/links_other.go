//go:build !windows

package disk

import (
	"io/fs"
	"path/filepath"
)

// RealPath follows the symlinks in a path.
func RealPath(path string) (string, error) { return filepath.EvalSymlinks(path) }

func irregularType(fs.FileInfo) Type { return Special }
