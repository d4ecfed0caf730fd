package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"

	"github.com/mentionls/mentionls/capabilities"
)

const (
	// maxReply is far above any real reply. The protocol limits only what a client sends.
	maxReply = 1 << 30
	// envelopeSize is an upper bound on the bytes of a call other than its method and params.
	envelopeSize = 80
)

// Client is the calling end of a connection with one message a line. It is a
// [session.Forwarder], and is safe for concurrent use.
type Client struct {
	conn   jsonrpc2.Conn
	stream *clientStream
}

// NewClient starts reading from peer, which it owns from now on. notified, if
// not nil, hears the server's notifications in order. No reply is read while it
// runs, so it must be quick and must not call the client.
func NewClient(peer io.ReadWriteCloser, notified func(method string, params []byte)) *Client {
	stream := &clientStream{
		reader: newFrameReader(peer, Lines, maxReply),
		writer: newFrameWriter(peer, Lines),
		close:  sync.OnceValue(peer.Close),
	}
	conn := jsonrpc2.NewConn(stream, jsonrpc2.WithCodec(codec{}))
	conn.Go(context.Background(), func(_ context.Context, wire *jsonrpc2.Request) (any, error) {
		if wire.IsCall() {
			return nil, UnknownMethod(wire.Method())
		}
		if notified != nil {
			owned := wire.Clone()
			notified(owned.Method(), owned.Params())
		}
		return nil, nil
	})
	return &Client{conn: conn, stream: stream}
}

// Call sends a request and returns its result's JSON. If ctx ends first, the
// server is told to stop. A failure with a code is a [*capabilities.Error], and
// a broken connection is [ErrConnectionLost].
func (c *Client) Call(ctx context.Context, method string, params []byte) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	params, err := oneLine(params)
	if err != nil {
		return nil, err
	}
	// The size is checked here because the id is written last, so the server could not tell which request it refused.
	if len(method)+len(params)+envelopeSize > maxMessage {
		return nil, tooLarge()
	}
	var result json.RawMessage
	id, err := c.conn.Call(ctx, method, json.RawMessage(params), &result)
	if err == nil {
		return result, nil
	}
	if wire, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return nil, fromWire(wire)
	}
	if ctx.Err() != nil {
		number, _ := id.Number()
		// If this fails the connection is gone, which stops the request too.
		_ = c.conn.Notify(context.WithoutCancel(ctx), cancelMethod, map[string]int64{"id": number})
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("%w: %w", ErrConnectionLost, err)
}

// oneLine removes the line breaks from JSON that arrived with LSP's framing.
func oneLine(params []byte) ([]byte, error) {
	if bytes.IndexByte(params, '\n') < 0 {
		return params, nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, params); err != nil {
		return nil, capabilities.Errorf(capabilities.InvalidParams, "params are not valid JSON: %v", err)
	}
	return compact.Bytes(), nil
}

// Forward implements [session.Forwarder].
func (c *Client) Forward(ctx context.Context, method capabilities.Method, params []byte) ([]byte, error) {
	return c.Call(ctx, method.Name, params)
}

// Done is closed once the connection has ended, from either side.
func (c *Client) Done() <-chan struct{} { return c.conn.Done() }

// Close ends the connection and fails the calls in flight. It is idempotent,
// and no notification is heard after it.
func (c *Client) Close() error {
	err := c.stream.Close()
	<-c.conn.Done()
	return err
}

// clientStream is a client's [jsonrpc2.Stream].
type clientStream struct {
	reader *FrameReader
	writer *frameWriter
	close  func() error
}

func (s *clientStream) Read(context.Context) (jsonrpc2.Message, int64, error) {
	frame, err := s.reader.Next()
	if err != nil {
		return nil, 0, err
	}
	message, err := jsonrpc2.DecodeMessage(frame)
	if err != nil {
		// The error is not wrapped, because Call would take it for the server's answer.
		return nil, 0, fmt.Errorf("the server sent %.80q, which is not JSON-RPC", frame)
	}
	return message, 0, nil
}

func (s *clientStream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	_, err := s.writer.write(message)
	if err != nil {
		_ = s.Close() // Calls that were queued behind this one must fail too.
	}
	return 0, err
}

func (s *clientStream) Close() error {
	s.writer.close()
	return s.close()
}
