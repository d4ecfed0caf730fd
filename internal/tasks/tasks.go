// Package tasks gives background goroutines an owner that ends them and waits for them.
package tasks

import (
	"context"
	"sync"
)

// Group is the background work of one owner. It is safe for concurrent use.
type Group struct {
	// Life ends when the group is closed.
	Life context.Context
	end  context.CancelFunc
	// mu keeps a task from starting while the group closes.
	mu      sync.Mutex
	running sync.WaitGroup
}

// New returns a group with nothing running.
func New() *Group {
	life, end := context.WithCancel(context.Background())
	return &Group{Life: life, end: end}
}

// Go runs a task until the group is closed. It reports false, and runs nothing, if it is closed already.
func (g *Group) Go(task func(context.Context)) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.Life.Err() != nil {
		return false
	}
	g.running.Go(func() { task(g.Life) })
	return true
}

// Close cancels the tasks and waits for them. It is idempotent.
func (g *Group) Close() {
	g.mu.Lock()
	g.end()
	g.mu.Unlock()
	g.running.Wait()
}
