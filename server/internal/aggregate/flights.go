package aggregate

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
)

// Flights merges identical reads that are under way at the same time. No
// result is kept. The zero value is ready. Unlike with singleflight, each caller
// cancels alone, and the work is cancelled when the last one has.
type Flights struct {
	mu      sync.Mutex
	flying  map[any]*flight // guarded by mu, as is each flight's callers
	running sync.WaitGroup
}

type flight struct {
	callers int
	cancel  context.CancelFunc
	done    chan struct{}
	result  any
	err     error
}

// Share returns the result of work, or of the work already under way for an equal key.
func Share[R any](ctx context.Context, flights *Flights, key any, work func(context.Context) (R, error)) (R, error) {
	f := flights.join(ctx, key, func(ctx context.Context) (any, error) { return work(ctx) })
	defer flights.leave(key, f)
	var result R
	select {
	case <-f.done:
		result, _ = f.result.(R)
		return result, f.err
	case <-ctx.Done():
		return result, ctx.Err()
	}
}

func (fs *Flights) join(ctx context.Context, key any, work func(context.Context) (any, error)) *flight {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.flying[key]
	if f == nil {
		f = &flight{done: make(chan struct{})}
		ctx, f.cancel = context.WithCancel(context.WithoutCancel(ctx))
		if fs.flying == nil {
			fs.flying = map[any]*flight{}
		}
		fs.flying[key] = f
		fs.running.Go(func() {
			defer close(f.done)
			defer fs.forget(key, f)
			defer func() {
				if cause := recover(); cause != nil {
					f.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
				}
			}()
			f.result, f.err = work(ctx)
		})
	}
	f.callers++
	return f
}

func (fs *Flights) forget(key any, f *flight) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if fs.flying[key] == f {
		delete(fs.flying, key)
	}
}

func (fs *Flights) leave(key any, f *flight) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f.callers--
	if f.callers == 0 {
		f.cancel()
		if fs.flying[key] == f {
			delete(fs.flying, key)
		}
	}
}

// Detach keeps later callers from joining the work that is under way, as a write has outdated it.
func (fs *Flights) Detach() {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	clear(fs.flying)
}

// Wait returns when all work has ended. No Share may start meanwhile.
func (fs *Flights) Wait() { fs.running.Wait() }
