package index

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/mentionls/mentionls/index/internal/watch"
)

// Need is how current a snapshot has to be.
type Need uint8

// The needs, least first.
const (
	// NoWait is for a request that the disk can answer as well as the index.
	NoWait Need = iota
	// FirstResults is whatever is indexed, after a moment's wait if that is nothing yet.
	FirstResults
	// QuickScan is FirstResults for a keystroke. Where there are no file events, it also reflects the changes
	// that a look of a millisecond or two finds, and [Snapshot.Checked] tells whether that look covered the tree.
	QuickScan
	// CurrentPaths reflects every entry that came or went before the call.
	CurrentPaths
	// CurrentContent reflects every write as well.
	CurrentContent
)

const (
	// A keystroke looks for changes for glanceBudget, and waits no longer than glanceTimeout for one to be applied.
	glanceBudget, glanceTimeout = 1500 * time.Microsecond, 50 * time.Millisecond
	// Without file events, a request has every file's stamp compared if that was last done longer ago than this.
	compareInterval = 30 * time.Second
)

// moment is a time that several goroutines read and set. It never goes back.
type moment struct{ at atomic.Pointer[time.Time] }

func (m *moment) get() time.Time { return *cmp.Or(m.at.Load(), &time.Time{}) }

func (m *moment) set(to time.Time) {
	for old := m.at.Load(); (old == nil || old.Before(to)) && !m.at.CompareAndSwap(old, &to); {
		old = m.at.Load()
	}
}

// Checked returns the time up to which the paths are known to be right. With file events that is the present.
func (s *Snapshot) Checked() time.Time {
	if !s.state.Polling || s.workspace.options.OneShot {
		return time.Now()
	}
	return s.workspace.checked.get()
}

// Snapshot returns the workspace as one request is to see it.
func (w *Workspace) Snapshot(ctx context.Context, need Need) (*Snapshot, error) {
	w.rules.ExpireIfOld()
	if need == FirstResults || need == QuickScan {
		w.awaitFirstLook(ctx)
	}
	var err error
	switch latest := w.snapshot.Load(); {
	case need >= CurrentPaths:
		err = w.awaitCurrent(ctx, need)
	case need == QuickScan && latest.state.Polling && !latest.state.Building:
		err = w.glance(ctx)
	}
	if err != nil {
		return nil, err
	}
	latest := w.snapshot.Load()
	if latest.state.Polling && need > NoWait {
		w.noteUse(latest)
	}
	return latest, ctx.Err()
}

// AwaitIndexed returns once the content indexes hold the writes that the snapshot has seen, or have failed to, which Status then reports.
// It fails with [ErrClosed] if the workspace is closed before that.
func (s *Snapshot) AwaitIndexed(ctx context.Context) error { return s.workspace.indexer.Wait(ctx) }

// look reports what the watcher finds within a budget, and records a look that found the whole tree unchanged.
func (w *Workspace) look(budget time.Duration) watch.Outlook {
	start, s := time.Now(), w.snapshot.Load()
	outlook := s.watcher.Glance(budget)
	// The watcher is asked first. If the writer has just taken its changes, the second check sees that it is still applying them.
	if outlook == watch.Unchanged && w.applying.Load() {
		return watch.Changed
	}
	if outlook == watch.Unchanged && s.state.Polling {
		w.checked.set(start)
	}
	return outlook
}

func (w *Workspace) glance(ctx context.Context) error {
	// While somebody types, rescans in the background keep up. The first key after a pause has to wait for one.
	const pause = time.Second
	outlook := w.look(glanceBudget)
	paused := time.Since(w.active.get()) > pause && time.Since(w.checked.get()) > pause
	if outlook != watch.Changed && !paused {
		return nil
	}
	brief, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	if err := w.passBarrier(brief, CurrentPaths); brief.Err() == nil {
		return err
	}
	return ctx.Err()
}

func (w *Workspace) awaitCurrent(ctx context.Context, need Need) error {
	if err := w.await(ctx, w.walked); err != nil {
		return err
	}
	// The rules are asked first. If the writer has just taken new ones, the look sees that it is still applying them.
	sameRules := need < CurrentContent || w.rules.Recheck() == w.rulesApplied.Load()
	if sameRules && !w.mustCompare(need) && w.look(math.MaxInt64) == watch.Unchanged {
		return nil
	}
	return w.passBarrier(ctx, need)
}

// mustCompare reports whether a need is met only by comparing every file's stamp. A rescan of folders sees no
// writes. Windows may tell of one only when its cache is flushed, so there a small tree is compared too.
func (w *Workspace) mustCompare(need Need) bool {
	const maxFilesOnWindows = 10_000
	state := w.snapshot.Load().state
	return need == CurrentContent && !w.options.OneShot && (state.Polling || runtime.GOOS == "windows" && state.Files <= maxFilesOnWindows)
}

func (w *Workspace) passBarrier(ctx context.Context, need Need) error {
	b := barrier{need, make(chan struct{})}
	select {
	case w.barriers <- b:
	case <-ctx.Done():
	case <-w.tasks.Life.Done():
	}
	return w.await(ctx, b.passed)
}

// noteUse has a workspace without file events catch up in the background, now that somebody is using it.
func (w *Workspace) noteUse(s *Snapshot) {
	now := time.Now()
	w.active.set(now)
	if s.state.Building || w.options.OneShot {
		return
	}
	if now.Sub(w.compared.get()) > compareInterval {
		w.compared.set(now)
		w.indexer.CompareStamps()
	}
	if now.Sub(w.checked.get()) > minRescanPause {
		select {
		case w.used <- struct{}{}:
		default:
		}
	}
}

// awaitFirstLook waits a little for the first walk, as an empty list closes an editor's popup for good.
func (w *Workspace) awaitFirstLook(ctx context.Context) {
	const timeout = 2 * time.Second
	if w.snapshot.Load().state.Building {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		_ = w.await(ctx, w.shown)
	}
}

func (w *Workspace) await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
	case <-ctx.Done():
	case <-w.tasks.Life.Done():
	}
	// Closing ends the awaited work too, and may leave it half done.
	if ctx.Err() == nil && w.tasks.Life.Err() != nil {
		return ErrClosed
	}
	return ctx.Err()
}
