//go:build !linux && !windows

package watch

import (
	"errors"

	"github.com/mentionls/mentionls/internal/disk"
)

// Events fails here. Kqueue holds a descriptor for every file, and FSEvents cannot be run and tested on the project's machines.
func Events(*disk.Disk) (Watcher, error) { return nil, errors.ErrUnsupported }
