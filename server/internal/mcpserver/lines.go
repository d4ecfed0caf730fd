package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/server/internal/transport"
)

// lines carries one message, or one batch, a line. The SDK's own transport ends the session
// at a bad line, and drops outstanding replies at the end of input. This one does neither.
type lines struct {
	in       *transport.FrameReader
	incoming chan jsonrpc.Message
	// readErr is set before incoming is closed.
	readErr error
	closed  chan struct{}
	close   func()
	// answered is signalled when a call leaves pending.
	answered chan struct{}

	writing sync.Mutex
	out     io.Writer // guarded by writing

	mu sync.Mutex
	// pending holds each call that is owed a reply, with the line that it came on.
	pending map[jsonrpc.ID]*exchange // guarded by mu
}

// exchange gathers the replies to one line of input, which go out together as one line.
type exchange struct {
	batch   bool
	owed    int
	replies [][]byte
}

func (e *exchange) line() []byte {
	joined := bytes.Join(e.replies, []byte(","))
	if e.batch && len(joined) > 0 {
		return slices.Concat([]byte("["), joined, []byte("]"))
	}
	return joined
}

func (e *exchange) refuse(code int64, message string) {
	e.replies = append(e.replies, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, message))
}

func newLines(in io.Reader, out io.Writer) *lines {
	l := &lines{
		in: transport.NewLineReader(in), out: out, pending: map[jsonrpc.ID]*exchange{},
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), answered: make(chan struct{}, 1),
	}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	return l
}

// Connect implements [sdk.Transport]. Nothing can interrupt a read of standard
// input, so the goroutine that reads is left behind if the session ends first.
func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	go func() {
		defer close(l.incoming)
		l.readErr = l.pump()
	}()
	return l, nil
}

func (l *lines) pump() error {
	for {
		line, err := l.in.Next()
		current := &exchange{}
		var messages []jsonrpc.Message
		switch {
		case errors.Is(err, transport.ErrOversized):
			current.refuse(jsonrpc.CodeInvalidRequest, "a message is longer than 16 MiB; send less at once")
		case err != nil:
			l.awaitReplies()
			return err
		default:
			messages = current.decode(bytes.Clone(line))
		}
		for _, message := range l.track(current, messages) {
			select {
			case l.incoming <- message:
			case <-l.closed:
				return io.EOF
			}
		}
	}
}

// decode returns the messages on a line, and refuses whatever there is no message.
func (e *exchange) decode(line []byte) []jsonrpc.Message {
	if !json.Valid(line) {
		e.refuse(jsonrpc.CodeParseError, "send one JSON-RPC 2.0 message a line")
		return nil
	}
	var parts []json.RawMessage
	e.batch = json.Unmarshal(line, &parts) == nil && len(parts) > 0
	if !e.batch {
		parts = []json.RawMessage{line}
	}
	var messages []jsonrpc.Message
	for _, part := range parts {
		message, err := jsonrpc.DecodeMessage(part)
		if err != nil {
			e.refuse(jsonrpc.CodeInvalidRequest, "send one JSON-RPC 2.0 message a line")
			continue
		}
		messages = append(messages, message)
	}
	return messages
}

// track notes which of a line's messages are owed a reply, and returns those that are to be served.
func (l *lines) track(current *exchange, messages []jsonrpc.Message) (accepted []jsonrpc.Message) {
	var cancelled []jsonrpc.ID
	l.mu.Lock()
	for _, message := range messages {
		request, ok := message.(*jsonrpc.Request)
		switch {
		case !ok || request.Method == "subscriptions/listen": // That call lasts as long as the session.
		case request.IsCall() && l.pending[request.ID] != nil:
			current.refuse(jsonrpc.CodeInvalidRequest, "a request with that id is still being served")
			continue
		case request.IsCall():
			l.pending[request.ID] = current
			current.owed++
		case request.Method == "notifications/cancelled":
			var params sdk.CancelledParams
			if json.Unmarshal(request.Params, &params) == nil {
				id, _ := jsonrpc.MakeID(params.RequestID) // A bad id is no pending call's.
				cancelled = append(cancelled, id)
			}
		}
		accepted = append(accepted, message)
	}
	finished := current.owed == 0
	l.mu.Unlock()
	// If the output is broken, the next reply finds that out.
	if finished {
		_ = l.writeLine(current.line())
	}
	for _, id := range cancelled {
		_ = l.settle(id, nil)
	}
	return accepted
}

// settle takes a call's reply, or nil if it was cancelled, and sends the exchange once nothing more is owed.
func (l *lines) settle(id jsonrpc.ID, reply []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	current := l.pending[id]
	if current == nil {
		return l.writeLine(reply)
	}
	delete(l.pending, id)
	select {
	case l.answered <- struct{}{}:
	default:
	}
	if reply != nil {
		current.replies = append(current.replies, reply)
	}
	current.owed--
	if current.owed > 0 {
		return nil
	}
	return l.writeLine(current.line())
}

func (l *lines) awaitReplies() {
	for {
		l.mu.Lock()
		owed := len(l.pending)
		l.mu.Unlock()
		if owed == 0 {
			return
		}
		select {
		case <-l.answered:
		case <-l.closed:
			return
		}
	}
}

// Read implements [sdk.Connection].
func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-l.incoming:
		if !ok {
			return nil, l.readErr
		}
		return message, nil
	case <-l.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Write implements [sdk.Connection].
func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if response, ok := message.(*jsonrpc.Response); ok {
		return errors.Join(err, l.settle(response.ID, data))
	}
	return errors.Join(err, l.writeLine(data))
}

func (l *lines) writeLine(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	_, err := l.out.Write(append(data, '\n'))
	return err
}

// Close implements [sdk.Connection].
func (l *lines) Close() error {
	l.close()
	return nil
}

// SessionID implements [sdk.Connection].
func (l *lines) SessionID() string { return "" }
