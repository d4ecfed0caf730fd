package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/transport"
)

// maxRestarts is how often a watching session replaces a crashed daemon without
// a request to do so. More would keep a daemon that always crashes in a loop.
const maxRestarts = 3

var errClosed = errors.New("the session is closed")

// remote is a session that moves to a new daemon when its own dies.
type remote struct {
	capabilities.Service
	files   session.FileListener
	shared  session.Shared
	client  *Client
	params  openParams
	changes *relay

	lifetime context.Context
	end      context.CancelFunc
	work     sync.WaitGroup
	// crashes counts the daemons that died while the session was watching them.
	crashes atomic.Int32

	// lock guards the fields below it. It is a semaphore so that a request can give up waiting.
	lock *semaphore.Weighted
	peer *transport.Client
	// supervised is the connection whose end is being waited for.
	supervised *transport.Client
	// watches holds the params of each mention/watch, to send to the next daemon.
	watches []capabilities.WatchParams
}

func newRemote(client *Client, options session.Options) *remote {
	r := &remote{
		client: client, params: openParams{Options: options, Watch: options.OnChange != nil},
		changes: newRelay(options.OnChange), lock: semaphore.NewWeighted(1),
	}
	r.Service = transport.Remote(r, &r.files)
	return r
}

// begin starts the session on its first connection.
func (r *remote) begin(peer *transport.Client) *remote {
	r.lifetime, r.end = context.WithCancel(context.Background())
	r.adopt(peer)
	if r.params.Watch {
		r.work.Go(func() { r.changes.deliver(r.lifetime) })
	}
	return r
}

// Forward implements [session.Forwarder]. It repeats a request that a daemon's
// death cut short, unless the request writes and so may have taken effect.
func (r *remote) Forward(ctx context.Context, method capabilities.Method, params []byte) ([]byte, error) {
	var lost *transport.Client
	for range maxAttempts {
		peer, err := r.connection(ctx, lost)
		if err != nil {
			return nil, err
		}
		lost = peer
		// A daemon that died while the session was idle may not have been noticed, so a ping checks it before a write is risked.
		if method.Writes {
			if _, err := ping(ctx, peer); errors.Is(err, transport.ErrConnectionLost) {
				continue
			}
		}
		result, err := peer.Forward(ctx, method, params)
		if err == nil && method.Name == session.ShareMethod {
			r.shared.Note(params)
		}
		if !errors.Is(err, transport.ErrConnectionLost) {
			return result, err
		}
		if method.Writes {
			return nil, capabilities.Errorf(capabilities.SourceFailed,
				"the daemon ended during %s, which may or may not have taken effect; send it again if it did not", method.Name)
		}
	}
	return nil, capabilities.Errorf(capabilities.SourceFailed,
		"the daemon ended %d times during %s; see the logs in %s, or set MENTIONLS_NO_DAEMON=1", maxAttempts, method.Name, r.client.places.Logs)
}

// connection returns the current connection, having replaced it first if it is the lost one or has ended.
func (r *remote) connection(ctx context.Context, lost *transport.Client) (*transport.Client, error) {
	if err := r.lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer r.lock.Release(1)
	if r.lifetime.Err() != nil {
		return nil, errClosed
	}
	select {
	case <-r.peer.Done():
	default:
		if r.peer != lost {
			return r.peer, nil
		}
	}
	r.peer.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.lifetime, cancel)()
	peer, err := r.reconnect(ctx)
	if err != nil {
		return nil, fmt.Errorf("opening the roots again: %w", err)
	}
	r.adopt(peer)
	r.watchAgain(ctx, peer)
	r.shared.Repeat(ctx, transport.Remote(peer, &session.FileListener{}))
	return peer, nil
}

func (r *remote) reconnect(ctx context.Context) (*transport.Client, error) {
	r.client.log.Info("the daemon is gone; opening the roots again")
	notified := r.listener()
	peer, err := r.client.connect(ctx, r.params, notified)
	if !errors.Is(err, errNoDaemon) {
		return peer, err
	}
	// Callers hold this session as a Forwarder, so it stays one, with its other end in this process.
	r.client.log.Info("serving in this process", zap.Error(err))
	near, far := net.Pipe()
	r.work.Go(func() { serveConnection(r.lifetime, far, r.client.local, controls{}, r.client.log) })
	return openOver(ctx, near, r.params, notified)
}

// adopt makes peer the connection. A session that watches for changes cannot
// wait for its next request to replace a daemon that crashed.
func (r *remote) adopt(peer *transport.Client) {
	r.peer = peer
	if !r.params.Watch && len(r.watches) == 0 || r.supervised == peer {
		return
	}
	r.supervised = peer
	r.work.Go(func() {
		<-peer.Done()
		if !r.client.stopped() && r.crashes.Add(1) <= maxRestarts {
			_, _ = r.connection(r.lifetime, peer) // The next request reports a failure.
		}
	})
}

// Close implements [session.Session].
func (r *remote) Close() error {
	r.end()
	// With no deadline this cannot fail, and the holder releases the lock now that the session has ended.
	_ = r.lock.Acquire(context.Background(), 1)
	r.peer.Close()
	r.lock.Release(1)
	r.work.Wait()
	return nil
}
