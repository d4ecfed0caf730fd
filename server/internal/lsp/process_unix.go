//go:build !windows

package lsp

import (
	"errors"
	"syscall"
)

// isRunning reports whether a process exists. Another user's process refuses the signal, but exists.
func isRunning(pid int) bool {
	return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
