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
	// Nothing is for a request that the disk can answer as well as the index. It never waits.
	Nothing Need = iota
	// Anything is whatever is indexed, after a moment's wait if that is nothing yet.
	Anything
	// Glanced is for a keystroke where there are no file events. It reflects the changes that a look
	// of a millisecond or two finds, and [Snapshot.Checked] tells whether that look covered the tree.
	Glanced
	// CurrentPaths reflects every entry that came or went before the call.
	CurrentPaths
	// CurrentContent reflects every write as well.
	CurrentContent
	// FullyIndexed also waits until the content indexes hold those writes, or have failed to.
	FullyIndexed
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
	if need == FullyIndexed {
		snapshot, err := w.Snapshot(ctx, CurrentContent)
		// An index that cannot become fresh is what Status then reports.
		if err == nil && !isTooBroad(w.options.Root) && w.indexer.Wait(ctx) != nil {
			err = ctx.Err()
		}
		return snapshot, err
	}
	w.rules.ExpireIfOld()
	if need == Anything || need == Glanced {
		w.awaitFirstLook(ctx)
	}
	var err error
	switch latest := w.snapshot.Load(); {
	case need >= CurrentPaths:
		err = w.awaitCurrent(ctx, need)
	case need == Glanced && !latest.state.Building:
		err = w.glance(ctx)
	}
	if err != nil {
		return nil, err
	}
	latest := w.snapshot.Load()
	if latest.state.Polling && need > Nothing {
		w.noteUse(latest)
	}
	return latest, ctx.Err()
}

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
	if w.look(glanceBudget) != watch.Changed {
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
	if !w.mustCompare(need) && w.look(math.MaxInt64) == watch.Unchanged && (need < CurrentContent || w.rules.Recheck() == w.rulesApplied.Load()) {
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
	case <-w.life.Done():
	}
	return w.await(ctx, b.passed)
}

// noteUse has a workspace without file events catch up in the background, now that somebody is using it.
func (w *Workspace) noteUse(s *Snapshot) {
	now := time.Now()
	if w.active.set(now); s.state.Building || w.options.OneShot {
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
	case <-w.life.Done():
	}
	// Closing ends the awaited work too, and may leave it half done.
	if ctx.Err() == nil && w.life.Err() != nil {
		return ErrClosed
	}
	return ctx.Err()
}
