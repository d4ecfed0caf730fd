package lsp

import (
	"slices"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
)

// indexStates holds the latest state of each root, so that a slow editor holds up no session.
type indexStates struct {
	announce, progress, config signal

	mu     sync.Mutex
	roots  []string
	states map[string]capabilities.IndexChange
}

func newIndexStates() *indexStates {
	return &indexStates{announce: newSignal(), progress: newSignal(), config: newSignal(), states: map[string]capabilities.IndexChange{}}
}

// track sets the roots whose states count.
func (x *indexStates) track(roots []string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for root := range x.states {
		if !slices.Contains(roots, root) {
			delete(x.states, root)
		}
	}
	x.roots = roots
	x.progress.raise()
}

// store keeps a state, and reports whether files may have changed.
func (x *indexStates) store(state capabilities.IndexChange) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	old, known := x.states[state.Root]
	x.states[state.Root] = state
	x.announce.raise()
	x.progress.raise()
	// Symbols of other files resolve through the content index.
	return !known || old.Generation != state.Generation || old.Paths.State != state.Paths.State || old.Content.State != state.Content.State
}

func (x *indexStates) all() []capabilities.IndexChange {
	x.mu.Lock()
	defer x.mu.Unlock()
	var states []capabilities.IndexChange
	for _, root := range x.roots {
		if state, ok := x.states[root]; ok {
			states = append(states, state)
		}
	}
	return states
}

// indexChanged is the session's OnChange.
func (s *server) indexChanged(change capabilities.IndexChange) {
	if s.index.store(change) {
		s.diagnostics.addAll()
		s.index.config.raise()
	}
}

func (s *server) announceIndexChanges() {
	var heard []capabilities.IndexChange
	for s.index.announce.wait(s.life) {
		states := s.index.all()
		for _, state := range states {
			if !slices.Contains(heard, state) && s.conn.Notify(s.life, capabilities.DidChangeIndex, state) != nil {
				return
			}
		}
		heard = states
	}
}

// showConfigProblems shows each fault in a config file once, when it appears.
func (s *server) showConfigProblems() {
	var shown []string
	for s.index.config.wait(s.life) {
		v := s.view()
		if v.workspace == nil {
			return
		}
		problems := session.ConfigProblems(s.life, v.service)
		v.release()
		for _, problem := range problems {
			if !slices.Contains(shown, problem) {
				s.warn(s.life, problem)
			}
		}
		shown = problems
	}
}
