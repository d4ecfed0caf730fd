// Package fulltext keeps what files say in Bleve, and ranks files by it.
//
// It uses Bleve's scorch engine directly, with documents that it analyzes
// itself. A document's id holds its file's path and the checksum of the text
// that was indexed, so the index is its own record of what is up to date, and
// no crash can put the two out of step.
package fulltext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"
	index "github.com/blevesearch/bleve_index_api"
)

const (
	// format changes whenever documents or their analysis do.
	format      = "3"
	versionFile = "version"
	// pollInterval is how often scorch's counters are read while it works. It
	// reports trouble in the background only there, or through a global registry.
	pollInterval = 20 * time.Millisecond
	closeTimeout = 2 * time.Second
)

// ErrDamaged says that an index's files cannot be trusted.
var ErrDamaged = errors.New("its files are damaged")

var (
	errClosed       = errors.New("the index is closed")
	errOtherVersion = fmt.Errorf("%w, or of another version", ErrDamaged)
	errCannotWrite  = errors.New("its files cannot be written; the disk may be full")
)

// Index is one Bleve index, with at most one document for each file. It is
// safe for concurrent use, but only one process may open it at a time.
type Index struct {
	dir    string
	engine *scorch.Scorch
	queue  *index.AnalysisQueue
	files  watchedFiles
	// checked is when a reader last looked at the files, in Unix nanoseconds.
	checked atomic.Int64

	open   sync.RWMutex // held for reading while engine is in use
	closed bool         // guarded by open

	mu    sync.Mutex
	sums  map[string]uint32 // guarded by mu: each path's checksum
	saved chan struct{}     // guarded by mu: closed once the latest commit is on disk
}

// Open opens the index in dir, or makes one. An index that is damaged, or that
// was made with another version, is [ErrDamaged]: remove dir and open it again.
func Open(dir, version string) (*Index, error) {
	if err := prepare(dir, version); err != nil {
		return nil, err
	}
	x := &Index{dir: dir, queue: index.NewAnalysisQueue(1), sums: map[string]uint32{}, saved: make(chan struct{})}
	close(x.saved)
	err := x.files.checkStored(dir)
	if err == nil {
		err = guard(x.start)
	}
	if err == nil {
		err = x.Read(x.loadSums)
	}
	if err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return x, nil
}

// prepare makes dir if it is not there, and otherwise checks its version.
func prepare(dir, version string) error {
	name := filepath.Join(dir, versionFile)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		if stored, _ := os.ReadFile(name); string(stored) != versionLine(version) {
			return errOtherVersion
		}
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(versionLine(version)), 0o600)
}

func versionLine(version string) string { return format + " " + version + "\n" }

func (x *Index) start() error {
	// The default floor is far above a batch, which has the same documents merged again and again.
	merging := map[string]any{"FloorSegmentSize": 250}
	if isShared(x.dir, len(x.files.segments)) {
		merging["MaxSegmentSize"] = maxMergedWhileShared
	}
	engine, err := scorch.NewScorch(scorch.Name, map[string]any{
		"path":              x.dir,
		"bolt_timeout":      "1s",
		"eventCallbackName": faultHook,
		// A safe batch waits for ever on a persister that has panicked; awaitSaved does not.
		"unsafe_batch":           true,
		"scorchMergePlanOptions": merging,
	}, x.queue)
	if err == nil {
		err = engine.Open()
	}
	if err != nil {
		return fmt.Errorf("opening the index: %w", err)
	}
	x.engine = engine.(*scorch.Scorch)
	return nil
}

func (x *Index) loadSums(r *Reader) error {
	all, err := r.snapshot.DocIDReaderAll()
	if err != nil {
		return err
	}
	defer all.Close()
	for {
		number, err := all.Next()
		if number == nil || err != nil {
			return err
		}
		file, err := r.file(number.Value())
		if err != nil {
			return err
		}
		if _, twice := x.sums[file.Path]; twice {
			return ErrDamaged
		}
		x.sums[file.Path] = file.Sum
	}
}

// Holds reports whether this state of the file is the one that is indexed.
func (x *Index) Holds(file File) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	sum, ok := x.sums[file.Path]
	return ok && sum == file.Sum
}

// Paths lists the files that are indexed.
func (x *Index) Paths() []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Collect(maps.Keys(x.sums))
}

// Commit indexes documents in place of their files' earlier ones, and drops the
// removed paths. Readers see it at once, and the disk soon after. Commits that
// run at the same time must name different files.
func (x *Index) Commit(ctx context.Context, documents []*Document, removed []string) error {
	x.open.RLock()
	defer x.open.RUnlock()
	if x.closed {
		return errClosed
	}
	// Waiting keeps unsaved segments from piling up in memory.
	if err := x.awaitSaved(ctx); err != nil {
		return err
	}
	// A commit may start a merge, which would copy damage into a segment with a sound checksum.
	if err := x.checkFiles(); err != nil {
		return err
	}
	batch := x.newBatch(documents, removed)
	if len(batch.IndexOps) == 0 {
		return nil
	}
	saved := make(chan struct{})
	batch.SetPersistedCallback(func(error) { close(saved) })
	if err := guard(func() error { return x.engine.Batch(batch) }); err != nil {
		return fmt.Errorf("adding to the index: %w", err)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.saved = saved
	return nil
}

func (x *Index) newBatch(documents []*Document, removed []string) *index.Batch {
	x.mu.Lock()
	defer x.mu.Unlock()
	batch := index.NewBatch()
	drop := func(path string) {
		if sum, ok := x.sums[path]; ok {
			batch.Delete(File{path, sum}.id())
			delete(x.sums, path)
		}
	}
	for _, path := range removed {
		drop(path)
	}
	for _, d := range documents {
		drop(d.file.Path)
		batch.Update(&d.bleve)
		x.sums[d.file.Path] = d.file.Sum
	}
	return batch
}

func (x *Index) stats() *scorch.Stats { return x.engine.Stats().(*scorch.Stats) }

func (x *Index) awaitSaved(ctx context.Context) error {
	x.mu.Lock()
	saved := x.saved
	x.mu.Unlock()
	for atomic.LoadUint64(&x.stats().TotOnErrors) == 0 {
		select {
		case <-saved:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return x.failure()
}

// failure says why Bleve's background work has failed.
func (x *Index) failure() error { return cmp.Or(x.checkFiles(), errCannotWrite) }

// Settle waits until Bleve has saved and merged all that it means to. Call it
// after a run of commits: on a full disk Bleve retries without pause, until the
// error from here gets the index closed.
func (x *Index) Settle(ctx context.Context) error {
	x.open.RLock()
	defer x.open.RUnlock()
	if x.closed {
		return errClosed
	}
	for stats := x.stats(); atomic.LoadUint64(&stats.TotOnErrors) == 0; {
		root := atomic.LoadUint64(&stats.CurRootEpoch)
		if atomic.LoadUint64(&stats.LastPersistedEpoch) >= root && atomic.LoadUint64(&stats.LastMergedEpoch) >= root {
			return x.checkFiles()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return x.failure()
}

func (x *Index) checkFiles() error {
	return x.withSnapshot(func(snapshot *scorch.IndexSnapshot) error { return x.files.checkLive(x.dir, snapshot) })
}

func (x *Index) withSnapshot(use func(*scorch.IndexSnapshot) error) error {
	reader, err := x.engine.Reader()
	if err != nil {
		return err
	}
	defer reader.Close()
	return guard(func() error { return use(reader.(*scorch.IndexSnapshot)) })
}

// Read calls use with one unchanging view of the index, for use's own goroutine.
// It first sees that nothing else has written to the index's files.
func (x *Index) Read(use func(*Reader) error) error { return x.read(0, use) }

// ReadQuickly is Read, except that it checks the files at most once a second.
func (x *Index) ReadQuickly(use func(*Reader) error) error { return x.read(time.Second, use) }

func (x *Index) read(trust time.Duration, use func(*Reader) error) error {
	if !x.open.TryRLock() {
		return errClosed // only Close holds the lock, and a reader does not wait
	}
	defer x.open.RUnlock()
	if x.closed {
		return errClosed
	}
	return x.withSnapshot(func(snapshot *scorch.IndexSnapshot) error {
		if now := time.Now().UnixNano(); time.Duration(now-x.checked.Load()).Abs() >= trust {
			if err := x.files.checkUntouched(snapshot); err != nil {
				return err
			}
			x.checked.Store(now)
		}
		err := use(&Reader{snapshot})
		if err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("%w: %w", ErrDamaged, err) // nothing else can fail a read from memory
		}
		return err
	})
}

// Close saves what was committed, if that can be done promptly, and releases the index.
func (x *Index) Close() error {
	x.open.Lock()
	defer x.open.Unlock()
	if x.closed {
		return nil
	}
	x.closed = true
	defer x.queue.Close()
	if x.engine == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = x.awaitSaved(ctx) // whatever is lost is indexed again
	closed := make(chan error, 1)
	go func() { closed <- guard(x.engine.Close) }()
	for {
		select {
		case err := <-closed:
			return err
		case <-time.After(closeTimeout):
			// A panic may have left one of bolt's locks held, and then only giving up ends the wait.
			if atomic.LoadUint64(&x.stats().TotOnErrors) > 0 {
				return errors.New("the index did not close after an error")
			}
		}
	}
}
