// Package lsp serves editors. It holds their open documents, turns standard
// LSP requests into calls of a Service, and passes the mention methods through.
// It never ranks, resolves or reads by itself.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/transport"
)

// ErrNoShutdown is the end of a connection whose client sent exit without
// shutdown. LSP asks for exit status 1 then.
var ErrNoShutdown = errors.New("the editor sent exit before shutdown")

// Config is what a connection needs from its process.
type Config struct {
	Open session.Opener
	// Defaults come from flags, and the editor's options override them. Roots may be empty.
	Defaults session.Options
	// EditorPID is the process that the server must not outlive. It may be 0.
	EditorPID int
	Version   string
	Log       *zap.Logger
}

// phase is how far a connection has come.
type phase int

const (
	uninitialized phase = iota
	running
	shutDown
)

// server is one connection. Notifications, and each request until it is
// released, run one at a time.
type server struct {
	config Config
	conn   *transport.Server
	// life ends with the connection, and background holds all that runs until then.
	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup

	phase    phase
	exitedAt *phase
	started  sync.Once

	// turn is held by each notification, and by background work that changes the configuration.
	turn    sync.Mutex
	folders []string // the editor's, and any that a prompt buffer needed
	initial settings
	opened  int // counts buffers, to number them

	// These are set by initialize and never change.
	client  clientFeatures
	workDir string

	index       *indexStates
	diagnostics *diagnosticQueue
	notices     *notices
	shared      session.Shared
	// staleSettings is raised when the editor says that its settings changed, without sending them.
	staleSettings signal

	mu        sync.Mutex
	openFiles []string // as the editor's plugin last listed them
	workspace *workspace
	settings  settings
	buffers   map[string]*buffer // by bufferKey
}

// Serve talks LSP until the client exits, in ends or ctx ends.
func Serve(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	if config.Log == nil {
		config.Log = zap.NewNop()
	}
	life, end := context.WithCancel(ctx)
	s := &server{
		config: config, life: life, end: end, buffers: map[string]*buffer{},
		conn:  transport.NewServer(in, out, transport.Options{Framing: transport.Headers, Log: config.Log}),
		index: newIndexStates(), diagnostics: newDiagnosticQueue(), staleSettings: newSignal(),
	}
	s.notices = &notices{warn: s.warn, shown: map[string]string{}}
	s.exitWithEditor(config.EditorPID)
	err := s.conn.Serve(life, s.handle)
	end()
	s.turn.Lock()
	s.replaceWorkspace(nil)
	s.turn.Unlock()
	s.background.Wait()
	if err == nil && s.exitedAt != nil && *s.exitedAt != shutDown {
		return ErrNoShutdown
	}
	return err
}

func (s *server) handle(ctx context.Context, request *transport.Request) (any, error) {
	switch {
	case request.Method == "exit":
		s.exit()
		return nil, nil
	case s.phase == uninitialized && request.Method == "initialize":
		return encoded(s.initialize(ctx, request.Params))
	case s.phase == uninitialized:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down; send exit")
	}
	if _, ok := capabilities.LookupMethod(request.Method); ok {
		return s.serveMention(ctx, request)
	}
	if request.IsCall {
		return s.serveCall(ctx, request)
	}
	return nil, s.serveNotification(ctx, request)
}

// exit lets the requests in flight be answered, but waits for none that is slow.
func (s *server) exit() {
	const grace = 2 * time.Second
	s.exitedAt = new(s.phase)
	s.conn.Finish()
	s.background.Go(func() {
		select {
		case <-s.life.Done():
		case <-time.After(grace):
			s.end()
		}
	})
}

func (s *server) serveCall(ctx context.Context, request *transport.Request) (any, error) {
	switch request.Method {
	case "initialize":
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize may be sent only once")
	case "shutdown":
		s.phase = shutDown
		return nil, nil
	case "textDocument/completion":
		return answer(ctx, s, request, view.completion)
	case "completionItem/resolve":
		return answer(ctx, s, request, view.resolveItem)
	case "textDocument/hover":
		return answer(ctx, s, request, view.hover)
	case "textDocument/definition":
		return answer(ctx, s, request, view.definition)
	case "textDocument/documentLink":
		return answer(ctx, s, request, view.links)
	case "textDocument/references":
		return answer(ctx, s, request, view.references)
	case "textDocument/codeAction":
		return answer(ctx, s, request, view.codeActions)
	case "textDocument/inlayHint":
		return answer(ctx, s, request, view.inlayHints)
	case "workspace/willRenameFiles":
		return answer(ctx, s, request, view.willRename)
	case "workspace/symbol":
		return answer(ctx, s, request, view.symbols)
	case "mentionls/origin":
		return answer(ctx, s, request, view.origin)
	case "workspace/executeCommand":
		return answerInTurn(ctx, s.view(), request.Params, view.executeCommand)
	}
	return nil, transport.UnknownMethod(request.Method)
}

// serveNotification ignores what it does not know, as LSP allows.
func (s *server) serveNotification(ctx context.Context, request *transport.Request) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	switch request.Method {
	case "initialized":
		s.startBackground()
	case "textDocument/didOpen":
		return apply(ctx, request, s.didOpen)
	case "textDocument/didChange":
		return apply(ctx, request, s.didChange)
	case "textDocument/didClose":
		return apply(ctx, request, s.didClose)
	case "workspace/didChangeWorkspaceFolders":
		return s.showFailure(ctx, apply(ctx, request, s.didChangeFolders))
	case "workspace/didChangeConfiguration":
		return s.showFailure(ctx, apply(ctx, request, s.didChangeConfiguration))
	case "mentionls/didChangeOpenFiles":
		return apply(ctx, request, s.didChangeOpenFiles)
	}
	return nil
}

// startBackground starts what speaks to the client unasked, which LSP forbids before initialize is answered.
func (s *server) startBackground() {
	s.started.Do(func() {
		s.background.Go(s.publishDiagnostics)
		s.background.Go(s.showConfigProblems)
		if s.client.configuration {
			s.background.Go(s.pullSettings)
		}
		if s.client.indexChanges {
			s.background.Go(s.announceIndexChanges)
		}
		if s.client.progress {
			s.background.Go(s.reportProgress)
		}
	})
}

// answer runs a feature on the state that its request found, while later messages go on.
func answer[P, R any](ctx context.Context, s *server, request *transport.Request, feature func(view, context.Context, *P) (R, error)) (any, error) {
	v := s.view()
	request.Release()
	return answerInTurn(ctx, v, request.Params, feature)
}

// answerInTurn runs a feature, and releases the view.
func answerInTurn[P, R any](ctx context.Context, v view, raw []byte, feature func(view, context.Context, *P) (R, error)) (any, error) {
	defer v.release()
	var params P
	if err := protocol.Unmarshal(raw, &params); err != nil {
		return nil, invalidParams(err)
	}
	return encoded(feature(v, ctx, &params))
}

// apply decodes a notification with encoding/json, which takes half a
// surrogate pair for one character: refusing it would lose an edit for good.
func apply[P any](ctx context.Context, request *transport.Request, handle func(context.Context, P) error) error {
	var params P
	if err := json.Unmarshal(request.Params, &params); err != nil {
		return invalidParams(err)
	}
	return handle(ctx, params)
}

func invalidParams(err error) error {
	return capabilities.Errorf(capabilities.InvalidParams, "params are missing or malformed: %v", err)
}

// encoded gives a value of the protocol package its JSON, which only that package can write.
func encoded[T any](value T, err error) (json.RawMessage, error) {
	if err != nil {
		return nil, err
	}
	raw, err := protocol.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("encoding %T: %w", value, err)
	}
	return raw, nil
}

// notify sends a notification. A connection that fails ends by itself, so the error is only logged.
func (s *server) notify(ctx context.Context, method string, params any) {
	raw, err := encoded(params, nil)
	if err == nil {
		err = s.conn.Notify(ctx, method, raw)
	}
	if err != nil {
		s.config.Log.Debug("a notification was not sent", zap.String("method", method), zap.Error(err))
	}
}

// showFailure tells the user of an error that no reply can carry, and returns it.
func (s *server) showFailure(ctx context.Context, err error) error {
	if err != nil {
		s.warn(ctx, err.Error())
	}
	return err
}

func (s *server) warn(ctx context.Context, message string) {
	s.notify(ctx, "window/showMessage", &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: "mentionls: " + message})
}
