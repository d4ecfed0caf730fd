//go:build !linux && !windows

package watch

import (
	"errors"

	"github.com/mentionls/mentionls/internal/disk"
)

// Events fails here. Kqueue holds a descriptor for every file, and FSEvents cannot be built without Apple's SDK.
func Events(*disk.Disk) (Watcher, error) { return nil, errors.ErrUnsupported }
