//go:build !linux

package watch

import (
	"errors"

	"github.com/mentionls/mentionls/internal/disk"
)

// Events fails here. Kqueue holds a descriptor for every file, and a watch on
// Windows keeps a folder's parents from being renamed.
func Events(*disk.Disk) (Watcher, error) { return nil, errors.ErrUnsupported }
