package indexer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/fulltext"
)

const (
	// maxRebuilds is how often a store is made anew before damage counts as any other failure.
	maxRebuilds = 3
	maxPause    = 5 * time.Minute
	// holderFile names the process that has the lock.
	holderFile = "holder"
)

var errHeld = errors.New("another process holds it")

// cache owns the folder that the stores are in. It mends whatever goes wrong
// there, or does without the stores, and never returns that as an error.
type cache struct {
	dir     string
	log     *zap.Logger
	stages  []*stage // those that have a store
	filters filterLog
	// siblings lists the caches of the repository's other work trees.
	siblings func() []string
	problems problems

	// failed is when the cache is next worth a try, or nil if nothing is wrong.
	failed atomic.Pointer[time.Time]
	retry  atomic.Bool

	mu       sync.Mutex
	lock     *flock.Flock // guarded by mu; nil unless it is held
	failures int          // guarded by mu
	closed   bool         // guarded by mu
}

func newCache(options Options, stages []*stage) *cache {
	filters := recordLog{path: filepath.Join(options.CacheDir, "filters"), header: filterFormat + " " + options.Disk.Version() + "\n"}
	return &cache{dir: options.CacheDir, log: options.Log, stages: stages, filters: filterLog{filters}, siblings: options.SiblingCaches}
}

// share starts a cache that is still empty from those of other work trees. The stores
// know their files by path and checksum, so only the files that differ are then indexed.
func (c *cache) share() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := os.Stat(c.filters.path); err == nil || c.siblings == nil || c.closed || c.takeLock() != nil {
		return
	}
	for _, other := range c.siblings() {
		c.filters.share(filepath.Join(other, filepath.Base(c.filters.path)))
		for _, s := range c.stages {
			if _, err := os.Stat(filepath.Join(c.dir, s.name)); errors.Is(err, fs.ErrNotExist) {
				s.share(filepath.Join(c.dir, s.name), filepath.Join(other, s.name))
			}
		}
	}
}

func (c *cache) unavailable() bool { return c.failed.Load() != nil }

// requestRetry reports whether the next call of open has anything to do.
func (c *cache) requestRetry() bool {
	if after := c.failed.Load(); after != nil && !time.Now().Before(*after) {
		c.retry.Store(true)
		return true
	}
	return slices.ContainsFunc(c.stages, func(s *stage) bool { return s.damage.Load() != nil })
}

// open opens whatever is not open, unless that has failed and no retry was requested.
func (c *cache) open() {
	for _, s := range c.stages {
		if damage := s.damage.Load(); damage != nil {
			c.fail(s, *damage)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.releaseIfLost()
	if c.retry.Swap(false) || !c.unavailable() {
		c.openLocked(c.stages)
	}
}

// openStored opens the stores of some stages, only if the cache is there already.
func (c *cache) openStored(stages []*stage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := os.Stat(filepath.Join(c.dir, c.stages[0].name)); err == nil && !c.unavailable() {
		c.openLocked(stages)
	}
}

func (c *cache) openLocked(stages []*stage) {
	if c.closed {
		return
	}
	err := c.takeLock()
	for _, s := range stages {
		if err == nil && s.store() == nil && !s.idle.Load() {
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

func (c *cache) openStore(s *stage) error {
	dir := filepath.Join(c.dir, s.name)
	opened, err := s.open(dir)
	if errors.Is(err, fulltext.ErrDamaged) {
		if err = c.discard(s, err); err == nil {
			opened, err = s.open(dir)
		}
	}
	if opened != nil {
		s.current.Store(&opened)
	}
	s.idle.Store(opened == nil && err == nil)
	return err
}

// erase closes a sound store and deletes it. The next call of open makes it anew.
func (c *cache) erase(s *stage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closeStore(s)
	c.releaseIfLost()
	if c.lock == nil {
		return
	}
	if err := os.RemoveAll(filepath.Join(c.dir, s.name)); err != nil {
		c.doWithout(err)
	}
}

// discard removes a damaged store, so that it is made anew.
func (c *cache) discard(s *stage, damage error) error {
	c.log.Warn("discarding a content index", zap.String("index", s.name), zap.Error(damage))
	if err := os.RemoveAll(filepath.Join(c.dir, s.name)); err != nil {
		return err
	}
	s.rebuilds++
	if s.rebuilds > maxRebuilds {
		s.rebuilds = maxRebuilds - 1
		return damage
	}
	c.problems.set(s.name, fmt.Sprintf("the stored index of %s was damaged or of another version, and is rebuilt", s.name))
	return nil
}

// fail takes a store out of use after an error.
func (c *cache) fail(s *stage, cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closeStore(s)
	c.releaseIfLost()
	if c.lock == nil {
		return // The files are no longer this process's to remove.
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
	_ = c.release() // Closing the file frees the lock in any case.
	after := time.Now()
	if !errors.Is(cause, errHeld) {
		c.log.Warn("doing without the content index", zap.Error(cause))
		after = after.Add(min(time.Second*(1<<min(c.failures, 10)-1), maxPause))
		c.failures++
	}
	c.failed.Store(&after)
	c.problems.set("cache", fmt.Sprintf("there is no content index in %s, so ranked search is slower and less exact: %v", c.dir, cause))
}

func (c *cache) closeStore(s *stage) {
	if open := s.current.Swap(nil); open != nil {
		if err := (*open).Close(); err != nil {
			c.log.Warn("closing a content index", zap.String("index", s.name), zap.Error(err))
		}
	}
	s.damage.Store(nil) // No reader is left that could set it again.
}

func (c *cache) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	return c.release()
}

func (c *cache) loadFilters(ctx context.Context) map[string]*File {
	files, err := c.filters.loadFiles(ctx)
	if err != nil && ctx.Err() == nil {
		c.problems.set("filters", fmt.Sprintf("the stored search filters could not all be used, and are rebuilt: %v", err))
	}
	return files
}

func (c *cache) saveFilters(ctx context.Context, all *Table, changed []*File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lock == nil {
		c.filters.written = nil // The log now lacks these changes.
		return
	}
	if err := c.filters.saveFiles(ctx, all, changed); err != nil && ctx.Err() == nil {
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
