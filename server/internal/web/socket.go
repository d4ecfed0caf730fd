package web

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/transport"
)

const (
	pairMethod = "serve/pair"
	// A connection that has proved nothing yet gets little room and little time.
	maxFirstMessage = 1 << 10
	pairTimeout     = 10 * time.Second
)

// pairRequest is a connection's first message. It holds a token or a credential.
type pairRequest struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Token      string `json:"token"`
		Credential string `json:"credential"`
	} `json:"params"`
}

// pairResult tells a page how to come back, and what it may do.
type pairResult struct {
	Credential   string `json:"credential"`
	Instance     string `json:"instance"`
	Writable     bool   `json:"writable"`
	AllowInstall bool   `json:"allowInstall"`
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	// The guard has checked the origin, and more strictly than the library would.
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered.
	}
	defer socket.CloseNow() //nolint:errcheck // The connection is over either way.
	ctx := r.Context()
	if !s.pair(ctx, socket) {
		_ = socket.Close(websocket.StatusPolicyViolation, "not paired")
		return
	}
	opened, err := s.config.Open(ctx, s.config.Session)
	if err != nil {
		s.config.Log.Warn("cannot open a page's session", zap.Error(err))
		_ = socket.Close(websocket.StatusInternalError, "the roots cannot be opened")
		return
	}
	defer opened.Close()
	// The transport limits a message's size, and refuses a larger one with an error instead of hanging up.
	socket.SetReadLimit(-1)
	stream := &lines{ctx: ctx, socket: socket}
	server := transport.NewServer(stream, stream, transport.Options{Framing: transport.Lines, HangUp: true, Log: s.config.Log})
	err = server.Serve(ctx, func(ctx context.Context, request *transport.Request) (any, error) {
		switch {
		case request.Method == "mention/mediaTicket":
			return transport.Dispatch(ctx, ticketing{opened, s.secrets}, request)
		case request.Method == draftMethod && r.Header.Get("Origin") == "http://"+r.Host:
			request.Release() // The page sends one at a time, and a slow disk must not hold up its keys.
			return s.keepDraft(request.Params)
		}
		return transport.Dispatch(ctx, opened, request)
	})
	s.config.Log.Debug("a page left", zap.Error(err))
}

// pair reads and answers a connection's first message, and reports whether it held a good secret.
func (s *Server) pair(ctx context.Context, socket *websocket.Conn) bool {
	ctx, cancel := context.WithTimeout(ctx, pairTimeout)
	defer cancel()
	socket.SetReadLimit(maxFirstMessage)
	_, message, err := socket.Read(ctx)
	if err != nil {
		return false
	}
	var request pairRequest
	credential, admitted := "", false
	refusal := "the first message must be " + pairMethod + ", with a token or a credential"
	if json.Unmarshal(message, &request) == nil && request.Method == pairMethod {
		credential, admitted = s.secrets.admit(request.Params.Token, request.Params.Credential)
		refusal = "the pairing code is wrong, used or expired; start 'mentionls serve' again for a new one"
	}
	reply := map[string]any{"jsonrpc": "2.0", "id": request.ID}
	if admitted {
		reply["result"] = pairResult{credential, s.instance, s.config.Session.Writable, s.config.Session.AllowInstall}
	} else {
		reply["error"] = transport.ErrorObject(capabilities.Errorf(capabilities.AuthorizationRequired, "%s", refusal))
	}
	encoded, err := json.Marshal(reply)
	return err == nil && socket.Write(ctx, websocket.MessageText, encoded) == nil && admitted
}

// lines presents a WebSocket as a stream with one message on each line.
type lines struct {
	ctx    context.Context
	socket *websocket.Conn
	// message is the one being read, or nil between two.
	message io.Reader
	// ended says that a message is over, and its line break is still to be given.
	ended bool
}

func (l *lines) Read(p []byte) (n int, err error) {
	if l.ended {
		n = copy(p, "\n")
		l.ended = n == 0
		return n, nil
	}
	if l.message == nil {
		if _, l.message, err = l.socket.Reader(l.ctx); err != nil {
			return 0, err
		}
	}
	n, err = l.message.Read(p)
	// In JSON a line break is only ever white space, and a tab is too.
	for i, c := range p[:n] {
		if c == '\n' {
			p[i] = '\t'
		}
	}
	if err == io.EOF { //nolint:errorlint // The library wraps the EOF of a lost connection, which is not a message's end.
		l.message, l.ended, err = nil, true, nil
	}
	return n, err
}

// Write sends each line as a message. The transport writes only whole lines.
func (l *lines) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		if err := l.socket.Write(l.ctx, websocket.MessageText, bytes.TrimSuffix(line, []byte("\n"))); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// Close ends the connection at once, which also frees a write to a page that has stopped reading.
func (l *lines) Close() error { return l.socket.CloseNow() }
