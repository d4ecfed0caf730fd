//go:build unix

package daemon

import (
	"os"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/internal/waittest"
)

// checkedHost lets a test step through the daemon's upkeep, by answering each call of Loaded.
type checkedHost struct {
	fakeHost
	loaded chan int
}

func (h *checkedHost) Loaded() int { return <-h.loaded }

func TestTheDaemonEndsOnlyWhenIdle(t *testing.T) {
	f := newFixture(t)
	addr, err := findAddress(f.places, f.executable)
	must(t, err)
	host := &checkedHost{loaded: make(chan int)}
	listening, ended := make(chan struct{}), make(chan error)
	go func() {
		s := &server{address: addr, host: host, log: zap.NewNop(), upkeepInterval: time.Millisecond}
		ended <- s.run(t.Context(), func() { close(listening) })
	}()
	waittest.Receive(t, listening)
	staysWith := func(loaded, checks int) bool {
		for range checks {
			select {
			case host.loaded <- loaded:
			case err := <-ended:
				must(t, err)
				return false
			case <-time.After(waittest.Timeout):
				t.Fatal("the daemon neither checks its workspaces nor ends")
			}
		}
		return true
	}
	if !staysWith(1, 3) {
		t.Fatal("it ended with a workspace loaded")
	}
	s := f.open(nil)
	if !staysWith(0, 3) {
		t.Fatal("it ended with a client connected")
	}
	must(t, s.Close())
	if staysWith(0, 10_000) {
		t.Fatal("it does not end when idle")
	}
	for _, file := range []string{addr.socket(), addr.lock()} {
		if _, err := os.Lstat(file); err == nil {
			t.Errorf("%s is left", file)
		}
	}
	if !host.closed.Load() || host.sessions.Load() != 0 {
		t.Errorf("closed: %v, with %d sessions", host.closed.Load(), host.sessions.Load())
	}
}

func TestMemoryIsTrimmedOnceAfterEachBurst(t *testing.T) {
	const mb = 1 << 20
	var memory trimmer
	for i, check := range []struct {
		allocated uint64
		loaded    int
		due       bool
	}{
		{100 * mb, 2, false}, // busy
		{100 * mb, 2, true},  // quiet after it
		{100 * mb, 2, false}, // nothing new to free
		{102 * mb, 2, false},
		{102 * mb, 2, false}, // too little to be worth it
		{102 * mb, 1, true},  // a workspace was unloaded
		{102 * mb, 1, false},
	} {
		if got := memory.due(check.allocated, check.loaded); got != check.due {
			t.Errorf("check %d: due = %v", i, got)
		}
	}
}
