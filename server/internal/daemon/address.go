// Package daemon shares one process's workspaces between all of a user's
// clients, so that a root is indexed once.
//
// [Serve] is the daemon. It listens on a Unix socket, gives each connection one
// session, and ends when it has neither clients nor workspaces. A [Client]
// connects to the daemon, and starts one if none is running. If the daemon dies,
// the client's sessions move to a new one. Where no daemon can run, they are
// served in the client's own process.
package daemon

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/mentionls/mentionls/server/internal/home"
)

const (
	lockSuffix = ".lock"
	// buildSample is how much of each end of the executable identifies it. The
	// linker puts a hash of the whole build within the first 32 KiB.
	buildSample = 32 << 10
)

// address is where one daemon lives: a path in the run folder, without a suffix.
type address string

// socket is where the daemon listens.
func (a address) socket() string { return string(a) + ".sock" }

// lock is held by the daemon for its lifetime. Only its holder may remove the socket.
func (a address) lock() string { return string(a) + lockSuffix }

// startLock is held by the one client that is starting a daemon.
func (a address) startLock() string { return filepath.Join(filepath.Dir(string(a)), "starting") }

// findAddress returns the address for executable. Processes share a daemon
// only if it would answer as they would: the same build, the same places, and
// the same view of the file system, which another host or a sandbox lacks.
func findAddress(at home.Places, executable string) (address, error) {
	if err := home.MakePrivate(at.Run); err != nil {
		return "", err
	}
	key := sha256.New()
	if err := sampleBuild(key, executable); err != nil {
		return "", fmt.Errorf("identifying this build: %w", err)
	}
	// A system that lacks either value has no processes that differ in it.
	host, _ := os.Hostname()
	mounts, _ := os.Readlink("/proc/self/ns/mnt")
	fmt.Fprintf(key, "%q %q", host, mounts)
	// MENTIONLS_HOME settles every place, however it is spelled.
	if at.Home == "" {
		fmt.Fprintf(key, "%q %q", at.Config, at.History)
	}
	return address(filepath.Join(at.Run, hex.EncodeToString(key.Sum(nil)[:6]))), nil
}

func sampleBuild(into io.Writer, executable string) error {
	file, err := os.Open(executable)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	fmt.Fprint(into, info.Size())
	_, err = io.Copy(into, io.MultiReader(
		io.NewSectionReader(file, 0, buildSample), io.NewSectionReader(file, max(0, info.Size()-buildSample), buildSample)))
	return err
}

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
	const maxSocketPath = 103 // macOS; Linux and Windows take four more
	if len(socket) <= maxSocketPath {
		return socket, func() {}
	}
	dir, err := os.Open(filepath.Dir(socket))
	if err != nil {
		return socket, func() {}
	}
	return fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(socket)), func() { dir.Close() }
}
