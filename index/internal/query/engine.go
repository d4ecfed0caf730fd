package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/cores"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/internal/disk"
)

var errClosed = errors.New("the search engine is closed")

// Options configure an [Engine].
type Options struct {
	Disk *disk.Disk
	// Parser serves searches. The caller owns it; indexing has one of its own.
	Parser *outline.Parser
	// CacheDir is private to this root. If it is empty nothing is indexed, and
	// every search reads the files.
	CacheDir string
	// Lazy suits a process that answers once: nothing is indexed unless somebody waits for it.
	Lazy bool
	Log  *zap.Logger
	// OnChange is called, with no lock held, when the status has changed. It must be quick.
	OnChange func()
}

// Engine searches one workspace. It is safe for concurrent use.
type Engine struct {
	options Options
	workers int
	cache   *cache
	restore func() // loads the stored filters, once
	borrow  func() // opens the stored content index, once
	stop    context.CancelFunc
	stopped chan struct{}
	close   func() error

	mu sync.Mutex
	// The fields below are guarded by mu. Updates are numbered from 1.
	files     Files
	table     *table
	dirty     map[string]uint64 // the paths that table may be wrong about, each with its latest update
	rescan    uint64            // the latest update that asked for a rescan, until that is done
	updates   uint64
	indexed   uint64 // the latest update that every stage has dealt with
	waiters   int
	closed    bool
	stages    [stageCount]stageProgress
	changed   chan struct{}      // closed and replaced whenever the above change
	interrupt context.CancelFunc // ends the indexer's upkeep when there is new work
}

// Open returns an engine that knows no files yet.
func Open(options Options) *Engine {
	if options.Log == nil {
		options.Log = zap.NewNop()
	}
	if options.OnChange == nil {
		options.OnChange = func() {}
	}
	ctx, stop := context.WithCancel(context.Background())
	e := &Engine{
		options: options, workers: cores.Count(),
		cache: newCache(options.CacheDir, options.Log), stop: stop, stopped: make(chan struct{}),
		files: slices.Values([]string(nil)), table: newTable(nil), dirty: map[string]uint64{},
		changed: make(chan struct{}), interrupt: func() {},
	}
	e.restore = sync.OnceFunc(func() { e.restoreFilters(ctx) })
	e.borrow = sync.OnceFunc(e.cache.openStored)
	e.close = sync.OnceValue(e.shutDown)
	go func() {
		defer close(e.stopped)
		if e.indexes() {
			newIndexer(e).run(ctx)
		}
	}()
	return e
}

func (e *Engine) indexes() bool { return e.options.CacheDir != "" }

// Update gives the engine the whole new set of files, and never blocks. The
// paths in changed were created, written or removed, and are read again
// whatever their stamps. With rescan every file's stamp is compared too, and
// the files that have left the set are dropped.
func (e *Engine) Update(files Files, changed []string, rescan bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.files = files
	if e.updates > 0 && len(changed) == 0 && !rescan {
		return
	}
	e.updates++
	if rescan || e.updates == 1 {
		e.rescan = e.updates
	}
	if e.indexes() {
		for _, path := range changed {
			e.dirty[path] = e.updates
		}
	}
	e.interrupt()
	e.announceLocked()
}

func (e *Engine) announceLocked() {
	close(e.changed)
	e.changed = make(chan struct{})
}

// awaitLocked releases mu while it waits for the condition.
func (e *Engine) awaitLocked(ctx context.Context, condition func() bool) error {
	for !condition() {
		if e.closed {
			return errClosed
		}
		changed := e.changed
		e.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		e.mu.Lock()
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// Wait returns when everything given to Update is indexed, or cannot be.
func (e *Engine) Wait(ctx context.Context) error {
	if !e.indexes() {
		return nil
	}
	e.askAgain()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.waiters++
	defer func() { e.waiters-- }()
	e.announceLocked()
	target := e.updates
	return e.awaitLocked(ctx, func() bool { return e.indexed >= target })
}

// askAgain sends the indexer round once more if a part of the cache is worth another try.
func (e *Engine) askAgain() {
	if !e.cache.requestRetry() {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.updates > 0 {
		e.updates++
		e.interrupt()
		e.announceLocked()
	}
}

// Search returns the first page of the answer to a query.
func (e *Engine) Search(ctx context.Context, q Query) (Result, error) {
	q.Limit = max(q.Limit, 1)
	var search func(context.Context, Query) (*listing, error)
	switch q.Mode {
	case "find":
		search = e.find
	case "def":
		search = e.def
	case "refs":
		search = e.refs
	case "ast":
		search = e.ast
	case "sym":
		search = e.sym
	case "q":
		search = e.ask
	default:
		return Result{}, fmt.Errorf("there is no search mode %q", q.Mode)
	}
	found, err := search(ctx, q)
	if err != nil {
		return Result{}, err
	}
	return found.page(ctx, 0, q.Limit)
}

// prepareRanked readies the content index for a search that rests on it. Without
// waiting, a lazy engine uses the one that an earlier process left.
func (e *Engine) prepareRanked(ctx context.Context, wait bool) error {
	if wait {
		return e.Wait(ctx)
	}
	if e.askAgain(); e.options.Lazy && e.indexes() {
		e.borrow()
	}
	return nil
}

// Close stops the indexing, and keeps its progress.
func (e *Engine) Close() error { return e.close() }

func (e *Engine) shutDown() error {
	e.mu.Lock()
	e.closed = true
	e.announceLocked()
	e.mu.Unlock()
	e.stop()
	<-e.stopped
	return e.cache.close()
}
