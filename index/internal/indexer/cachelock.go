package indexer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// One process at a time holds a cache, by a lock on a file in it.

func (c *cache) takeLock() error {
	if c.lock != nil {
		return nil
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(c.dir, "lock"), flock.SetPermissions(0o600))
	if held, err := lock.TryLock(); err != nil {
		return err
	} else if !held {
		return c.whoHolds()
	}
	executable, _ := os.Executable()
	// This only serves a message, which can do without it.
	_ = os.WriteFile(filepath.Join(c.dir, holderFile), fmt.Appendf(nil, "process %d, %s", os.Getpid(), executable), 0o600)
	c.lock = lock
	return nil
}

// whoHolds returns errHeld with the holder's name.
func (c *cache) whoHolds() error {
	holder, _ := os.ReadFile(filepath.Join(c.dir, holderFile))
	return fmt.Errorf("%w (%s); end that one to free it", errHeld, cmp.Or(string(holder), "perhaps an editor that runs an earlier version"))
}

// releaseIfLost starts over if the lock's file was deleted, since it then keeps nobody out.
func (c *cache) releaseIfLost() {
	if c.lock == nil {
		return
	}
	held, _ := c.lock.Stat()
	if now, err := os.Stat(c.lock.Path()); err != nil || !os.SameFile(held, now) {
		_ = c.release() // Closing the file frees the lock in any case.
	}
}

// release closes the stores and releases the lock.
func (c *cache) release() error {
	for _, s := range c.stages {
		c.closeStore(s)
	}
	lock := c.lock
	c.lock = nil
	if lock == nil {
		return nil
	}
	_ = os.Remove(filepath.Join(c.dir, holderFile)) // The next holder writes it anew.
	return lock.Close()
}
