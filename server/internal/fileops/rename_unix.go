//go:build unix

package fileops

import (
	"errors"
	"syscall"
)

// renameExclusive has the kernel refuse an existing destination. It fails with [errors.ErrUnsupported] where that cannot be had.
func renameExclusive(from, to *Entry) error {
	source, err := from.folder.Open(".")
	if err != nil {
		return err
	}
	defer source.Close()
	destination, err := to.folder.Open(".")
	if err != nil {
		return err
	}
	defer destination.Close()
	err = renameAt(int(source.Fd()), from.name, int(destination.Fd()), to.name)
	if errors.Is(err, syscall.EINVAL) {
		return errors.ErrUnsupported
	}
	return err
}

func isCrossDevice(err error) bool { return errors.Is(err, syscall.EXDEV) }
