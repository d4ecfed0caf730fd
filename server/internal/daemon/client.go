package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/server/internal/home"
	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/transport"
)

const (
	// maxAttempts is how many daemons may die under one opening or one request before the client stops starting them.
	maxAttempts = 4
	// pingTimeout is how long a daemon may stay silent before it counts as suspended.
	pingTimeout = 5 * time.Second
)

// errNoDaemon says that the caller must serve the session in its own process.
var errNoDaemon = errors.New("no daemon can be used")

// Client opens sessions in the daemon.
type Client struct {
	places     places.Places
	log        *zap.Logger
	local      session.Opener
	executable string
	// reached is the address of the daemon that was last connected to.
	reached atomic.Pointer[address]
}

// NewClient returns a client that falls back on local where no daemon can run.
// It starts a daemon by running this process's executable with [Command].
func NewClient(at places.Places, log *zap.Logger, local session.Opener) *Client {
	executable, _ := os.Executable() // Without one there is no address, and so no daemon.
	return &Client{places: at, log: log, local: local, executable: executable}
}

// Open is a [session.Opener]. A session in the daemon is a [session.Forwarder].
func (c *Client) Open(ctx context.Context, options session.Options) (session.Session, error) {
	// JSON cannot carry such a name to another process.
	if slices.ContainsFunc(options.Roots, func(root string) bool { return !utf8.ValidString(root) }) {
		return c.local(ctx, options)
	}
	remote := newRemote(c, options)
	first, err := c.connect(ctx, remote.params, remote.listener())
	switch {
	case errors.Is(err, errNoDaemon):
		c.log.Info("serving in this process", zap.Error(err))
		return c.local(ctx, options)
	case err != nil:
		return nil, err
	}
	return remote.begin(first), nil
}

// connect opens a session in the daemon. It fails with errNoDaemon, with the
// context's error, or with the daemon's refusal of the options.
func (c *Client) connect(ctx context.Context, params openParams, notified listener) (*transport.Client, error) {
	// After an upgrade this is the new build's daemon. An editor that served itself instead would keep the index from everyone else.
	addr, err := findAddress(c.places, c.executable)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoDaemon, err)
	}
	c.reached.Store(&addr)
	for range maxAttempts {
		var conn net.Conn
		if conn, err = c.reach(ctx, addr); err == nil {
			var peer *transport.Client
			if peer, err = openOver(ctx, conn, params, notified); !errors.Is(err, transport.ErrConnectionLost) {
				return peer, err
			}
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, home.ErrLockHeld) {
			break // Another try would wait as long.
		}
	}
	return nil, fmt.Errorf("%w: %w", errNoDaemon, err)
}

// stopped reports whether the daemon ended in an orderly way. A daemon that crashes leaves its socket behind.
func (c *Client) stopped() bool {
	_, err := os.Lstat(c.reached.Load().socket())
	return err != nil
}

// openOver opens a session over conn, which it closes on failure.
func openOver(ctx context.Context, conn net.Conn, params openParams, notified listener) (*transport.Client, error) {
	encoded, _ := json.Marshal(params) // Strings and flags always encode.
	peer := transport.NewClient(conn, notified)
	_, err := ping(ctx, peer)
	if err == nil {
		_, err = peer.Call(ctx, methodOpen, encoded)
	}
	if err != nil {
		peer.Close()
		return nil, err
	}
	return peer, nil
}

// ping returns the process id of a daemon that is alive now. Silence counts as a lost connection.
func ping(ctx context.Context, peer *transport.Client) (pid int, err error) {
	waiting, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	reply, err := peer.Call(waiting, methodPing, nil)
	switch {
	case err == nil:
		return strconv.Atoi(string(reply))
	case ctx.Err() == nil && waiting.Err() != nil:
		return 0, fmt.Errorf("%w: the daemon does not answer: %w", transport.ErrConnectionLost, err)
	}
	return 0, err
}
