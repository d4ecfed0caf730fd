// Package daemon shares one process's workspaces between all of a user's
// clients, so that a root is indexed once.
//
// [Serve] is the daemon. It listens on a Unix socket, or on Windows a named pipe, gives each connection one
// session, and ends when it has neither clients nor workspaces. A [Client]
// connects to the daemon, and starts one if none is running. If the daemon dies,
// the client's sessions move to a new one. Where no daemon can run, they are
// served in the client's own process.
package daemon

import (
	"path/filepath"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/server/internal/home"
)

const lockSuffix = ".lock"

// address is where one daemon lives: a path in the run folder, without a suffix.
type address string

// socket is where the daemon listens.
func (a address) socket() string { return string(a) + places.SocketSuffix }

// lock is held by the daemon for its lifetime. Only its holder may remove the socket.
func (a address) lock() string { return string(a) + lockSuffix }

// startLock is held by the one client that is starting a daemon.
func (a address) startLock() string { return filepath.Join(filepath.Dir(string(a)), "starting") }

// findAddress returns the address for executable, and makes its folder.
func findAddress(at places.Places, executable string) (address, error) {
	if err := home.MakePrivate(at.Run); err != nil {
		return "", err
	}
	path, err := at.DaemonAddress(executable)
	return address(path), err
}
