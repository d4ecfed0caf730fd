package cores

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for each number below count on up to workers goroutines. It
// starts the calls in order, until one returns an error. A panic becomes an
// error, since no caller could recover it on these goroutines.
func Each(ctx context.Context, workers, count int, work func(worker, i int) error) error {
	var group errgroup.Group
	var next atomic.Int64
	for worker := range min(workers, count) {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
				}
				next.Store(int64(count))
			}()
			for err == nil && ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= count {
					break
				}
				err = work(worker, i)
			}
			return err
		})
	}
	err := group.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
