// Package coordinator opens workspaces, leases them to connections, replaces
// one whose rules have changed, and disposes of those that nobody holds.
package coordinator

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/server/internal/home"
	"github.com/mentionls/mentionls/server/internal/service"
)

var errClosed = errors.New("the connection's workspaces were closed")

// Config is what all of a process's connections share.
type Config struct {
	Version string
	Log     *zap.Logger
	Places  places.Places
	// OneShot is for a process that asks once: nothing is watched, and nothing is indexed unasked.
	OneShot bool
	// Linger is how long a workspace stays loaded with no lease on it.
	Linger time.Duration
	// Sources are offered on every connection, after the built-in ones.
	Sources []providers.Source
}

// key identifies a workspace.
type key struct {
	// root has no symlink in it. For a scope's checkout, base is the root whose rules it also obeys.
	root, base string
	// home and variant are the same for callers whom the same rules bind. Others share nothing that was read.
	home, variant string
}

// Coordinator is safe for concurrent use.
type Coordinator struct {
	config Config
	host   *service.Host
	caches *home.Caches

	mu      sync.Mutex
	entries map[key]*entry // guarded by mu, as are closed and each entry's leases and lingering
	closed  bool
	// disposing has a channel for each workspace that is being disposed of. It is closed when the workspace's cache is free again.
	disposing map[key]chan struct{}
	disposals sync.WaitGroup
}

// New returns a coordinator with nothing loaded.
func New(config Config) *Coordinator {
	at := config.Places
	return &Coordinator{
		config: config, host: service.NewHost(at.Trash, at.Private()), caches: home.NewCaches(at.Cache, config.Log),
		entries: map[key]*entry{}, disposing: map[key]chan struct{}{},
	}
}

// Loaded counts the workspaces in memory.
func (c *Coordinator) Loaded() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.entries)
}

// Close disposes of every workspace, leased or not. It is idempotent.
func (c *Coordinator) Close() error {
	defer c.caches.Close()
	c.host.Close()
	c.mu.Lock()
	c.closed = true
	var disposals []func() error
	for _, e := range c.entries {
		disposals = append(disposals, c.remove(e))
	}
	c.mu.Unlock()
	var errs []error
	for _, dispose := range disposals {
		errs = append(errs, dispose())
	}
	c.disposals.Wait()
	return errors.Join(errs...)
}

func realFolder(path string) (string, error) {
	resolved, err := disk.RealPath(path)
	if errors.Is(err, os.ErrNotExist) {
		return "", capabilities.Errorf(capabilities.NotFound, "the root %q does not exist", path)
	} else if err != nil {
		return "", fmt.Errorf("opening the root: %w", err)
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() || !filepath.IsAbs(resolved) {
		return "", capabilities.Errorf(capabilities.InvalidParams, "the root %q is not the absolute path of a folder", path)
	}
	return resolved, nil
}

// lease returns the workspace with a key, loaded once however many hold it.
func (c *Coordinator) lease(k key, caller index.Caller) (*entry, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, errClosed
	}
	e := c.entries[k]
	if e == nil {
		e = newEntry(c, k, caller, c.disposing[k])
		c.entries[k] = e
	}
	e.leases++
	if e.lingering != nil {
		e.lingering.Stop()
		e.lingering = nil
	}
	return e, nil
}

func (c *Coordinator) release(e *entry) error {
	c.mu.Lock()
	dispose := func() error { return nil }
	e.leases--
	if e.leases == 0 && c.entries[e.key] == e {
		if c.config.Linger == 0 {
			dispose = c.remove(e)
		} else {
			e.lingering = time.AfterFunc(c.config.Linger, func() { c.expire(e) })
		}
	}
	c.mu.Unlock()
	return dispose()
}

// unloadIdle has the workspaces with a matching root and no lease unloaded now, except one.
func (c *Coordinator) unloadIdle(matches func(root string) bool, except *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range c.entries {
		if e != except && e.lingering != nil && matches(e.key.root) {
			e.lingering.Reset(0)
		}
	}
}

func (c *Coordinator) expire(e *entry) {
	c.mu.Lock()
	if e.leases > 0 || c.entries[e.key] != e {
		c.mu.Unlock()
		return
	}
	dispose := c.remove(e)
	c.mu.Unlock()
	if err := dispose(); err != nil {
		c.config.Log.Warn("unloading a workspace", zap.String("root", e.key.root), zap.Error(err))
	}
}

// remove takes a workspace out under mu, and returns the slow rest of its disposal to run outside it.
func (c *Coordinator) remove(e *entry) func() error {
	delete(c.entries, e.key)
	if e.lingering != nil {
		e.lingering.Stop()
	}
	done := make(chan struct{})
	c.disposing[e.key] = done
	c.disposals.Add(1)
	return func() error {
		defer c.disposals.Done()
		err := e.dispose()
		close(done)
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.disposing[e.key] == done {
			delete(c.disposing, e.key)
		}
		return err
	}
}
