package query

import (
	"context"
	"runtime/debug"
	"time"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/outline"
)

const (
	// headStart keeps the cores free for a new process's first answer.
	headStart = 100 * time.Millisecond
	// releaseAfter is how many bytes of files make it worth handing memory back to the system.
	releaseAfter = 16 << 20
)

// indexer is the one goroutine that writes an engine's indexes. It does a
// short step of the first stage that has work, and then looks again.
type indexer struct {
	*Engine
	parser    *outline.Parser
	backlog   [2]*backlog // of words, and of symbols
	shelved   int         // how many filters were last put on shelves
	bytesRead int64       // since memory was last released
}

func newIndexer(e *Engine) *indexer {
	x := &indexer{Engine: e, parser: outline.NewParser(true)}
	x.backlog = [...]*backlog{
		{stage: wordStage, store: e.cache.words, wants: hasWords, analyze: analyzeWords, batchBytes: 4 << 20},
		{stage: symbolStage, store: e.cache.symbols, wants: hasSymbols, analyze: x.analyzeSymbols, batchBytes: 2 << 20},
	}
	return x
}

func (x *indexer) run(ctx context.Context) {
	defer x.parser.Close()
	if x.awaitWork(ctx) != nil {
		return
	}
	x.giveHeadStart(ctx)
	x.restore()
	for x.awaitWork(ctx) == nil {
		if x.step(ctx) {
			x.tidy(ctx)
		}
	}
}

func (x *indexer) awaitWork(ctx context.Context) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.awaitLocked(ctx, func() bool { return x.indexed < x.updates && (!x.options.Lazy || x.waiters > 0) }); err != nil {
		return err
	}
	return ctx.Err()
}

func (x *indexer) giveHeadStart(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, headStart)
	defer cancel()
	x.mu.Lock()
	defer x.mu.Unlock()
	_ = x.awaitLocked(ctx, func() bool { return x.waiters > 0 }) // running out of time is the usual end
}

// step reports whether it has caught up.
func (x *indexer) step(ctx context.Context) bool {
	x.cache.open()
	update, err := x.refreshFilters(ctx)
	if err != nil {
		x.giveUp(ctx, update, err)
		return false
	}
	for _, b := range x.backlog {
		if !x.advance(ctx, b) {
			return false
		}
	}
	x.alter(func() { x.indexed = update })
	return true
}

// giveUp releases the waiters after an internal error. The files stay marked as
// changed, so searches read them, and the next update tries again.
func (x *indexer) giveUp(ctx context.Context, update uint64, err error) {
	if ctx.Err() == nil {
		x.options.Log.Error("building the search filters", zap.Error(err))
		x.cache.problems.set("filters", "the search filters could not be built, so searches are slower; see the log")
		x.alter(func() { x.indexed = update })
	}
}

// tidy sees the stores' own work through and frees memory, unless new work comes first.
func (x *indexer) tidy(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	x.mu.Lock()
	x.interrupt = cancel
	if x.indexed < x.updates {
		cancel()
	}
	x.mu.Unlock()

	for _, b := range x.backlog {
		if index := b.store.index.Load(); index != nil {
			if err := index.Settle(ctx); err != nil && ctx.Err() == nil {
				x.cache.fail(b.store, err)
				x.alter(func() { x.updates++ })
			}
		}
	}
	if x.bytesRead >= releaseAfter && ctx.Err() == nil {
		x.bytesRead = 0
		// Pooled buffers outlive one collection.
		debug.FreeOSMemory()
		debug.FreeOSMemory()
	}
}
