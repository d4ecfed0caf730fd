package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/process"
	"github.com/mentionls/mentionls/server/internal/home"
	"github.com/mentionls/mentionls/server/internal/transport"
)

const (
	stopTimeout = 2 * closeTimeout
	// exitTimeout bounds the wait for the exit of a daemon that has let go of everything.
	exitTimeout = 2 * time.Second
	// retireTimeout bounds how long other daemons hold up a new one's start.
	retireTimeout    = 500 * time.Millisecond
	stopPollInterval = 2 * time.Millisecond
)

// Stop ends the daemon of every build that uses these places, and waits until they are gone.
func Stop(ctx context.Context, at places.Places) error {
	all, err := addressesIn(at.Run)
	errs := []error{err}
	for _, a := range all {
		errs = append(errs, a.stop(ctx))
	}
	return errors.Join(errs...)
}

func addressesIn(run string) (all []address, err error) {
	files, err := os.ReadDir(run)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), lockSuffix); ok {
			all = append(all, address(filepath.Join(run, name)))
		}
	}
	return all, err
}

// retireOthers has the other daemons, such as one from before an upgrade, let go of
// the content indexes as soon as no client needs them. One that does not answer keeps them.
func (a address) retireOthers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, retireTimeout)
	defer cancel()
	all, _ := addressesIn(filepath.Dir(string(a)))
	for _, other := range all {
		if other != a && other.askToRetire(ctx) {
			await(ctx, other.clearIfDead)
		}
	}
}

// askToRetire reports whether the daemon is ending, which it may do before it has answered.
func (a address) askToRetire(ctx context.Context) bool {
	conn, err := a.dial(ctx)
	if err != nil {
		return false
	}
	peer := transport.NewClient(conn, nil)
	defer peer.Close()
	ending, err := peer.Call(ctx, methodRetire, nil)
	return string(ending) == "true" || errors.Is(err, transport.ErrConnectionLost)
}

// stop ends the daemon and waits for it. It repeats the request until it is answered or the
// lock is free, because a daemon that is starting holds the lock before it listens.
func (a address) stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	pid := 0
	released := await(ctx, func() bool {
		if pid == 0 {
			pid = a.askToStop(ctx)
		}
		// A busy client may have started a successor already, which then holds the lock.
		return a.clearIfDead() || pid != 0 && !process.IsRunning(pid)
	})
	if !released {
		return fmt.Errorf("the daemon that holds %s did not end within %v; it may be suspended, or run on another host", a.lock(), stopTimeout)
	}
	ctx, cancel = context.WithTimeout(ctx, exitTimeout)
	defer cancel()
	await(ctx, func() bool { return pid == 0 || !process.IsRunning(pid) })
	return nil
}

// askToStop returns the process id of the daemon that it asked, or 0 if none answered.
func (a address) askToStop(ctx context.Context) int {
	conn, err := a.dial(ctx)
	if err != nil {
		return 0
	}
	peer := transport.NewClient(conn, nil)
	defer peer.Close()
	pid, err := ping(ctx, peer)
	if err == nil {
		_, _ = peer.Call(ctx, methodStop, nil) // Its lock tells whether it ended.
	}
	return pid
}

// clearIfDead removes what a daemon left, and reports whether none is running.
func (a address) clearIfDead() bool {
	lock, err := home.TryLockExclusive(a.lock())
	if err != nil {
		return !errors.Is(err, home.ErrLockHeld)
	}
	_ = os.Remove(a.socket()) // Only a crash leaves one.
	lock.Remove()
	return true
}

// await reports whether done came to hold before ctx ended.
func await(ctx context.Context, done func() bool) bool {
	for !done() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(stopPollInterval):
		}
	}
	return true
}
