package mcp

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/process"
)

const (
	// requestTimeout bounds the start and each request. It is long because a first start may download the server.
	requestTimeout = time.Minute
	// handshakeVersion is the last version of MCP that starts with initialize.
	handshakeVersion = "2025-11-25"
	// grace is how long a server has to leave by itself before it is cut off.
	grace = time.Second
	// maxReply is the most bytes in one message from a server. It is what the SDK allows on stdio.
	maxReply = sdk.DefaultMaxLineLength
)

var errSilent = fmt.Errorf("it did not answer within %v", requestTimeout)

// link is one session with a server, from its start to its end. It belongs to
// the source and to no caller, so a caller that gives up does not stop it.
type link struct {
	startedAt time.Time
	// life is cancelled, with the reason, when the link ends.
	life    context.Context
	endLife context.CancelCauseFunc
	// ready is closed once session is set, and gone once the server has left.
	ready, gone chan struct{}
	session     *sdk.ClientSession
	stderr      process.Tail
	listings    sync.WaitGroup
	// noSuggestions is set once the server has said that it does not complete.
	noSuggestions atomic.Bool

	mu      sync.Mutex
	endTime time.Time // guarded by mu
	listing *listing  // guarded by mu; the newest, perhaps still running
	changed bool      // guarded by mu; the server announced a change since listing began
	known   *catalog  // guarded by mu; from the newest listing that succeeded
}

func newLink() *link {
	l := &link{startedAt: time.Now(), ready: make(chan struct{}), gone: make(chan struct{})}
	l.life, l.endLife = context.WithCancelCause(context.Background())
	return l
}

// run holds the session open until the link ends, and returns why it did.
func (l *link) run(config Config, files spool) error {
	defer close(l.gone)
	wire, cut := context.WithCancel(context.Background())
	defer cut()
	stop := context.AfterFunc(l.life, func() { time.AfterFunc(grace, cut) })
	defer stop()

	// The handshake is tried first, because servers on older SDKs hang or exit when they are probed
	// with server/discover. A server that has only the newer way refuses the handshake at once.
	err := l.serve(wire, config, files, handshakeVersion)
	if _, refused := errors.AsType[*jsonrpc.Error](err); refused && l.life.Err() == nil {
		if newest := l.serve(wire, config, files, ""); newest == nil {
			err = nil
		}
	}
	l.end(err)
	l.listings.Wait()
	return context.Cause(l.life)
}

// transport reaches the server until wire is cancelled. Release frees whatever the session leaves behind.
func (l *link) transport(wire context.Context, config Config, files spool) (t sdk.Transport, release func(), err error) {
	switch {
	case (config.Command == "") == (config.URL == ""):
		return nil, nil, errors.New("it needs either a command or a url")
	case config.URL != "":
		return httpTransport(wire, config)
	}
	dir, err := files.folder(workFolder)
	if err != nil {
		return nil, nil, err
	}
	t, release = stdioTransport(wire, config, dir, &l.stderr)
	return t, release, nil
}

// serve speaks one version of MCP, or the newest for "", until the link ends. It fails only if it cannot connect.
func (l *link) serve(wire context.Context, config Config, files spool, version string) error {
	transport, release, err := l.transport(wire, config, files)
	if err != nil {
		return err
	}
	defer release()
	client := sdk.NewClient(
		&sdk.Implementation{Name: "mentionls", Version: strconv.Itoa(capabilities.Version)},
		&sdk.ClientOptions{
			Capabilities:               &sdk.ClientCapabilities{}, // The server is told of no roots.
			ResourceListChangedHandler: func(context.Context, *sdk.ResourceListChangedRequest) { l.listChanged() },
		})
	session, err := call(l.life, l, func(ctx context.Context) (*sdk.ClientSession, error) {
		return client.Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	})
	if err != nil {
		return fmt.Errorf("connecting: %w", err)
	}
	l.session = session
	close(l.ready)

	var waiter sync.WaitGroup
	waiter.Go(func() {
		if err := session.Wait(); err != nil {
			l.end(fmt.Errorf("it stopped: %w", err))
		}
		l.end(errors.New("it stopped"))
	})
	<-l.life.Done()
	_ = session.Close() // The reason for the end is known already.
	waiter.Wait()
	return nil
}

// end stops the link. The first reason counts.
func (l *link) end(reason error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.endTime.IsZero() {
		l.endTime = time.Now()
		l.endLife(reason)
	}
}

func (l *link) endedAt() (time.Time, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.endTime, !l.endTime.IsZero()
}

// await returns once the link can take requests.
func (l *link) await(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-l.ready:
	case <-l.life.Done():
	}
	return context.Cause(l.life)
}

// call runs one request, which stops when its caller or the link does. A server
// that leaves a request unanswered is taken to be stuck, and the link ends.
func call[T any](ctx context.Context, l *link, request func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.life, cancel)()
	defer time.AfterFunc(requestTimeout, func() { l.end(errSilent) }).Stop()
	answer, err := request(ctx)
	if errors.Is(err, context.Canceled) && l.life.Err() != nil {
		err = context.Cause(l.life)
	}
	return answer, err
}

// lastWords returns what a server wrote to standard error as it died of err.
func (l *link) lastWords(ctx context.Context, err error) string {
	if _, answered := errors.AsType[*jsonrpc.Error](err); capabilities.CodeOf(err) != "" || answered && l.life.Err() == nil {
		return ""
	}
	// A request fails as soon as the pipe closes, which may be before the process is gone.
	const moment = 200 * time.Millisecond
	select {
	case <-l.gone:
		return l.stderr.LastLine()
	case <-time.After(moment):
	case <-ctx.Done():
	}
	return ""
}
