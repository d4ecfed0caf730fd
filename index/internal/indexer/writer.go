package indexer

import (
	"context"
	"runtime/debug"
	"time"

	"go.uber.org/zap"
)

const (
	// startDelay keeps the cores free for a new process's first answer.
	startDelay = 100 * time.Millisecond
	// releaseAfter is how many bytes of files make it worth handing memory back to the system.
	releaseAfter = 16 << 20
)

// writer is the one goroutine that writes the indexes. It does a short step of
// the first stage that has work, and then looks again, so an edit never waits
// behind a long backlog.
type writer struct {
	*Indexer
	backlogs  []*backlog // one for each stage that has a store
	packed    int        // how many filters there were when they were last packed
	bytesRead int64      // since memory was last released
}

func newWriter(x *Indexer) *writer {
	w := &writer{Indexer: x}
	for id := Filters + 1; id < stageCount; id++ {
		w.backlogs = append(w.backlogs, &backlog{stage: x.stages[id], id: id})
	}
	return w
}

func (w *writer) run(ctx context.Context) {
	if w.awaitWork(ctx) != nil {
		return
	}
	w.delayStart(ctx)
	w.loadFilters()
	for w.awaitWork(ctx) == nil {
		if w.step(ctx) {
			w.tidy(ctx)
		}
	}
}

func (w *writer) awaitWork(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.awaitLocked(ctx, func() bool { return w.indexed < w.updates && (!w.options.Lazy || w.waiters > 0) }); err != nil {
		return err
	}
	return ctx.Err()
}

// delayStart waits for startDelay, or until somebody waits for the indexes.
func (w *writer) delayStart(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, startDelay)
	defer cancel()
	w.mu.Lock()
	defer w.mu.Unlock()
	_ = w.awaitLocked(ctx, func() bool { return w.waiters > 0 }) // Running out of time is the usual end.
}

// step does a little work, and reports whether every stage has caught up.
func (w *writer) step(ctx context.Context) bool {
	// An update may ask for a store to be opened anew, so only those that came before the cache was opened count as dealt with.
	w.mu.Lock()
	update := w.updates
	w.mu.Unlock()
	w.cache.open()
	if err := w.refreshFilters(ctx); err != nil {
		w.giveUp(ctx, update, err)
		return false
	}
	// Removals come first, so that no store keeps a removed file while another builds.
	for _, b := range w.backlogs {
		if !w.dropRemoved(ctx, b) {
			return false
		}
	}
	for _, b := range w.backlogs {
		if !w.advance(ctx, b) {
			return false
		}
	}
	w.alter(func() { w.indexed = update })
	return true
}

// giveUp releases the waiters after an internal error. The files stay marked as
// changed, so searches read them, and the next update tries again.
func (w *writer) giveUp(ctx context.Context, update uint64, err error) {
	if ctx.Err() == nil {
		w.options.Log.Error("building the search filters", zap.Error(err))
		w.cache.problems.set("filters", "the search filters could not be built, so searches are slower; see the log")
		w.alter(func() { w.indexed = update })
	}
}

// tidy lets the stores finish their own work and frees memory, unless new work comes first.
func (w *writer) tidy(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w.mu.Lock()
	w.interrupt = cancel
	if w.indexed < w.updates {
		cancel()
	}
	w.mu.Unlock()

	for _, b := range w.backlogs {
		if s := b.store(); s != nil {
			if err := s.Settle(ctx); err != nil && ctx.Err() == nil {
				w.cache.fail(b.stage, err)
				w.alter(func() { w.updates++ })
			}
		}
	}
	if ctx.Err() == nil {
		w.alter(func() { w.tidied = w.indexed })
	}
	if w.bytesRead >= releaseAfter && ctx.Err() == nil {
		w.bytesRead = 0
		// Pooled buffers outlive one collection, so this runs twice.
		debug.FreeOSMemory()
		debug.FreeOSMemory()
	}
}
