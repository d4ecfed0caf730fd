//go:build unix

package quick

import (
	"io"
	"os"
	"syscall"

	"github.com/mentionls/mentionls/internal/places"
)

// connect makes its own system calls, because package net is initialised late.
func connect() (io.ReadWriteCloser, bool) {
	at, errPlaces := places.Find(os.UserHomeDir)
	executable, errExecutable := os.Executable()
	var run syscall.Stat_t
	if errPlaces != nil || errExecutable != nil || syscall.Stat(at.Run, &run) != nil || int(run.Uid) != os.Geteuid() || run.Mode&0o077 != 0 {
		return nil, false
	}
	address, err := at.DaemonAddress(executable)
	if err != nil {
		return nil, false
	}
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, false
	}
	// The ordinary command deals with a daemon that is slow or suspended.
	timeout := &syscall.Timeval{Sec: 1}
	if syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, timeout) != nil ||
		syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, timeout) != nil ||
		syscall.Connect(fd, &syscall.SockaddrUnix{Name: address + places.SocketSuffix}) != nil {
		_ = syscall.Close(fd)
		return nil, false
	}
	return os.NewFile(uintptr(fd), "daemon"), true
}
