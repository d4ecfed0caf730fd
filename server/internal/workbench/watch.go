package workbench

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/transport"
)

// notifyInterval is the least time between two notifications about one root. Changes in between are merged.
const notifyInterval = 30 * time.Millisecond

// watched names a root as the client spells it, or one of its scopes.
type watched struct{ root, scope string }

// watches are the roots that one connection follows, each in a goroutine of its own.
type watches struct {
	listener transport.FileListener
	life     context.Context
	end      context.CancelFunc
	work     sync.WaitGroup

	mu      sync.Mutex
	started map[watched]bool
}

func newWatches() *watches {
	life, end := context.WithCancel(context.Background())
	return &watches{life: life, end: end, started: map[watched]bool{}}
}

// start runs follow, unless the same thing is already followed or the connection has ended.
func (w *watches) start(what watched, follow func(context.Context)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.started[what] || w.life.Err() != nil {
		return
	}
	w.started[what] = true
	w.work.Go(func() {
		follow(w.life)
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.started, what)
	})
}

func (w *watches) close() {
	w.mu.Lock()
	w.end()
	w.mu.Unlock()
	w.work.Wait()
}

// Watch implements [capabilities.Workbench].
func (s *Session) Watch(ctx context.Context, p capabilities.WatchParams, onChange func(capabilities.FileChanges)) (capabilities.WatchResult, error) {
	v, err := s.currentView(ctx, p.Common)
	if err != nil {
		return capabilities.WatchResult{}, err
	}
	s.watches.listener.Set(onChange)
	start := func(what watched, root *view.Root) {
		s.watches.start(what, func(ctx context.Context) { s.follow(ctx, what, root.Snapshot.Snapshot) })
	}
	for _, root := range v.Roots {
		if root == v.Current() && v.Base != nil {
			start(watched{v.Base.Shown, p.Scope}, root)
			root = v.Base
		}
		start(watched{root: root.Shown}, root)
	}
	return capabilities.WatchResult{}, nil
}

// follow reports every change after a snapshot, until ctx ends or the scope is gone.
func (s *Session) follow(ctx context.Context, what watched, last *index.Snapshot) {
	for last != nil {
		next, changes, err := last.Next(ctx)
		if errors.Is(err, index.ErrClosed) {
			// The root's rules changed, so another workspace has taken its place.
			changes.Overflow = true
			if v, err := s.currentView(ctx, capabilities.Common{Root: what.root, Scope: what.scope, StrictScope: true}); err == nil {
				next = v.Current().Snapshot.Snapshot
			}
		}
		if ctx.Err() != nil {
			return
		}
		if told := notification(what, changes); len(told.Changes) > 0 || told.Overflow || told.Git {
			s.watches.listener.Tell(told)
		}
		last = next
		select {
		case <-time.After(notifyInterval):
		case <-ctx.Done():
		}
	}
}

func notification(what watched, changes index.Changes) capabilities.FileChanges {
	told := capabilities.FileChanges{Root: what.root, Scope: what.scope, Changes: []capabilities.FileChange{}, Overflow: changes.Overflow, Git: changes.Git}
	add := func(event capabilities.FileEvent, paths []string) {
		for _, path := range paths {
			told.Changes = append(told.Changes, capabilities.FileChange{Path: path, Type: event})
		}
	}
	add(capabilities.FileDeleted, changes.Deleted)
	add(capabilities.FileCreated, changes.Created)
	add(capabilities.FileChanged, changes.Changed)
	return told
}
