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
	// epoch counts daemons, each of which numbers its generations from the start.
	epoch uint64
}

func newRelay(onChange func(capabilities.IndexChange)) *relay {
	return &relay{onChange: onChange, wake: make(chan struct{}, 1), pending: map[string]capabilities.IndexChange{}}
}

// listener returns the listener for the next daemon, which starts by telling of each root.
func (r *relay) listener() listener {
	r.mu.Lock()
	defer r.mu.Unlock()
	epoch := r.epoch
	r.epoch++
	return func(method string, params []byte) {
		var change capabilities.IndexChange
		if method != capabilities.DidChangeIndex || json.Unmarshal(params, &change) != nil {
			return
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		change.Generation += epoch << epochShift
		r.pending[change.Root] = change
		select {
		case r.wake <- struct{}{}:
		default:
		}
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
