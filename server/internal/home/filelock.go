package home

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// retryEvery paces a wait, since the system's own cannot be cancelled. A free lock is taken at once.
const retryEvery = 2 * time.Millisecond

// ErrLockHeld says that another holder has the lock.
var ErrLockHeld = errors.New("the lock is held")

// Lock is held between processes, on a file that the holder of an exclusive lock may
// remove. What the file contains never matters, and a lock ends with its process.
type Lock struct{ file *flock.Flock }

// lockShared waits until no one holds path exclusively, or until ctx ends.
func lockShared(ctx context.Context, path string) (Lock, error) {
	return wait(ctx, path, (*flock.Flock).TryRLock)
}

// LockExclusive waits until no one holds path, or until ctx ends.
func LockExclusive(ctx context.Context, path string) (Lock, error) {
	return wait(ctx, path, (*flock.Flock).TryLock)
}

// TryLockExclusive is LockExclusive without the wait.
func TryLockExclusive(path string) (Lock, error) { return try(path, (*flock.Flock).TryLock) }

// Release lets go of the lock.
func (l Lock) Release() { l.file.Close() }

// Remove deletes the file of an exclusive lock, and lets go of it.
func (l Lock) Remove() {
	if l.isCurrent() {
		// Windows keeps a file that is open, and the next holder uses it again.
		_ = os.Remove(l.file.Path())
	}
	l.Release()
}

func wait(ctx context.Context, path string, take func(*flock.Flock) (bool, error)) (Lock, error) {
	for {
		lock, err := try(path, take)
		if !errors.Is(err, ErrLockHeld) {
			return lock, err
		}
		select {
		case <-ctx.Done():
			return Lock{}, err
		case <-time.After(retryEvery):
		}
	}
}

func try(path string, take func(*flock.Flock) (bool, error)) (Lock, error) {
	lock := Lock{flock.New(path)}
	taken, err := take(lock.file)
	switch {
	case err != nil:
		return Lock{}, fmt.Errorf("locking %s: %w", path, err)
	case taken && lock.isCurrent():
		return lock, nil
	}
	lock.Release()
	return Lock{}, fmt.Errorf("locking %s: %w", path, ErrLockHeld)
}

// isCurrent reports whether the locked file still has its name. Its last
// holder may have removed it between our opening it and our locking it.
func (l Lock) isCurrent() bool {
	held, err := l.file.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(l.file.Path())
	return err == nil && os.SameFile(held, named)
}
