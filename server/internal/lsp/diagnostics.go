package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

const (
	// Diagnostics wait for a pause in the changes, though not for ever, so that keystrokes have the processor.
	pause   = 100 * time.Millisecond
	maxWait = time.Second
)

// check judges a document as it is in the editor, or only a region of it. If wait is set, git's history is waited for.
func (v view) check(ctx context.Context, b *buffer, doc text.Document, within *capabilities.Region, wait bool) (_ capabilities.CheckResult, err error) {
	defer v.recoverTo(&err)
	doc.Wait = wait
	result, err := v.service.Check(ctx, capabilities.CheckParams{Common: doc.Common(), Text: new(doc.String()), From: doc.From, Within: within})
	if err != nil || b.agent == "" {
		return result, err
	}
	part := everything()
	if within != nil {
		part = text.RangeAt(*within)
	}
	result.Problems, err = v.withArrivals(ctx, b, doc, part, result.Problems)
	return result, err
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
	problems []capabilities.Problem
}

// diagnosed is the state of one document's diagnostics.
type diagnosed struct {
	lanes [laneCount]lane
	// sent is what the editor last heard, and sentFor the version that it was about.
	sent    []capabilities.Problem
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
		delete(p.documents, key)
		if d != nil && d.sentFor != nil {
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
		l.again = true
		if !l.running {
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
	doc := v.document(b)
	ofFiles := doc.WithoutSources()
	if which == sourcesLane {
		p.publish(key, d, which, b, v.problemsOfSources(b.current, b, doc, ofFiles), false)
		return
	}
	result, err := v.check(b.current, b, ofFiles, nil, false)
	if err == nil && result.Partial {
		p.publish(key, d, which, b, result.Problems, true)
		result, err = v.check(b.current, b, ofFiles, nil, true)
	}
	if err != nil {
		// No diagnostics would say that all is well.
		message := "This document's mentions could not be checked: " + err.Error()
		result.Problems = []capabilities.Problem{{Region: text.Range{}.Region(), Code: capabilities.FindingFailed, Message: message}}
	}
	p.publish(key, d, which, b, result.Problems, false)
}

// problemsOfSources returns the problems of the mentions of sources other than files. ofFiles is the document with those masked.
func (v view) problemsOfSources(ctx context.Context, b *buffer, doc, ofFiles text.Document) []capabilities.Problem {
	if ofFiles.Text == doc.Text {
		return nil
	}
	result, _ := v.check(ctx, b, doc, nil, false) // The other lane reports a failure.
	return slices.DeleteFunc(result.Problems, func(problem capabilities.Problem) bool {
		return strings.HasPrefix(ofFiles.String()[doc.Offset(text.RangeAt(problem.Region).Start):], problem.Mention)
	})
}

// publish stores a lane's result, and sends the document's diagnostics unless the editor has just these.
// A partial result serves only as a version's first.
func (p *publisher) publish(key string, d *diagnosed, which int, b *buffer, problems []capabilities.Problem, partial bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// A newer version is queued already, or the document wants no diagnostics now.
	if b.current.Err() != nil || p.documents[key] != d || partial && d.lanes[which].buffer == b {
		return
	}
	d.lanes[which].buffer, d.lanes[which].problems = b, problems
	if d.lanes[filesLane].buffer != b {
		return
	}
	var all []capabilities.Problem
	for _, l := range d.lanes {
		if l.buffer == b {
			all = append(all, l.problems...)
		}
	}
	slices.SortStableFunc(all, func(a, b capabilities.Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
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

func sameProblem(a, b capabilities.Problem) bool {
	return a.Region == b.Region && a.Message == b.Message
}

func diagnostic(problem capabilities.Problem) protocol.Diagnostic {
	severity := protocol.DiagnosticSeverityWarning
	if problem.Broken {
		severity = protocol.DiagnosticSeverityError
	}
	return protocol.Diagnostic{
		Range:    toProtocol(text.RangeAt(problem.Region)),
		Severity: severity,
		Code:     protocol.String(problem.Code),
		Source:   protocol.NewOptional("mentionls"),
		Message:  protocol.String(text.OneLine(problem.Message)),
	}
}

// refreshHints has the editor ask for inlay hints again. Its answer is empty, so none is awaited for long.
func (s *server) refreshHints() {
	ctx, cancel := context.WithTimeout(s.life, pause)
	defer cancel()
	_ = s.conn.Call(ctx, "workspace/inlayHint/refresh", nil, nil)
}
