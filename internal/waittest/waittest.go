// Package waittest gives a test's waits a deadline, so that a fault fails the
// test with a line number instead of hanging the whole run.
package waittest

import (
	"errors"
	"io/fs"
	"os"
	"testing"
	"time"
)

// Timeout is generous, because tests also run on busy machines.
const Timeout = time.Minute

// Receive returns the next value from a channel, or the zero value once it is closed.
func Receive[T any](t testing.TB, from <-chan T) T {
	t.Helper()
	var value T
	select {
	case value = <-from:
	case <-time.After(Timeout):
		t.Fatalf("nothing arrived within %v", Timeout)
	}
	return value
}

// Until returns once a condition holds. what names the thing that is waited for.
func Until(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Timeout); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v for %s", Timeout, what)
		}
	}
}

// Remove deletes a file or a folder, and returns once it is gone. Under Wine, as on older versions of
// Windows, a deleted file stays for as long as anything has it open, such as an indexer.
func Remove(t testing.TB, path string) {
	t.Helper()
	Until(t, "the removal of "+path, func() bool {
		_ = os.RemoveAll(path) // It fails on a folder that still holds such a file, and is tried again.
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist)
	})
}
