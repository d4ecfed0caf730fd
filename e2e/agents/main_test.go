//go:build agents && linux

// Package agents runs the real coding agents against a mock model, and checks
// the requests that the model receives. The script e2e/agents/run installs the
// agents and starts these tests.
package agents

import (
	"errors"
	"fmt"
	"net"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// bin is the folder that holds mentionls, the agents, Node.js and Neovim.
var bin = os.Getenv("MENTIONLS_AGENTS_BIN")

func TestMain(m *testing.M) {
	if err := requireIsolation(); err != nil {
		fmt.Fprintf(os.Stderr, "%v; start these tests with e2e/agents/run\n", err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// requireIsolation refuses to go on where an agent could reach a real model. It then brings loopback up.
func requireIsolation() error {
	if bin == "" {
		return errors.New("MENTIONLS_AGENTS_BIN is not set")
	}
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, each := range interfaces {
		if each.Flags&net.FlagUp != 0 && each.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network interface %s is up", each.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}
