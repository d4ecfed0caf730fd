//go:build unix && !linux && !darwin

package fileops

import "errors"

func renameAt(int, string, int, string) error { return errors.ErrUnsupported }
