package query

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/internal/cores"
)

// maxWaiting is how many searches may wait for a turn. More are refused, since each holds a little memory.
const maxWaiting = 4096

// Searches take turns, in all the workspaces of a process. Each one uses every core and
// megabytes of memory, so a few at once keep the machine busy and more would only fill it.
var (
	turns   = semaphore.NewWeighted(int64(max(4, cores.Count())))
	waiting atomic.Int32
)

// turn is one search's place among those that run.
type turn struct{ held bool }

func (t *turn) take(ctx context.Context) error {
	defer waiting.Add(-1)
	if waiting.Add(1) > maxWaiting {
		return capabilities.Errorf(capabilities.SourceFailed, "%d searches are waiting already; try again when some have been answered", maxWaiting)
	}
	err := turns.Acquire(ctx, 1)
	t.held = err == nil
	return err
}

func (t *turn) leave() {
	if t.held {
		t.held = false
		turns.Release(1)
	}
}

// prepare readies the content index for a ranked mode. A search that waits for the index lets others run meanwhile.
func (e *Searcher) prepare(ctx context.Context, q Query) error {
	if !q.waits() || e.index.Fresh(indexer.Vectors) {
		return e.index.Prepare(ctx, q.waits())
	}
	q.turn.leave()
	if err := e.index.Prepare(ctx, true); err != nil {
		return err
	}
	return q.turn.take(ctx)
}
