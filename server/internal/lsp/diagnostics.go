package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/server/internal/document"
)

// Diagnostics wait for a pause in the changes, though not for ever, so that keystrokes have the processor.
const (
	pause       = 100 * time.Millisecond
	longestWait = time.Second
)

// diagnosticQueue holds the documents whose diagnostics may be out of date.
type diagnosticQueue struct {
	wake signal

	mu   sync.Mutex
	keys map[string]bool
	// all says that what mentions resolve to may have changed.
	all bool
}

func newDiagnosticQueue() *diagnosticQueue {
	return &diagnosticQueue{wake: newSignal(), keys: map[string]bool{}}
}

func (q *diagnosticQueue) add(key string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.keys[key] = true
	q.wake.raise()
}

func (q *diagnosticQueue) addAll() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.all = true
	q.wake.raise()
}

func (q *diagnosticQueue) take() (keys map[string]bool, all bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	keys, all = q.keys, q.all
	q.keys, q.all = map[string]bool{}, false
	return keys, all
}

// published is what the editor last heard of a document.
type published struct {
	buffer   *buffer
	problems []document.Problem
}

// publishDiagnostics is the only publisher, so an old result can never follow a newer one.
func (s *server) publishDiagnostics() {
	heard := map[string]published{}
	for s.diagnostics.wake.wait(s.life) && s.diagnostics.wake.settle(s.life, pause, longestWait) {
		keys, all := s.diagnostics.take()
		v := s.view()
		if v.workspace == nil {
			return
		}
		if all {
			for key := range v.buffers {
				keys[key] = true
			}
		}
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			s.publish(v, key, heard)
		}
		v.release()
		if all && s.client.hintRefresh && len(v.buffers) > 0 {
			s.refreshHints()
		}
	}
}

// publish sends a document's diagnostics, unless the editor has just these already.
func (s *server) publish(v view, key string, heard map[string]published) {
	last, b := heard[key], v.buffers[key]
	params := &protocol.PublishDiagnosticsParams{Diagnostics: []protocol.Diagnostic{}}
	if b == nil || !v.settings.Diagnostics {
		if delete(heard, key); last.buffer != nil {
			params.URI = last.buffer.uri
			s.notify(s.life, "textDocument/publishDiagnostics", params)
		}
		return
	}
	problems, err := v.problems(b.current, b)
	if err != nil {
		// No diagnostics would say that all is well.
		problems = []document.Problem{{Code: document.Failed, Reason: "could not be checked: " + err.Error()}}
		problems[0].Mention.Text = "This document's mentions"
	}
	// A newer version is queued already.
	if b.current.Err() != nil || b == last.buffer && slices.EqualFunc(problems, last.problems, sameProblem) {
		return
	}
	params.URI, params.Version = b.uri, protocol.NewOptional(b.version)
	for _, problem := range problems {
		params.Diagnostics = append(params.Diagnostics, diagnostic(problem))
	}
	heard[key] = published{b, problems}
	s.notify(s.life, "textDocument/publishDiagnostics", params)
}

func (v view) problems(ctx context.Context, b *buffer) (_ []document.Problem, err error) {
	defer v.recoverTo(&err)
	doc := v.document(b)
	mentions, err := v.mentionsIn(ctx, doc, everything())
	if err != nil {
		return nil, err
	}
	return document.Problems(ctx, v.service, doc, mentions)
}

func sameProblem(a, b document.Problem) bool {
	return a.Mention.At == b.Mention.At && a.Message() == b.Message()
}

func diagnostic(problem document.Problem) protocol.Diagnostic {
	severity := protocol.DiagnosticSeverityWarning
	if problem.Code.Broken() {
		severity = protocol.DiagnosticSeverityError
	}
	return protocol.Diagnostic{
		Range:    toProtocol(problem.Mention.At),
		Severity: severity,
		Code:     protocol.String(problem.Code),
		Source:   protocol.NewOptional("mentionls"),
		Message:  protocol.String(oneLine(problem.Message())),
	}
}

// refreshHints has the editor ask for inlay hints again. Its answer is empty, so none is awaited for long.
func (s *server) refreshHints() {
	ctx, cancel := context.WithTimeout(s.life, pause)
	defer cancel()
	_ = s.conn.Call(ctx, "workspace/inlayHint/refresh", nil)
}
