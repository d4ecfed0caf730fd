// Package index keeps one workspace's indexes: its paths, what its files hold,
// and its history. It knows nothing of JSON, LSP or mentions.
//
// A path is relative to the root, with forward slashes; the root is "".
package index

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/query"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/history"
)

// ErrClosed is the answer of a workspace that was closed.
var ErrClosed = errors.New("the workspace was closed")

// Options are what cannot change under a workspace.
type Options struct {
	// Root is absolute, and has no symlink in it.
	Root string
	// Ignore, Restrict and Allow are the configured globs.
	Ignore, Restrict, Allow []string
	// CacheDir is this root's own. With none there is no content index.
	CacheDir string
	// HistoryDir is shared by all roots. HistoryOf, if set, is another root whose history this one shares.
	HistoryDir, HistoryOf string
	// Poll finds changes by rescanning.
	Poll bool
	// OneShot is for a process that asks once: nothing is watched, and nothing is indexed unasked.
	OneShot bool
	Log     *zap.Logger
	// OnChange, if set, is called when Status may have changed. It must not block.
	OnChange func()
}

// Workspace is one root's indexes. It is safe for concurrent use.
type Workspace struct {
	options Options
	disk    *disk.Disk
	history *history.Store
	parser  *outline.Parser
	engine  *query.Engine
	hasGit  func() bool

	snapshot atomic.Pointer[Snapshot]
	// walked is closed when the first walk has ended, and shown when there is something to show of it.
	walked, shown chan struct{}
	barriers      chan barrier
	// applying is set from before the writer collects changes until it has published them.
	applying atomic.Bool

	changes changeCache
	boosts  atomic.Pointer[boostCache]
	authors authorCache
	ignored atomic.Pointer[ignoredCache]

	life  context.Context
	end   context.CancelFunc
	close func() error
	// tasks are started under taskLock, and only while life lasts.
	tasks    sync.WaitGroup
	taskLock sync.Mutex
}

// Open starts indexing a root, and returns at once.
func Open(options Options) *Workspace {
	if options.Log == nil {
		options.Log = zap.NewNop()
	}
	if options.OnChange == nil {
		options.OnChange = func() {}
	}
	if isTooBroad(options.Root) {
		options.CacheDir = ""
	}
	w := &Workspace{
		options: options, disk: disk.New(options.Root, options.Restrict, options.Allow),
		history: history.Open(options.HistoryDir, cmp.Or(options.HistoryOf, options.Root)), parser: outline.NewParser(false), hasGit: sync.OnceValue(gitrepo.Installed),
		walked: make(chan struct{}), shown: make(chan struct{}), barriers: make(chan barrier),
	}
	w.engine = query.Open(query.Options{
		Disk: w.disk, Parser: w.parser, CacheDir: options.CacheDir, Lazy: options.OneShot || isTooBroad(options.Root),
		Log: options.Log, OnChange: options.OnChange,
	})
	w.life, w.end = context.WithCancel(context.Background())
	w.close = sync.OnceValue(w.shutDown)
	w.snapshot.Store(&Snapshot{workspace: w, table: &paths.Table{}, building: true})
	w.spawn(func() { newWriter(w).run(w.life) })
	return w
}

// isTooBroad accepts the home folder and the top of a file system, whose contents nobody means to index.
func isTooBroad(root string) bool {
	home, _ := os.UserHomeDir()
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	return root == home || root == filepath.Dir(root)
}

// spawn runs a task that Close waits for, unless the workspace is closed.
func (w *Workspace) spawn(task func()) bool {
	w.taskLock.Lock()
	defer w.taskLock.Unlock()
	if w.life.Err() != nil {
		return false
	}
	w.tasks.Go(task)
	return true
}

// Close stops all work. It is idempotent. Snapshots go on answering from what they hold.
func (w *Workspace) Close() error { return w.close() }

func (w *Workspace) shutDown() error {
	w.taskLock.Lock()
	w.end()
	w.taskLock.Unlock()
	w.tasks.Wait()
	defer w.parser.Close()
	return w.engine.Close()
}

// Need is how current a snapshot has to be.
type Need uint8

// The needs, least first.
const (
	// Nothing is for a request that the disk can answer as well as the index. It never waits.
	Nothing Need = iota
	// Anything is whatever is indexed, after a moment's wait if that is nothing yet.
	Anything
	// CurrentPaths reflects every entry that came or went before the call.
	CurrentPaths
	// CurrentContent reflects every write as well.
	CurrentContent
)

// Snapshot returns the workspace as one request is to see it.
func (w *Workspace) Snapshot(ctx context.Context, need Need) (*Snapshot, error) {
	if need == Anything {
		w.awaitFirstLook(ctx)
	}
	if need <= Anything {
		return w.snapshot.Load(), ctx.Err()
	}
	if err := w.await(ctx, w.walked); err != nil {
		return nil, err
	}
	// The order matters: what the writer took from the queue after the first look, the second sees it applying.
	if w.snapshot.Load().watcher.Quiet() && !w.applying.Load() {
		return w.snapshot.Load(), nil
	}
	b := barrier{need, make(chan struct{})}
	select {
	case w.barriers <- b:
	case <-ctx.Done():
	case <-w.life.Done():
	}
	if err := w.await(ctx, b.passed); err != nil {
		return nil, err
	}
	return w.snapshot.Load(), nil
}

// awaitFirstLook waits a little for the first walk, as an empty list closes an editor's popup for good.
func (w *Workspace) awaitFirstLook(ctx context.Context) {
	const patience = 2 * time.Second
	if w.snapshot.Load().building {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_ = w.await(ctx, w.shown)
	}
}

func (w *Workspace) await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
	case <-ctx.Done():
	case <-w.life.Done():
	}
	// Closing ends the awaited work too, and may leave it half done.
	if ctx.Err() == nil && w.life.Err() != nil {
		return ErrClosed
	}
	return ctx.Err()
}
