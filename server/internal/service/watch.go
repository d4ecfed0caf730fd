package service

import (
	"context"
	"errors"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// notifyInterval is the least time between two notifications about one root. Changes in between are merged.
const notifyInterval = 30 * time.Millisecond

// watched names a root as the client spells it, or one of its scopes.
type watched struct{ root, scope string }

// EndBackground stops the watches. Call it before the roots are released, which a watch would report as a change.
func (s *Service) EndBackground() { s.background.Close() }

// Watch implements [capabilities.Service].
func (s *Service) Watch(ctx context.Context, p capabilities.WatchParams, onChange func(capabilities.FileChanges)) (capabilities.WatchResult, error) {
	v, err := s.currentView(ctx, p.Common)
	if err != nil {
		return capabilities.WatchResult{}, err
	}
	s.listener.Set(onChange)
	start := func(what watched, root *view.Root) {
		if _, followed := s.followed.LoadOrStore(what, true); !followed {
			s.background.Go(func(ctx context.Context) { s.follow(ctx, what, root.Snapshot.Snapshot) })
		}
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
func (s *Service) follow(ctx context.Context, what watched, last *index.Snapshot) {
	defer s.followed.Delete(what)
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
			s.listener.Tell(told)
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
