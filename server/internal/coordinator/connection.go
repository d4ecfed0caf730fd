package coordinator

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/server/internal/service"
	"github.com/mentionls/mentionls/server/internal/session"
)

// notifyInterval is the least time between two notifications to one connection.
const notifyInterval = 150 * time.Millisecond

// connection is one client's leases, and the service over them.
type connection struct {
	*service.Service
	coordinator *Coordinator
	poll        bool
	caller      index.Caller
	done        chan struct{}
	notifying   sync.WaitGroup
	close       func() error

	mu     sync.Mutex
	leases map[key]*entry // guarded by mu; nil once closed
}

// Open is a [session.Opener]. The session reaches only the roots that it names, their linked work trees, and the sources of the user's config.
func (c *Coordinator) Open(_ context.Context, options session.Options) (session.Session, error) {
	if len(options.Roots) == 0 {
		return nil, capabilities.Errorf(capabilities.InvalidParams, "a connection needs a root")
	}
	conn := &connection{coordinator: c, poll: options.Poll, done: make(chan struct{}), leases: map[key]*entry{}}
	conn.caller = index.Caller{Agent: options.Agent, Dir: options.Dir, Env: options.Env}
	conn.close = sync.OnceValue(conn.shutDown)
	roots, err := conn.openRoots(options.Roots)
	if err == nil {
		user := config.User(c.config.Places.Config, service.BuiltInNames()...)
		user.Reload()
		settings := service.Config{
			Options: options, Lease: conn.leaseFolder, Host: c.host, Servers: user.Settings().Servers,
			SpoolDir: c.config.Places.Spool, Extra: c.config.Sources, Version: c.config.Version, Log: c.config.Log,
		}
		for _, r := range roots {
			settings.Leases = append(settings.Leases, r)
		}
		conn.Service, err = service.New(settings)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	if options.OnChange != nil {
		conn.notifying.Go(func() { conn.notify(roots, options.OnChange) })
	}
	return conn, nil
}

// openRoots leases each root once, however often it is named, and starts its walk.
func (c *connection) openRoots(paths []string) ([]root, error) {
	var roots []root
	opened := map[string]bool{}
	for _, path := range paths {
		resolved, err := realFolder(path)
		if err != nil {
			return nil, err
		}
		if opened[resolved] {
			continue
		}
		opened[resolved] = true
		r, err := c.lease(filepath.Clean(path), key{root: resolved})
		if err == nil {
			_, err = r.Current()
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, r)
	}
	return roots, nil
}

// leaseFolder leases a folder that the user's config names.
func (c *connection) leaseFolder(path string) (service.Root, error) {
	if below, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		path = filepath.Join(c.caller.Home(), below)
	}
	resolved, err := realFolder(path)
	if err != nil {
		return nil, err
	}
	return c.lease(resolved, key{root: resolved})
}

// lease returns the root for a workspace, which the connection then holds until it closes.
func (c *connection) lease(path string, k key) (root, error) {
	k.home, k.variant = c.caller.Home(), c.caller.Key(k.root)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.leases == nil {
		return root{}, errClosed
	}
	if c.leases[k] == nil {
		e, err := c.coordinator.lease(k, c.caller)
		if err != nil {
			return root{}, err
		}
		c.leases[k] = e
	}
	return root{c, path, c.leases[k]}, nil
}

// notify tells of each root's state at first, and then whenever it differs.
func (c *connection) notify(roots []root, onChange func(capabilities.IndexChange)) {
	signal := make(chan struct{}, 1)
	for _, r := range roots {
		defer r.entry.listen(signal)()
	}
	type state struct {
		workspace *project.Project
		change    capabilities.IndexChange
	}
	last := make([]state, len(roots))
	// Generations are counted here, as a workspace that replaces another starts its own from nothing.
	generations := make([]uint64, len(roots))
	for {
		for i, r := range roots {
			current, err := r.Current()
			if err != nil {
				return
			}
			now := state{current.Project, service.Change(filepath.ToSlash(r.path), current.Project.Status())}
			if now == last[i] {
				continue
			}
			if now.workspace != last[i].workspace || now.change.Generation != last[i].change.Generation {
				generations[i]++
			}
			last[i], now.change.Generation = now, generations[i]
			onChange(now.change)
		}
		if !arrives(time.After(notifyInterval), c.done) || !arrives(signal, c.done) {
			return
		}
	}
}

// arrives waits for a value, and reports whether one came before done was closed.
func arrives[T any](wanted <-chan T, done <-chan struct{}) bool {
	select {
	case <-wanted:
		return true
	case <-done:
		return false
	}
}

// Close implements [session.Session].
func (c *connection) Close() error { return c.close() }

func (c *connection) shutDown() error {
	if c.Service != nil {
		c.EndBackground()
	}
	close(c.done)
	c.notifying.Wait()
	c.mu.Lock()
	leases := c.leases
	c.leases = nil
	c.mu.Unlock()
	var errs []error
	for _, e := range leases {
		errs = append(errs, c.coordinator.release(e))
	}
	if c.Service != nil {
		errs = append(errs, c.Service.Close())
	}
	return errors.Join(errs...)
}

// root implements [service.Root].
type root struct {
	connection *connection
	path       string
	entry      *entry
}

func (r root) Path() string { return r.path }

func (r root) Current() (service.Current, error) {
	select {
	case <-r.connection.done:
		return service.Current{}, errClosed
	default:
		return r.entry.load(r.connection.poll)
	}
}

// Checkout leases another work tree. It obeys this root's config as well as its own, which an agent that works there can edit.
func (r root) Checkout(path string) (service.Root, error) {
	return r.connection.lease(path, key{root: path, base: r.entry.key.root})
}
