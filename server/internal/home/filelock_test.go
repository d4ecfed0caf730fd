package home

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestSharedHoldersKeepOutAnExclusiveOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	ended, end := context.WithCancel(t.Context())
	end()
	for range 2 {
		lock, err := lockShared(ended, path)
		if err != nil {
			t.Fatal(err)
		}
		defer lock.Release()
	}
	if _, err := LockExclusive(ended, path); !errors.Is(err, ErrLockHeld) {
		t.Errorf("got %v", err)
	}
}

func TestRemovalNeverMakesTwoHolders(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	var (
		holders atomic.Int32
		workers sync.WaitGroup
	)
	for range 8 {
		workers.Go(func() {
			for range 2000 {
				lock, err := TryLockExclusive(path)
				if errors.Is(err, ErrLockHeld) {
					continue
				}
				if err != nil || holders.Add(1) != 1 {
					t.Errorf("%d holders, %v", holders.Load(), err)
					return
				}
				runtime.Gosched()
				holders.Add(-1)
				lock.Remove()
			}
		})
	}
	workers.Wait()
}
