package query

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/outline"
)

const (
	// mostRebuilds is how often a store is made anew before damage counts as any other failure.
	mostRebuilds = 3
	longestPause = 5 * time.Minute
)

var errHeld = errors.New("another process holds it")

// store is one of the content indexes.
type store struct {
	name     string
	index    atomic.Pointer[fulltext.Index] // nil while there is none
	damage   atomic.Pointer[error]          // met by a reader, for the indexer to act on
	rebuilds int                            // guarded by cache.mu
}

// cache owns the folder that an engine stores things in. Whatever goes wrong
// there is mended or done without, and is never an error for the caller.
type cache struct {
	dir            string
	log            *zap.Logger
	words, symbols *store
	filters        filterLog
	problems       problems

	// failed is when the cache is next worth a try, or nil if nothing is wrong.
	failed atomic.Pointer[time.Time]
	retry  atomic.Bool

	mu       sync.Mutex
	lock     *flock.Flock // guarded by mu; nil unless it is held
	failures int          // guarded by mu
	closed   bool         // guarded by mu
}

func newCache(dir string, log *zap.Logger) *cache {
	return &cache{
		dir: dir, log: log, words: &store{name: "words"}, symbols: &store{name: "symbols"},
		filters: filterLog{path: filepath.Join(dir, "filters")},
	}
}

func (c *cache) stores() [2]*store { return [...]*store{c.words, c.symbols} }

func (c *cache) unavailable() bool { return c.failed.Load() != nil }

// requestRetry reports whether the next call of open has anything to do.
func (c *cache) requestRetry() bool {
	if after := c.failed.Load(); after != nil && !time.Now().Before(*after) {
		c.retry.Store(true)
		return true
	}
	return c.words.damage.Load() != nil || c.symbols.damage.Load() != nil
}

// open opens whatever is not open, unless that has failed and no retry was requested.
func (c *cache) open() {
	for _, s := range c.stores() {
		if damage := s.damage.Load(); damage != nil {
			c.fail(s, *damage)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.letGoIfLost()
	if c.retry.Swap(false) || !c.unavailable() {
		c.openLocked()
	}
}

// openStored opens the indexes only if they are there already.
func (c *cache) openStored() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := os.Stat(filepath.Join(c.dir, c.words.name)); err == nil && !c.unavailable() {
		c.openLocked()
	}
}

func (c *cache) openLocked() {
	if c.closed {
		return
	}
	err := c.takeLock()
	for _, s := range c.stores() {
		if err == nil && s.index.Load() == nil {
			err = c.openStore(s)
		}
	}
	if err != nil {
		c.doWithout(err)
		return
	}
	c.failed.Store(nil)
	c.problems.set("cache", "")
}

func (c *cache) takeLock() error {
	if c.lock != nil {
		return nil
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(c.dir, "lock"), flock.SetPermissions(0o600))
	if held, err := lock.TryLock(); err != nil {
		return err
	} else if !held {
		return errHeld
	}
	c.lock = lock
	return nil
}

// letGoIfLost starts over if the lock's file was deleted, since it then keeps nobody out.
func (c *cache) letGoIfLost() {
	if c.lock == nil {
		return
	}
	held, _ := c.lock.Stat()
	if now, err := os.Stat(c.lock.Path()); err != nil || !os.SameFile(held, now) {
		_ = c.letGo() // closing the file frees it in any case
	}
}

func (c *cache) openStore(s *store) error {
	dir, version := filepath.Join(c.dir, s.name), ""
	if s == c.symbols {
		version = outline.Lacks() // a build with grammars finds other symbols than one without
	}
	index, err := fulltext.Open(dir, version)
	if errors.Is(err, fulltext.ErrDamaged) {
		if err = c.discard(s, err); err == nil {
			index, err = fulltext.Open(dir, version)
		}
	}
	s.index.Store(index)
	return err
}

// discard removes a damaged store, so that it is made anew.
func (c *cache) discard(s *store, damage error) error {
	c.log.Warn("discarding a content index", zap.String("index", s.name), zap.Error(damage))
	if err := os.RemoveAll(filepath.Join(c.dir, s.name)); err != nil {
		return err
	}
	if s.rebuilds++; s.rebuilds > mostRebuilds {
		s.rebuilds = mostRebuilds - 1
		return damage
	}
	c.problems.set(s.name, fmt.Sprintf("the stored index of %s was damaged or of another version, and is rebuilt", s.name))
	return nil
}

// fail takes a store out of use after an error.
func (c *cache) fail(s *store, cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closeStore(s)
	if c.letGoIfLost(); c.lock == nil {
		return // the files are no longer this process's to remove
	}
	if errors.Is(cause, fulltext.ErrDamaged) {
		cause = c.discard(s, cause)
	}
	if cause != nil {
		c.doWithout(cause)
	}
}

// doWithout closes everything until a retry. Each failure in a row puts that off for longer.
func (c *cache) doWithout(cause error) {
	_ = c.letGo() // closing the file frees it in any case
	after := time.Now()
	if !errors.Is(cause, errHeld) {
		c.log.Warn("doing without the content index", zap.Error(cause))
		after = after.Add(min(time.Second*(1<<min(c.failures, 10)-1), longestPause))
		c.failures++
	}
	c.failed.Store(&after)
	c.problems.set("cache", fmt.Sprintf("there is no content index in %s, so ranked search is slower and less exact: %v", c.dir, cause))
}

func (c *cache) closeStore(s *store) {
	if index := s.index.Swap(nil); index != nil {
		if err := index.Close(); err != nil {
			c.log.Warn("closing a content index", zap.String("index", s.name), zap.Error(err))
		}
	}
	s.damage.Store(nil) // only now that no reader is left
}

// letGo closes the stores and releases the lock.
func (c *cache) letGo() error {
	for _, s := range c.stores() {
		c.closeStore(s)
	}
	lock := c.lock
	if c.lock = nil; lock == nil {
		return nil
	}
	return lock.Close()
}

func (c *cache) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	return c.letGo()
}

func (c *cache) loadFilters(ctx context.Context) map[string]*entry {
	entries, err := c.filters.load(ctx)
	if err != nil && ctx.Err() == nil {
		c.problems.set("filters", fmt.Sprintf("the stored search filters could not all be used, and are rebuilt: %v", err))
	}
	return entries
}

func (c *cache) saveFilters(ctx context.Context, all *table, changed []*entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lock == nil {
		c.filters.left = nil // it is missing these changes
		return
	}
	if err := c.filters.save(ctx, all, changed); err != nil && ctx.Err() == nil {
		c.doWithout(err)
	}
}

func (c *cache) size() (total int64) {
	if c.dir == "" {
		return 0
	}
	// Files come and go under the walk; what cannot be seen is not counted.
	_ = filepath.WalkDir(c.dir, func(_ string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() {
			if info, err := file.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}

// read runs use on a store, and reports whether it could. Damage gets the store rebuilt.
func (e *Engine) read(s *store, use func(*fulltext.Reader) error) bool {
	return e.access(s, (*fulltext.Index).Read, use)
}

// glance is read for a keystroke, or for one of a search's many look-ups.
func (e *Engine) glance(s *store, use func(*fulltext.Reader) error) bool {
	return e.access(s, (*fulltext.Index).Glance, use)
}

func (e *Engine) access(s *store, how func(*fulltext.Index, func(*fulltext.Reader) error) error, use func(*fulltext.Reader) error) bool {
	index := s.index.Load()
	if index == nil {
		return false
	}
	err := how(index, use)
	if errors.Is(err, fulltext.ErrDamaged) && s.index.Load() == index {
		s.damage.Store(&err)
		e.askAgain()
	}
	return err == nil
}
