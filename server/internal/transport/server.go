// Package transport carries JSON-RPC between the server and its clients. It
// knows nothing of editors or workspaces.
//
// A [Server] reads one connection and runs a [Handler] for each message. It
// deals with framing, size limits, cancellation and the form of errors.
// [Dispatch] is the handler for the mention methods. At the other end, a
// [Client] sends calls, and [Remote] presents them as a [capabilities.Service].
package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"
	"golang.org/x/sync/semaphore"
)

const (
	cancelMethod = "$/cancelRequest"
	// maxHeldParams bounds the bytes of the requests that run at one time.
	maxHeldParams = 2 * maxMessage
)

// Handler answers a request. The result is encoded as JSON, unless it is a
// json.RawMessage. The next message is read only once the handler returns or
// calls [Request.Release]. A notification's error is only logged.
type Handler func(context.Context, *Request) (any, error)

// Request is a call or a notification. Its fields may be kept.
type Request struct {
	Method string
	Params []byte
	// IsCall is false for a notification.
	IsCall bool

	server  *Server
	release func()
}

// Release lets later messages start while the handler goes on. Notifications
// stay in order, so for them it does nothing.
func (r *Request) Release() {
	if release := r.release; release != nil {
		r.release = nil
		release()
	}
}

// Options configure a [Server].
type Options struct {
	Framing Framing
	// HangUp takes the end of input to mean that the client is gone, as on a
	// socket, and cancels its requests. Without it, they are answered first.
	HangUp bool
	Log    *zap.Logger
}

// Server is the serving end of one connection.
type Server struct {
	in     io.Reader
	stream *serverStream
	conn   jsonrpc2.Conn
	log    *zap.Logger
	params *semaphore.Weighted
	// lifetime ends with the connection, and its cause says why.
	lifetime context.Context

	mu       sync.Mutex
	running  map[*Request]runningRequest // guarded by mu; nil once Serve is returning
	handlers sync.WaitGroup
}

type runningRequest struct {
	id     jsonrpc2.ID
	cancel context.CancelFunc
}

// NewServer returns a server that reads nothing until [Server.Serve].
func NewServer(in io.Reader, out io.Writer, options Options) *Server {
	lifetime, end := context.WithCancelCause(context.Background())
	stream := &serverStream{
		reader: newFrameReader(in, options.Framing, maxMessage),
		writer: newFrameWriter(out, options.Framing),
		calls:  semaphore.NewWeighted(maxCalls),
		hangUp: options.HangUp,
		end:    end,
	}
	if options.Log == nil {
		options.Log = zap.NewNop()
	}
	return &Server{
		in: in, stream: stream, log: options.Log, lifetime: lifetime,
		conn:    jsonrpc2.NewConn(stream, jsonrpc2.WithCodec(codec{})),
		params:  semaphore.NewWeighted(maxHeldParams),
		running: map[*Request]runningRequest{},
	}
}

// Serve handles messages until the input ends, ctx ends or a stream fails. It
// returns an error only for a failed stream. No handler runs after it returns.
// It closes the input if it can, and does not wait for a read or write that
// cannot be interrupted, such as one on standard input.
func (s *Server) Serve(ctx context.Context, handler Handler) error {
	values := context.WithoutCancel(ctx)
	s.conn.Go(s.lifetime, func(pooled context.Context, wire *jsonrpc2.Request) (any, error) {
		return s.handle(values, handler, wire, func() { jsonrpc2.Async(pooled) })
	})
	select {
	case <-ctx.Done():
		s.stream.end(io.EOF)
	case <-s.lifetime.Done():
	}
	// The writer goes first: a client must see a lost connection, not a cancellation that it never asked for.
	s.stream.writer.close()
	s.cancelAll()
	if closer, ok := s.in.(io.Closer); ok {
		_ = closer.Close() // No more input is needed.
	}
	s.handlers.Wait()
	if err := context.Cause(s.lifetime); !errors.Is(err, io.EOF) {
		return fmt.Errorf("serving a connection: %w", err)
	}
	return nil
}

// Finish makes [Server.Serve] return as it does at the end of input. It is for a notification's handler.
func (s *Server) Finish() { s.stream.reader.finished = true }

// Notify sends a notification. It waits while the client does not read.
func (s *Server) Notify(ctx context.Context, method string, params any) error {
	return s.conn.Notify(ctx, method, params)
}

// Call sends a request to the client, and decodes the answer into result unless that is nil. A handler must call [Request.Release] first.
func (s *Server) Call(ctx context.Context, method string, params, result any) error {
	_, err := s.conn.Call(ctx, method, params, result)
	return err
}

// handle runs the handler for one message. Package jsonrpc2 ends the connection
// when a notification fails or a handler panics, so neither is passed on to it.
// It also reuses its context and buffers, so the handler gets copies.
func (s *Server) handle(ctx context.Context, handler Handler, wire *jsonrpc2.Request, async func()) (any, error) {
	if wire.Method() == cancelMethod {
		s.cancel(wire.Params())
		return nil, nil
	}
	request := &Request{Method: strings.Clone(wire.Method()), Params: bytes.Clone(wire.Params()), IsCall: wire.IsCall(), server: s}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !s.begin(request, runningRequest{wire.ID(), cancel}) {
		return nil, nil
	}
	defer s.finish(request)
	if !request.IsCall {
		if _, err := s.run(ctx, handler, request); err != nil {
			s.log.Warn("a notification failed", zap.String("method", request.Method), zap.Error(err))
		}
		return nil, nil
	}

	size := int64(len(request.Params))
	if err := s.params.Acquire(ctx, size); err != nil {
		return nil, toWire(err)
	}
	defer s.params.Release(size)
	request.release = async
	result, err := s.run(ctx, handler, request)
	if err != nil {
		return nil, toWire(err)
	}
	return result, nil
}

func (s *Server) run(ctx context.Context, handler Handler, request *Request) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Error("a request panicked", zap.String("method", request.Method), zap.Any("cause", cause), zap.Stack("stack"))
			err = fmt.Errorf("%s met a bug (%v); the log has the details", request.Method, cause)
		}
	}()
	growStack(0)
	if result, err = handler(ctx, request); err != nil || result == nil {
		return nil, err
	}
	// Encoding runs the result's own methods, so it too is done where a panic is caught.
	encoded, err := codec{}.Marshal(result)
	return json.RawMessage(encoded), err
}

// growStack makes room for a whole request in one step. Each request has a new goroutine, whose
// stack would otherwise be copied several times on the way down, for a twentieth of a keystroke's time.
//
//go:noinline
func growStack(at int) byte {
	var frame [20 << 10]byte
	return frame[at]
}

// begin registers a request, unless the connection has ended.
func (s *Server) begin(request *Request, running runningRequest) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == nil {
		return false
	}
	s.running[request] = running
	s.handlers.Add(1)
	return true
}

func (s *Server) finish(request *Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.running, request)
	s.handlers.Done()
}

// cancel serves $/cancelRequest. It ignores an id that is not running, whose reply may be on the way.
func (s *Server) cancel(params []byte) {
	var named struct {
		ID json.RawMessage `json:"id"`
	}
	if json.Unmarshal(params, &named) != nil {
		return
	}
	id := parseID(named.ID)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, running := range s.running {
		if running.id == id {
			running.cancel()
		}
	}
}

func (s *Server) cancelAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, running := range s.running {
		running.cancel()
	}
	s.running = nil
}
