package aggregate

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhichCallersShareARun(t *testing.T) {
	// Each run takes ten seconds, and ignores its context. A caller gets the number of its run, or 0 once its patience ends.
	type caller struct {
		at, patience time.Duration
		key          string
		detaches     bool
		want         int32
	}
	for name, callers := range map[string][]caller{
		"an equal key shares":           {{0, 99, "a", false, 1}, {1, 99, "b", false, 2}, {2, 99, "a", false, 1}},
		"no result is kept":             {{0, 99, "a", false, 1}, {11, 99, "a", false, 2}},
		"a run outlives its starter":    {{0, 2, "a", false, 0}, {1, 99, "a", false, 1}, {3, 99, "a", false, 1}},
		"nobody joins an abandoned run": {{0, 2, "a", false, 0}, {3, 99, "a", false, 2}, {11, 99, "a", false, 2}},
		"nobody joins an outdated run":  {{0, 99, "a", false, 1}, {3, 99, "a", true, 2}, {11, 99, "a", false, 2}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var flights Flights
			var runs atomic.Int32
			var all sync.WaitGroup
			for i, c := range callers {
				all.Go(func() {
					time.Sleep(c.at * time.Second)
					if c.detaches {
						flights.Detach()
					}
					ctx, cancel := context.WithTimeout(t.Context(), c.patience*time.Second)
					defer cancel()
					got, err := Share(ctx, &flights, c.key, func(ctx context.Context) (int32, error) {
						run := runs.Add(1)
						time.Sleep(10 * time.Second)
						return run, ctx.Err()
					})
					if got != c.want || (err != nil) != (c.want == 0) {
						t.Errorf("%s: caller %d got %d, %v", name, i, got, err)
					}
				})
			}
			all.Wait()
			flights.Wait()
		})
	}
}

func TestAPanicIsAnErrorAndTheKeyServesAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var flights Flights
		if _, err := Share(t.Context(), &flights, "key", func(context.Context) (int, error) { panic("oops") }); err == nil || !strings.Contains(err.Error(), "oops") {
			t.Errorf("got %v", err)
		}
		if got, err := Share(t.Context(), &flights, "key", func(context.Context) (int, error) { return 1, nil }); got != 1 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	})
}

func TestMergedCallersCancelAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var flights Flights
		var runs atomic.Int32
		release := make(chan struct{})
		call := func(ctx context.Context) <-chan error {
			done := make(chan error, 1)
			go func() {
				_, err := Share(ctx, &flights, "key", func(ctx context.Context) (int, error) {
					runs.Add(1)
					select {
					case <-release:
					case <-ctx.Done():
					}
					return 0, ctx.Err()
				})
				done <- err
			}()
			synctest.Wait()
			return done
		}
		leaving, leave := context.WithCancel(t.Context())
		first, second := call(leaving), call(t.Context())
		leave()
		if err := <-first; !errors.Is(err, context.Canceled) {
			t.Errorf("the caller that left got %v", err)
		}
		release <- struct{}{}
		if err := <-second; err != nil || runs.Load() != 1 {
			t.Errorf("the caller that stayed got %v after %d runs", err, runs.Load())
		}
		// No result was kept, and work that its last caller leaves is cancelled.
		leaving, leave = context.WithCancel(t.Context())
		call(leaving)
		leave()
		flights.Wait()
		if runs.Load() != 2 {
			t.Errorf("%d runs", runs.Load())
		}
	})
}
