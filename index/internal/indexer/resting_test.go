package indexer

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mentionls/mentionls/internal/disk"
)

func TestAFileThatKeepsChangingIsIndexedLessAndLess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		x := Open(Options{Disk: disk.New(t.TempDir(), disk.Options{}), CacheDir: t.TempDir(), Lazy: true})
		defer x.Close()
		// updatesIn changes a file 50 times a second, and returns how often the writer was given it.
		updatesIn := func(span time.Duration) uint64 {
			count := func() uint64 {
				x.mu.Lock()
				defer x.mu.Unlock()
				return x.updates
			}
			before := count()
			for range span / (20 * time.Millisecond) {
				x.Update(slices.Values([]string{"app.log"}), []string{"app.log"}, false)
				time.Sleep(20 * time.Millisecond)
			}
			return count() - before
		}
		if first, later := updatesIn(time.Minute), updatesIn(5*time.Minute); first > 12 || later < 4 || later > 6 {
			t.Errorf("%d updates in the first minute, and %d in the next five", first, later)
		}
		time.Sleep(calmAfter + time.Millisecond)
		if got := updatesIn(40 * time.Millisecond); got != 2 {
			t.Errorf("after a calm, two changes made %d updates", got)
		}
	})
}
