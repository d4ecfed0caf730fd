package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// On Windows the daemon listens on a named pipe with a random name, and the socket's file holds that name.

const pipeBuffer = 64 << 10

func currentUser() (*windows.SID, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, fmt.Errorf("identifying the user: %w", err)
	}
	return user.User.Sid, nil
}

func (a address) dial(ctx context.Context) (net.Conn, error) {
	name, err := os.ReadFile(a.socket())
	if err != nil {
		return nil, err
	}
	conn, err := winio.DialPipeContext(ctx, string(name))
	if err != nil {
		return nil, err
	}
	if err := checkOwner(conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// checkOwner refuses another user's pipe, which may have taken the name that a crashed daemon left.
func checkOwner(conn net.Conn) error {
	user, err := currentUser()
	if err != nil {
		return err
	}
	handle := windows.Handle(conn.(interface{ Fd() uintptr }).Fd())
	descriptor, err := windows.GetSecurityInfo(handle, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return fmt.Errorf("asking who owns the daemon's pipe: %w", err)
	}
	if owner, _, err := descriptor.Owner(); err != nil || owner == nil || !owner.Equals(user) {
		return errors.New("the daemon's pipe belongs to another user")
	}
	return nil
}

// listen replaces any name that a dead daemon left. The caller holds the lock.
func (a address) listen() (net.Listener, error) {
	user, err := currentUser()
	if err != nil {
		return nil, err
	}
	name := `\\.\pipe\mentionls-` + rand.Text()
	listener, err := winio.ListenPipe(name, &winio.PipeConfig{
		SecurityDescriptor: fmt.Sprintf("O:%[1]sD:P(A;;GA;;;%[1]s)", user), InputBufferSize: pipeBuffer, OutputBufferSize: pipeBuffer,
	})
	if err != nil {
		return nil, err
	}
	// The library holds the name with an instance that nobody serves. Windows lets no
	// client have that one, but Wine gives it to the first, so the first is this.
	if spare, err := os.OpenFile(name, os.O_RDWR, 0); err == nil {
		spare.Close()
	}
	if err := os.WriteFile(a.socket(), []byte(name), 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}
