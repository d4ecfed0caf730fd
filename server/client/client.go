// Package client speaks the mention protocol to a mentionls process. It needs
// no cgo, and links none of the indexes. docs/embedding.md shows it in use.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/transport"
)

// Client is a connection to a server. It is safe for concurrent use. A request
// whose context ends is cancelled on the server too, and a refusal is a
// [*capabilities.Error].
type Client struct {
	capabilities.Service
	close func() error
}

// Start runs "PROGRAM rpc FLAG..." in this process's directory and environment,
// and connects to it. For example: Start("mentionls", "--root", dir).
func Start(program string, flags ...string) (*Client, error) {
	server, err := startProcess(program, append([]string{"rpc"}, flags...))
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", program, err)
	}
	return New(server), nil
}

// New connects to a server that speaks as "mentionls rpc" does on stream, which the client owns from now on.
func New(stream io.ReadWriteCloser) *Client {
	files := &session.FileListener{}
	wire := transport.NewClient(stream, files.Hear)
	closeOnce := sync.OnceValue(wire.Close)
	return &Client{Service: transport.Remote(connection{wire, closeOnce}, files), close: closeOnce}
}

// Close fails the requests in flight, and waits for a process that [Start] ran. It is idempotent.
func (c *Client) Close() error { return c.close() }

// connection adds to a lost connection's error what closing it finds out, such as why the process left.
type connection struct {
	wire  *transport.Client
	close func() error
}

func (c connection) Forward(ctx context.Context, method capabilities.Method, params []byte) ([]byte, error) {
	result, err := c.wire.Forward(ctx, method, params)
	if errors.Is(err, transport.ErrConnectionLost) {
		if cause := c.close(); cause != nil {
			return nil, fmt.Errorf("%w: %w", transport.ErrConnectionLost, cause)
		}
	}
	return result, err
}
