package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxLine = 16 << 20

// lines carries one message a line. The SDK's own transport ends the session at
// a bad line, and drops outstanding replies at the end of input; this one does neither.
type lines struct {
	in       *bufio.Reader
	incoming chan jsonrpc.Message
	// readErr is set before incoming is closed.
	readErr error
	closed  chan struct{}
	close   func()
	// answered is signalled when a call leaves pending.
	answered chan struct{}

	writing sync.Mutex
	out     io.Writer // guarded by writing

	mu      sync.Mutex
	pending map[jsonrpc.ID]bool // guarded by mu
}

func newLines(in io.Reader, out io.Writer) *lines {
	l := &lines{
		in: bufio.NewReader(in), out: out, pending: map[jsonrpc.ID]bool{},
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
		line, err := l.readLine()
		if message := l.decode(line); message != nil {
			l.track(message)
			select {
			case l.incoming <- message:
			case <-l.closed:
				return io.EOF
			}
		}
		if err != nil {
			l.awaitReplies()
			return err
		}
	}
}

// readLine keeps little more than maxLine bytes of a longer line.
func (l *lines) readLine() ([]byte, error) {
	var line []byte
	for {
		chunk, err := l.in.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, chunk...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// decode answers a line that is no message, and returns nil for it.
func (l *lines) decode(line []byte) jsonrpc.Message {
	refusal := jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "a message is longer than 16 MiB; send less at once"}
	if len(line) <= maxLine {
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
			return nil
		}
		message, err := jsonrpc.DecodeMessage(line)
		if err == nil {
			return message
		}
		if refusal.Message = "send one JSON-RPC 2.0 message a line"; !json.Valid(line) {
			refusal.Code = jsonrpc.CodeParseError
		}
	}
	// If the output is broken, the next reply finds that out.
	_ = l.writeLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, refusal.Code, refusal.Message))
	return nil
}

// track notes the calls that are owed a reply.
func (l *lines) track(message jsonrpc.Message) {
	request, ok := message.(*jsonrpc.Request)
	switch {
	case !ok || request.Method == "subscriptions/listen": // That call lasts as long as the session.
	case request.IsCall():
		l.mu.Lock()
		defer l.mu.Unlock()
		l.pending[request.ID] = true
	case request.Method == "notifications/cancelled":
		var params sdk.CancelledParams
		if json.Unmarshal(request.Params, &params) == nil {
			id, _ := jsonrpc.MakeID(params.RequestID) // A bad id is no pending call's.
			l.settle(id)
		}
	}
}

func (l *lines) settle(id jsonrpc.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.pending, id)
	select {
	case l.answered <- struct{}{}:
	default:
	}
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
	if response, ok := message.(*jsonrpc.Response); ok {
		defer l.settle(response.ID)
	}
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return fmt.Errorf("encoding a message: %w", err)
	}
	return l.writeLine(data)
}

func (l *lines) writeLine(data []byte) error {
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
