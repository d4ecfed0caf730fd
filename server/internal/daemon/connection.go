package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/transport"
)

// A connection speaks these methods, and after methodOpen the mention methods.
// One build stops another's daemon, and after an upgrade opens sessions in it, so these methods may only gain fields.
const (
	// methodPing answers at once, with the daemon's process id.
	methodPing = "daemon/ping"
	// methodOpen takes openParams, and gives the connection its one session.
	methodOpen = "daemon/open"
	// methodStop ends the daemon, perhaps before it has answered.
	methodStop = "daemon/stop"
	// methodRetire has the daemon end once it has no client, and answers whether that is now.
	methodRetire = "daemon/retire"
)

type openParams struct {
	session.Options
	// Watch asks for mention/didChangeIndex.
	Watch bool `json:"watch,omitempty"`
}

// controls are what a connection may ask of its daemon. A process that serves itself has none, and asks for none.
type controls struct {
	stop   func()
	retire func() (ending bool)
}

// connection is the serving end of one client.
type connection struct {
	controls
	open   session.Opener
	server *transport.Server
	// session is set by a handler that no other message overtakes.
	session session.Session
}

// serveConnection serves conn until the client leaves or ctx ends, and then closes it and its session.
func serveConnection(ctx context.Context, conn net.Conn, open session.Opener, daemon controls, log *zap.Logger) {
	c := &connection{
		open: open, controls: daemon,
		server: transport.NewServer(conn, conn, transport.Options{Framing: transport.Lines, HangUp: true, Log: log}),
	}
	if err := c.server.Serve(ctx, c.handle); err != nil {
		log.Debug("a client left abruptly", zap.Error(err))
	}
	if c.session == nil {
		return
	}
	if err := c.session.Close(); err != nil {
		log.Warn("cannot close a session", zap.Error(err))
	}
}

func (c *connection) handle(ctx context.Context, request *transport.Request) (any, error) {
	switch {
	case request.Method == methodPing:
		return os.Getpid(), nil
	case request.Method == methodStop:
		c.stop()
		return nil, nil
	case request.Method == methodRetire:
		return c.retire(), nil
	case c.session != nil:
		return transport.Dispatch(ctx, c.session, request)
	case request.Method == methodOpen:
		return nil, c.openSession(ctx, request.Params)
	}
	return nil, errors.New("this connection has opened no roots")
}

func (c *connection) openSession(ctx context.Context, raw []byte) error {
	var params openParams
	if err := json.Unmarshal(raw, &params); err != nil {
		return fmt.Errorf("reading the connection's options: %w", err)
	}
	if params.Watch {
		lasting := context.WithoutCancel(ctx)
		params.OnChange = func(change capabilities.IndexChange) {
			// This fails only when the connection is ending.
			_ = c.server.Notify(lasting, capabilities.DidChangeIndex, change)
		}
	}
	opened, err := c.open(ctx, params.Options)
	if err == nil {
		c.session = opened
	}
	return err
}
