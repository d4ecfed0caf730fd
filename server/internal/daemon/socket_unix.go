//go:build unix

package daemon

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
)

func (a address) dial(ctx context.Context) (net.Conn, error) {
	name, release := shortName(a.socket())
	defer release()
	return new(net.Dialer).DialContext(ctx, "unix", name)
}

// listen replaces any socket that a dead daemon left. The caller holds the lock.
func (a address) listen() (net.Listener, error) {
	// If this fails for any reason but the socket's absence, so does listening.
	_ = os.RemoveAll(a.socket())
	name, release := shortName(a.socket())
	defer release()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: name, Net: "unix"})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(a.socket(), 0o600); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}

// shortName returns a name for socket that fits a socket address, by way of
// Linux's /proc if need be. It is good until release is called.
func shortName(socket string) (name string, release func()) {
	const maxSocketPath = 103 // macOS; Linux takes four more
	if len(socket) <= maxSocketPath {
		return socket, func() {}
	}
	dir, err := os.Open(filepath.Dir(socket))
	if err != nil {
		return socket, func() {}
	}
	return fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(socket)), func() { dir.Close() }
}
