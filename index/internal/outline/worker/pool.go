package worker

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mentionls/mentionls/internal/cores"
)

// ErrClosed is the answer of a Pool that has been closed.
var ErrClosed = errors.New("the worker pool is closed")

// A worker holds itself to its CPU budget. The clock only catches one that is
// stuck without running, and allows for how little CPU a busy machine leaves it.
const foregroundSlack, backgroundSlack = 5, 100

// Pool runs at most one worker for each core. It starts them on demand and stops those that stay idle.
type Pool struct {
	mode      string
	slack     time.Duration
	idleAfter time.Duration
	slots     chan struct{}
	// closed ends with Close, which interrupts the calls in flight.
	closed   context.Context
	close    context.CancelFunc
	children sync.WaitGroup

	mu   sync.Mutex
	idle []*process // guarded by mu; the latest used is last, so that spare ones expire
}

// NewPool returns a Pool with no workers yet. Those of a lowPriority one yield the CPU to all else.
func NewPool(lowPriority bool, idleAfter time.Duration) *Pool {
	p := &Pool{mode: foreground, slack: foregroundSlack, idleAfter: idleAfter, slots: make(chan struct{}, cores.Count())}
	if lowPriority {
		p.mode, p.slack = background, backgroundSlack
	}
	p.closed, p.close = context.WithCancel(context.Background())
	return p
}

// Call has a worker answer a request within a budget of CPU time.
func (p *Pool) Call(ctx context.Context, request []byte, budget time.Duration) ([]byte, error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	limited, cancel := context.WithTimeout(ctx, budget*p.slack)
	defer cancel()
	defer context.AfterFunc(p.closed, cancel)()

	for ctx.Err() == nil {
		child, reused, err := p.acquire()
		if err != nil {
			return nil, err
		}
		reply, err := child.exchange(limited, request, budget)
		p.release(child)
		switch {
		case err == nil:
			return reply, nil
		case p.closed.Err() != nil:
			return nil, ErrClosed
		case ctx.Err() == nil && (!reused || !errors.Is(err, errUndelivered)):
			return nil, err
		}
		// A worker that died while idle says nothing about this request.
	}
	return nil, ctx.Err()
}

func (p *Pool) acquire() (child *process, reused bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed.Err() != nil {
		return nil, false, ErrClosed
	}
	if last := len(p.idle) - 1; last >= 0 {
		child, p.idle = p.idle[last], p.idle[:last]
		child.expiry.Stop()
		return child, true, nil
	}
	if child, err = start(p.mode); err == nil {
		p.children.Add(1)
	}
	return child, false, err
}

func (p *Pool) release(child *process) {
	p.mu.Lock()
	keep := !child.spent && p.closed.Err() == nil
	if keep {
		p.idle = append(p.idle, child)
		child.expiry = time.AfterFunc(p.idleAfter, func() { p.expire(child) })
	}
	p.mu.Unlock()
	if !keep {
		p.stop(child)
	}
}

// expire stops a worker unless a call has taken it meanwhile.
func (p *Pool) expire(child *process) {
	p.mu.Lock()
	i := slices.Index(p.idle, child)
	if i >= 0 {
		child.expiry.Stop()
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	p.mu.Unlock()
	if i >= 0 {
		p.stop(child)
	}
}

func (p *Pool) stop(child *process) {
	child.stop()
	p.children.Done()
}

// Close stops every worker and waits until they are gone. It may be called again.
func (p *Pool) Close() {
	p.mu.Lock()
	p.close()
	idle := slices.Clone(p.idle)
	p.mu.Unlock()
	for _, child := range idle {
		p.expire(child)
	}
	p.children.Wait()
}
