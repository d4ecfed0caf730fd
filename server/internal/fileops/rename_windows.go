package fileops

import (
	"errors"

	"golang.org/x/sys/windows"
)

// renameExclusive has the kernel refuse an existing destination.
func renameExclusive(from, to *Entry) error {
	source, err := windows.UTF16PtrFromString(from.path())
	if err != nil {
		return err
	}
	destination, err := windows.UTF16PtrFromString(to.path())
	if err != nil {
		return err
	}
	return windows.MoveFileEx(source, destination, 0)
}

func isCrossDevice(err error) bool { return errors.Is(err, windows.ERROR_NOT_SAME_DEVICE) }
