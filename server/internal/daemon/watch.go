package daemon

import (
	"context"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/transport"
)

// listener returns what hears the notifications of the next daemon.
func (r *remote) listener() listener {
	hearIndex := r.changes.listener()
	return func(method string, params []byte) {
		hearIndex(method, params)
		r.files.Hear(method, params)
	}
}

// Watch sends mention/watch, and remembers it, so that it outlives the daemon.
func (r *remote) Watch(ctx context.Context, params capabilities.WatchParams, onChange func(capabilities.FileChanges)) (capabilities.WatchResult, error) {
	result, err := r.Service.Watch(ctx, params, onChange)
	if err == nil {
		err = r.lock.Acquire(ctx, 1)
	}
	if err != nil {
		return result, err
	}
	defer r.lock.Release(1)
	if r.lifetime.Err() != nil {
		return result, errClosed
	}
	params.Wait = nil
	if !slices.Contains(r.watches, params) {
		r.watches = append(r.watches, params)
	}
	r.adopt(r.peer)
	return result, nil
}

// watchAgain asks a new daemon for what the last one watched. Changes were missed in between, so it reports an overflow.
func (r *remote) watchAgain(ctx context.Context, peer *transport.Client) {
	// The peer's notifications already go to r.files, whose callback must stay. So Watch gets a listener that is thrown away.
	direct := transport.Remote(peer, &session.FileListener{})
	for _, params := range r.watches {
		if _, err := direct.Watch(ctx, params, nil); err != nil {
			continue // The worktree is gone, or this daemon died too.
		}
		common := capabilities.Common{Root: params.Root, Wait: new(false)}
		status, _ := direct.Status(ctx, capabilities.StatusParams{Common: common})
		for i, root := range status.Roots {
			missed := capabilities.FileChanges{Root: root.Root, Changes: []capabilities.FileChange{}, Overflow: true}
			r.files.Tell(missed)
			if i == 0 && params.Scope != "" {
				missed.Scope = params.Scope
				r.files.Tell(missed)
			}
		}
	}
}
