package daemon

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
)

// A generation that the relay passes on is epoch<<epochShift plus the daemon's own, so that it
// never repeats after a restart. The sum stays below 2^53, which JSON holds exactly.
const epochShift = 40

// listener hears a connection's notifications.
type listener func(method string, params []byte)

// relay carries changes from a connection's reader, which must not wait, to a
// callback that may be slow. It keeps only the latest change of each root.
type relay struct {
	onChange func(capabilities.IndexChange)
	wake     chan struct{}

	mu      sync.Mutex
	pending map[string]capabilities.IndexChange // by root
	// reported holds the roots that the current daemon has reported on.
	reported map[string]bool
	// epoch counts daemons, each of which numbers its generations from the start.
	epoch uint64
}

func newRelay(onChange func(capabilities.IndexChange)) *relay {
	return &relay{onChange: onChange, wake: make(chan struct{}, 1), pending: map[string]capabilities.IndexChange{}}
}

// listener returns the listener for the next daemon.
func (r *relay) listener() listener {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reported != nil {
		r.epoch++
	}
	r.reported = map[string]bool{}
	return func(method string, params []byte) {
		var change capabilities.IndexChange
		if method != capabilities.DidChangeIndex || json.Unmarshal(params, &change) != nil {
			return
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.queue(change)
	}
}

// announce queues the state of each root on which the current daemon has not yet reported.
func (r *relay) announce(roots []capabilities.RootStatus) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, root := range roots {
		if !r.reported[root.Root] {
			r.queue(capabilities.IndexChange{Root: root.Root, Paths: root.Paths, Content: root.Content})
		}
	}
}

// queue is called with mu held.
func (r *relay) queue(change capabilities.IndexChange) {
	change.Generation += r.epoch << epochShift
	r.pending[change.Root], r.reported[change.Root] = change, true
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// deliver calls the callback until ctx ends.
func (r *relay) deliver(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.wake:
		}
		r.mu.Lock()
		batch := r.pending
		r.pending = map[string]capabilities.IndexChange{}
		r.mu.Unlock()
		for _, change := range batch {
			r.onChange(change)
		}
	}
}
