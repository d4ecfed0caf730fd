package lsp

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/server/internal/document"
)

const (
	// Diagnostics wait for a pause in the changes, though not for ever, so that keystrokes have the processor.
	pause   = 100 * time.Millisecond
	maxWait = time.Second
	// historyTimeout is how long a document's first diagnostics wait for git's history.
	historyTimeout = 300 * time.Millisecond
)

// checking is what the checks of one workspace share.
type checking struct {
	histories document.Histories
	// current remembers the files as they were, so it is dropped when they change.
	current atomic.Pointer[document.Workspace]
}

// newEngine returns a workspace of documents that knows nothing of the files yet.
func (v view) newEngine() *document.Workspace {
	return &document.Workspace{Service: v.service, Roots: v.options.Roots, Dialect: v.settings.Dialect, Histories: &v.checking.histories}
}

func (v view) problems(ctx context.Context, b *buffer, scope document.Scope) (_ []document.Problem, err error) {
	defer v.recoverTo(&err)
	engine := v.checking.current.Load()
	if engine == nil {
		engine = v.newEngine()
		v.checking.current.Store(engine)
	}
	report, err := engine.Check(ctx, v.document(b), scope)
	return report.Problems, err
}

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

// A document is checked in two lanes, so that a source that hangs holds up only its own mentions.
const (
	filesLane = iota
	sourcesLane
	laneCount
)

// lane is one of a document's two checks. At most one run of it is under way.
type lane struct {
	running, again bool
	// problems are those of buffer, the version that was last checked.
	buffer   *buffer
	problems []document.Problem
}

// diagnosed is the state of one document's diagnostics.
type diagnosed struct {
	lanes [laneCount]lane
	// sent is what the editor last heard, and sentFor the version that it was about.
	sent    []document.Problem
	sentFor *buffer
}

// publisher sends diagnostics under one lock, so an old result can never follow a newer one.
type publisher struct {
	*server
	checks sync.WaitGroup

	mu        sync.Mutex
	documents map[string]*diagnosed
}

// publishDiagnostics keeps the diagnostics of the open documents current until the connection ends.
func (s *server) publishDiagnostics() {
	p := &publisher{server: s, documents: map[string]*diagnosed{}}
	defer p.checks.Wait()
	for s.diagnostics.wake.wait(s.life) && s.diagnostics.wake.settle(s.life, pause, maxWait) {
		keys, all := s.diagnostics.take()
		v := s.view()
		if v.workspace == nil {
			return
		}
		if all {
			v.checking.current.Store(nil)
			for key := range v.buffers {
				keys[key] = true
			}
		}
		for key := range keys {
			p.update(key, v.buffers[key] != nil && v.settings.Diagnostics)
		}
		v.release()
		if all && s.client.hintRefresh && len(v.buffers) > 0 {
			s.refreshHints()
		}
	}
}

// update has a document checked again or, if it is to have no diagnostics, clears them.
func (p *publisher) update(key string, wanted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	d := p.documents[key]
	if !wanted {
		if delete(p.documents, key); d != nil && d.sentFor != nil {
			p.notify(p.life, "textDocument/publishDiagnostics", &protocol.PublishDiagnosticsParams{URI: d.sentFor.uri, Diagnostics: []protocol.Diagnostic{}})
		}
		return
	}
	if d == nil {
		d = &diagnosed{}
		p.documents[key] = d
	}
	for which := range d.lanes {
		l := &d.lanes[which]
		if l.again = true; !l.running {
			l.running = true
			p.checks.Go(func() {
				for p.takeTurn(l) {
					p.check(key, d, which)
				}
			})
		}
	}
}

// takeTurn reports whether a lane has been asked to run again, and marks it idle if not.
func (p *publisher) takeTurn(l *lane) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	l.running, l.again = l.again && p.life.Err() == nil, false
	return l.running
}

func (p *publisher) check(key string, d *diagnosed, which int) {
	v := p.view()
	if v.workspace == nil {
		return
	}
	defer v.release()
	b := v.buffers[key]
	if b == nil {
		return
	}
	scope := document.Scope{SkipSources: which == filesLane, OnlySources: which == sourcesLane}
	done := make(chan struct{})
	if which == filesLane {
		var early sync.WaitGroup
		defer early.Wait()
		early.Go(func() { p.checkWithoutHistory(v, key, d, b, done) })
	}
	problems, err := v.problems(b.current, b, scope)
	close(done)
	if err != nil && which == filesLane {
		// No diagnostics would say that all is well.
		problems = []document.Problem{{Reference: document.Reference{Text: "This document's mentions"}, Code: document.Failed, Reason: "could not be checked: " + err.Error()}}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.publish(key, d, which, b, problems)
}

// checkWithoutHistory gives a version its first diagnostics, if the whole check is slow to finish.
func (p *publisher) checkWithoutHistory(v view, key string, d *diagnosed, b *buffer, done <-chan struct{}) {
	select {
	case <-done:
		return
	case <-time.After(historyTimeout):
	}
	problems, err := v.problems(b.current, b, document.Scope{SkipSources: true, SkipHistory: true})
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil && d.lanes[filesLane].buffer != b {
		p.publish(key, d, filesLane, b, problems)
	}
}

// publish stores a lane's result, and sends the document's diagnostics unless the editor has just these. The caller holds the lock.
func (p *publisher) publish(key string, d *diagnosed, which int, b *buffer, problems []document.Problem) {
	// A newer version is queued already, or the document wants no diagnostics now.
	if b.current.Err() != nil || p.documents[key] != d {
		return
	}
	d.lanes[which].buffer, d.lanes[which].problems = b, problems
	if d.lanes[filesLane].buffer != b {
		return
	}
	var all []document.Problem
	for _, l := range d.lanes {
		if l.buffer == b {
			all = append(all, l.problems...)
		}
	}
	slices.SortStableFunc(all, func(a, b document.Problem) int { return a.Reference.At.Start.Compare(b.Reference.At.Start) })
	if b == d.sentFor && slices.EqualFunc(all, d.sent, sameProblem) {
		return
	}
	d.sent, d.sentFor = all, b
	params := &protocol.PublishDiagnosticsParams{URI: b.uri, Version: protocol.NewOptional(b.version), Diagnostics: []protocol.Diagnostic{}}
	for _, problem := range all {
		params.Diagnostics = append(params.Diagnostics, diagnostic(problem))
	}
	p.notify(p.life, "textDocument/publishDiagnostics", params)
}

func sameProblem(a, b document.Problem) bool {
	return a.Reference.At == b.Reference.At && a.Message() == b.Message()
}

func diagnostic(problem document.Problem) protocol.Diagnostic {
	severity := protocol.DiagnosticSeverityWarning
	if problem.Code.Broken() {
		severity = protocol.DiagnosticSeverityError
	}
	return protocol.Diagnostic{
		Range:    toProtocol(problem.Reference.At),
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
