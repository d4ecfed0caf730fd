package lsp_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/server/internal/lsp"
)

// editor is the client's end of a real connection. It shares no code with the server's end.
type editor struct {
	conn jsonrpc2.Conn
	// served receives what Serve returned.
	served chan error

	mu sync.Mutex
	// heard holds the params of the server's messages, by method.
	heard map[string][]any
	// news is closed, and replaced, at each message.
	news chan struct{}
}

func connect(t testing.TB, config lsp.Config) *editor {
	// The system's pipes, as an editor has: net.Pipe has no buffer, so two ends that write at once would wait for each other.
	serverIn, editorOut, inErr := os.Pipe()
	editorIn, serverOut, outErr := os.Pipe()
	if err := errors.Join(inErr, outErr); err != nil {
		t.Fatal(err)
	}
	near := struct {
		io.Reader
		io.WriteCloser
	}{editorIn, editorOut}
	e := &editor{conn: jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(near)), served: make(chan error, 1), heard: map[string][]any{}, news: make(chan struct{})}
	e.conn.Go(context.Background(), func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		e.mu.Lock()
		defer e.mu.Unlock()
		method := strings.Clone(request.Method())
		e.heard[method] = append(e.heard[method], decoded(request.Params()))
		close(e.news)
		e.news = make(chan struct{})
		if method == "workspace/configuration" {
			return json.RawMessage(`[{"dialect": "codex", "diagnostics": false}]`), nil
		}
		return nil, nil
	})
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		e.served <- lsp.Serve(context.Background(), config, serverIn, serverOut)
	}()
	t.Cleanup(func() {
		near.Close()
		waittest.Receive(t, ended)
		serverOut.Close()
		waittest.Receive(t, e.conn.Done())
		editorIn.Close()
	})
	return e
}

func decoded(raw []byte) (value any) {
	if err := json.Unmarshal(raw, &value); err != nil && len(raw) > 0 {
		return "not JSON: " + string(raw)
	}
	return value
}

// call returns a result, or an error reply as {error, message}, where error is its data.code if it has one.
func (e *editor) call(ctx context.Context, method, params string) (any, error) {
	var result json.RawMessage
	_, err := e.conn.Call(ctx, method, json.RawMessage(params), &result)
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		reply := map[string]any{"error": float64(refusal.Code), "message": refusal.Message}
		if data, ok := decoded(refusal.Data).(map[string]any); ok {
			reply["error"] = data["code"]
		}
		return reply, nil
	}
	return decoded(result), err
}

// messages returns those of a method so far, and a channel that closes at the next message.
func (e *editor) messages(method string) ([]any, <-chan struct{}) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.heard[method], e.news
}

func positionOf(text string, offset int) protocol.Position {
	before := text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(utf16.Encode([]rune(line))))}
}

func offsetOf(text string, p protocol.Position) int {
	for offset := range text {
		if positionOf(text, offset) == p {
			return offset
		}
	}
	return len(text)
}
