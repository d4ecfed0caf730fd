// Package indexer keeps the indexes of what a workspace's files hold up to
// date, and stores them between runs. Package query only reads them.
//
// The owner of the path table reports changes with [Indexer.Update]. One
// goroutine, the writer, then takes each changed file through the list of
// stages in stages.go. The first stage reads the file and gives it a [File] in
// the [Table]. Each later stage has a store on disk, and a backlog of the files
// whose checksum differs from the one that it holds.
//
// Nothing here fails a search. A store that is damaged is rebuilt, and one that
// cannot be opened is left out and reported in [Status].
package indexer

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/model"
)

// ErrClosed is what a caller gets who was waiting when the indexer was closed, which happens with its workspace.
var ErrClosed = errors.New("the workspace was closed")

// Paths lists the files of one immutable snapshot. It can be ranged over many
// times, from several goroutines. It names only regular files that are neither
// restricted nor behind a symlink.
type Paths = iter.Seq[string]

// Options configure an [Indexer].
type Options struct {
	Disk *disk.Disk
	// CacheDir is private to this root. If it is empty, nothing is indexed and
	// every search reads the files.
	CacheDir string
	// SiblingCaches, if set, lists the cache folders of other work trees of the same repository.
	SiblingCaches func() []string
	Models        model.Models
	// Lazy suits a process that answers once: nothing is indexed unless somebody waits for it.
	Lazy bool
	Log  *zap.Logger
	// OnChange is called, with no lock held, when the status has changed. It must be quick.
	OnChange func()
	// OnErase, if set, is called when a store is erased because it held a file that is now restricted.
	OnErase func()
}

// Indexer keeps one workspace's indexes current. It is safe for concurrent use.
type Indexer struct {
	options     Options
	parser      *outline.Parser // runs at a low priority
	stages      []*stage        // indexed by [Stage]
	cache       *cache
	loadFilters func() // loads the stored filters, once
	openStored  func() // opens the stores that an earlier process left, once
	openText    func() // opens those of words and symbols only, since the model of the vectors takes too long to load for a keystroke
	stop        context.CancelFunc
	stopped     chan struct{}
	close       func() error

	mu sync.Mutex
	// The fields below are guarded by mu. Updates are numbered from 1.
	paths     Paths
	table     *Table
	dirty     map[string]uint64  // the paths that table may be wrong about, each with its latest update
	streaks   map[string]*streak // the files that have changed lately
	pruned    time.Time          // when the streaks that are over were last dropped
	rescan    uint64             // the latest update that asked for a rescan, until that is done
	relist    uint64             // the latest update whose rescan may also change the set of files
	updates   uint64
	indexed   uint64 // the latest update that every stage has dealt with
	tidied    uint64 // the latest update after which the stores were left to settle
	waiters   int
	closed    bool
	progress  [stageCount]stageProgress
	changed   chan struct{}      // closed and replaced whenever the fields above change
	interrupt context.CancelFunc // ends the writer's upkeep when there is new work
}

// Open returns an indexer that knows no files yet. One without a cache holds nothing that needs closing.
func Open(options Options) *Indexer {
	if options.Log == nil {
		options.Log = zap.NewNop()
	}
	if options.OnChange == nil {
		options.OnChange = func() {}
	}
	ctx, stop := context.WithCancel(context.Background())
	x := &Indexer{
		options: options, stop: stop, stopped: make(chan struct{}),
		paths: slices.Values([]string(nil)), table: newTable(nil), dirty: map[string]uint64{}, streaks: map[string]*streak{},
		changed: make(chan struct{}), interrupt: func() {},
	}
	x.stages = x.newStages()
	x.cache = newCache(options, x.stages[Filters+1:])
	x.loadFilters = sync.OnceFunc(func() { x.restoreFilters(ctx) })
	x.openStored = sync.OnceFunc(func() { x.cache.openStored(x.cache.stages) })
	x.openText = sync.OnceFunc(func() { x.cache.openStored(x.stages[Words : Symbols+1]) })
	x.close = sync.OnceValue(x.shutDown)
	if !x.enabled() {
		close(x.stopped)
		return x
	}
	x.parser = outline.NewParser(true)
	go func() {
		defer close(x.stopped)
		defer x.parser.Close()
		newWriter(x).run(ctx)
	}()
	return x
}

func (x *Indexer) enabled() bool { return x.options.CacheDir != "" }

// Update gives the indexer the whole new set of files, and never blocks. The
// paths in changed were created, written or removed, and are read again
// whatever their stamps. With rescan, every file's stamp is compared too, and
// the files that have left the set are dropped.
func (x *Indexer) Update(paths Paths, changed []string, rescan bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.paths = paths
	rescan = rescan || x.updates == 0
	var due []string
	for _, path := range changed {
		if x.enabled() {
			x.dirty[path] = resting
			if !x.restsLocked(path) {
				due = append(due, path)
			}
		}
	}
	if len(due) == 0 && !rescan {
		return
	}
	update := x.nextUpdateLocked()
	if rescan {
		x.rescan, x.relist = update, update
	}
	for _, path := range due {
		x.dirty[path] = update
	}
}

// CompareStamps has every file's stamp compared, although the set of files is the same. It never blocks.
func (x *Indexer) CompareStamps() {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.updates > 0 {
		x.rescan = x.nextUpdateLocked()
	}
}

// nextUpdateLocked wakes the writer, and returns the number of the update that it is to deal with.
func (x *Indexer) nextUpdateLocked() uint64 {
	x.updates++
	x.interrupt()
	x.broadcastLocked()
	return x.updates
}

func (x *Indexer) broadcastLocked() {
	close(x.changed)
	x.changed = make(chan struct{})
}

// awaitLocked releases mu while it waits for the condition.
func (x *Indexer) awaitLocked(ctx context.Context, condition func() bool) error {
	for !condition() {
		if x.closed {
			return ErrClosed
		}
		changed := x.changed
		x.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		x.mu.Lock()
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// Wait returns when everything given to Update is indexed, or cannot be.
func (x *Indexer) Wait(ctx context.Context) error {
	if !x.enabled() {
		return nil
	}
	x.retry()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.waiters++
	defer func() { x.waiters-- }()
	x.endRestsLocked()
	x.broadcastLocked()
	target := x.updates
	return x.awaitLocked(ctx, func() bool { return x.indexed >= target })
}

// Settle is Wait, and then waits until the stores have also saved and merged what they hold.
func (x *Indexer) Settle(ctx context.Context) error {
	if err := x.Wait(ctx); err != nil || !x.enabled() {
		return err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	target := x.indexed
	return x.awaitLocked(ctx, func() bool { return x.tidied >= target })
}

// Prepare readies the stores for a search that ranks by them. If it is not to
// wait, a lazy indexer opens the ones that an earlier process left.
func (x *Indexer) Prepare(ctx context.Context, wait bool) error {
	if wait {
		return x.Wait(ctx)
	}
	x.retry()
	if x.options.Lazy && x.enabled() {
		x.openStored()
	}
	return nil
}

// PrepareQuickly is Prepare for a keystroke. It never waits, and leaves a large cache unopened.
func (x *Indexer) PrepareQuickly() {
	// A cache of this size can be checked and opened in about the time of a keystroke.
	const maxBytes = 32 << 20
	x.retry()
	if x.options.Lazy && x.enabled() && !x.IsOpen(Words) && x.cache.size() <= maxBytes {
		x.openText()
	}
}

// retry wakes the writer if a part of the cache has failed and is worth another try.
func (x *Indexer) retry() {
	if x.cache.requestRetry() {
		x.wake()
	}
}

// wake has the writer go through the stages again, although no file has changed.
func (x *Indexer) wake() {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.updates > 0 {
		x.nextUpdateLocked()
	}
}

// Close stops the indexing, and keeps its progress.
func (x *Indexer) Close() error { return x.close() }

func (x *Indexer) shutDown() error {
	x.mu.Lock()
	x.closed = true
	x.endRestsLocked()
	x.broadcastLocked()
	x.mu.Unlock()
	x.stop()
	<-x.stopped
	return x.cache.close()
}
