package index

import (
	"context"
	"errors"
	"math"
	"runtime/debug"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/walk"
	"github.com/mentionls/mentionls/index/internal/watch"
	"github.com/mentionls/mentionls/internal/agents"
)

const (
	// Events are gathered for as long as the last batch took, within these bounds.
	minDebounce, maxDebounce = 5 * time.Millisecond, 200 * time.Millisecond
	// Without file events, a rescan comes soon after a request, and otherwise after a pause that grows with the
	// time since anything happened. The factors keep it to a tenth of a core at first, and to a thousandth in the end.
	minRescanPause, minIdlePause, maxIdlePause = 100 * time.Millisecond, 2 * time.Second, 5 * time.Minute
	usedFactor, idleFactor                     = 10, 1000
	// bigWalk is how many entries a walk adds before its garbage is worth handing back at once.
	bigWalk = 200_000
)

// barrier asks the writer to publish all that has changed so far.
type barrier struct {
	need   Need
	passed chan struct{}
}

// writer is the one goroutine that applies changes and publishes snapshots.
type writer struct {
	*Workspace
	watcher watch.Watcher
	walker  *walk.Walker
	polling bool
	// whyPolling is set when polling was not asked for, and events were expected.
	whyPolling error
	took       time.Duration
	// scanned is how long the watcher last took to collect its changes.
	scanned time.Duration
	show    func()
}

func newWriter(w *Workspace) *writer {
	return &writer{Workspace: w, polling: w.options.Poll, show: sync.OnceFunc(func() { close(w.shown) })}
}

func (w *writer) run(ctx context.Context) {
	w.start(ctx)
	defer func() { w.watcher.Close() }()
	close(w.walked)
	w.show()
	for ctx.Err() == nil {
		waiting := w.sleep(ctx)
		need := NoWait
		for _, b := range waiting {
			need = max(need, b.need)
		}
		w.catchUp(ctx, need)
		if ctx.Err() == nil {
			for _, b := range waiting {
				close(b.passed)
			}
		}
	}
}

// start chooses a watcher and walks the whole tree.
func (w *writer) start(ctx context.Context) {
	if w.options.OneShot {
		w.watcher = watch.None{}
	} else if !w.polling {
		var err error
		w.watcher, err = watch.Events(w.disk)
		if !errors.Is(err, errors.ErrUnsupported) {
			w.whyPolling = err
		}
		w.polling = err != nil
	}
	if w.polling && !w.options.OneShot {
		w.watcher = watch.Poll(w.disk)
	}
	w.walker = walk.New(w.disk, w.options.Ignore, w.watcher, walk.MaxEntries)
	start, changes := time.Now(), w.watcher.Collect()
	changes.Lost = true
	w.rulesApplied.Store(w.rules.Recheck())
	w.apply(ctx, changes, true)
	w.checked.set(start)
}

// sleep returns when there may be changes to apply, with the barriers that wait on them.
func (w *writer) sleep(ctx context.Context) (waiting []barrier) {
	ready := w.watcher.Ready()
	var timer <-chan time.Time
	if w.polling && !w.options.OneShot {
		timer = time.After(idlePause(time.Since(w.active.get()), w.scanned))
	}
	for len(waiting) == 0 {
		select {
		case <-ready:
			ready, timer = nil, time.After(min(max(w.took, minDebounce), maxDebounce))
		case <-w.used:
			timer = time.After(time.Until(w.checked.get().Add(max(minRescanPause, usedFactor*w.scanned))))
		case b := <-w.barriers:
			waiting = append(waiting, b)
		case <-timer:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
	for {
		select {
		case b := <-w.barriers:
			waiting = append(waiting, b)
		default:
			return waiting
		}
	}
}

// idlePause is how long to wait for the next rescan, if nothing has happened for so long and a rescan takes so long.
func idlePause(quiet, scan time.Duration) time.Duration {
	return max(minIdlePause, 2*usedFactor*scan, min(quiet, idleFactor*scan, maxIdlePause))
}

func (w *writer) catchUp(ctx context.Context, need Need) {
	start := time.Now()
	compare := w.mustCompare(need)
	// A rescan that finds nothing must not hold up a keystroke, so it first looks without taking anything.
	unchanged := w.polling && w.watcher.Glance(math.MaxInt64) == watch.Unchanged
	w.applying.Store(true)
	defer w.applying.Store(false)
	changes := watch.None{}.Collect()
	if !unchanged {
		changes = w.watcher.Collect()
	}
	w.scanned = time.Since(start)
	if w.rulesChanged(changes) {
		compare, changes.Followed = true, true
	}
	if compare || !changes.Empty() {
		w.active.set(start)
		w.apply(ctx, changes, compare)
	}
	w.checked.set(start)
	w.took = time.Since(start)
}

// rulesChanged reports whether other files may be restricted than the indexes were built for.
func (w *writer) rulesChanged(changes watch.Changes) bool {
	touched := false
	for path := range changes.Files {
		touched = touched || agents.IsRuleFile(path)
	}
	version := w.rules.Recheck()
	return w.rulesApplied.Swap(version) != version || touched
}

func (w *writer) apply(ctx context.Context, changes watch.Changes, compare bool) {
	before := w.snapshot.Load()
	outcome := w.walker.Refresh(ctx, changes, func() {
		if before.state.Building {
			w.publish(before, true, true, false)
			w.show()
		}
	})
	if ctx.Err() != nil {
		return
	}
	if err := w.watcher.Err(); err != nil {
		w.options.Log.Warn("falling back to rescanning", zap.String("root", w.options.Root), zap.Error(err))
		w.watcher.Close()
		w.polling, w.whyPolling = true, err
		w.start(ctx)
		return
	}
	// A link may have been given another target, which leaves the table as it was.
	if (compare || len(changes.Folders)+len(changes.Entries) > 0) && w.disk.SetLinks(w.walker.Links()) {
		compare, changes.Followed = true, true
	}
	// A comparison finds the new files by itself, and spares those that the stored index has.
	compare = compare || changes.Lost || outcome.Sweeping
	if !compare {
		for _, path := range outcome.Touched {
			changes.Files[path] = struct{}{}
		}
	}
	table := w.walker.Table()
	written, nowIgnored := w.indexable(before.table, table, changes.Files)
	compare = compare || nowIgnored
	if compare {
		w.compared.set(time.Now())
	}
	if compare || len(written) > 0 {
		w.indexer.Update(w.filesOf(table, 0), written, compare)
	}
	w.publish(before, false, len(written) > 0, changes.Followed || changes.Lost)
	w.journal.add(w.snapshot.Load(), changes)
	_, _, was := before.table.Counts()
	if _, _, now := table.Counts(); now-was > bigWalk && !w.options.OneShot {
		w.tasks.Go(func(context.Context) { debug.FreeOSMemory() })
	}
}

// indexable keeps the changed files that the content index holds or should
// hold. It also reports whether one of them has become ignored, though it is still there.
func (w *writer) indexable(before, after *paths.Table, changed map[string]struct{}) (written []string, nowIgnored bool) {
	for path := range changed {
		oldFlags, was := before.Lookup(path)
		newFlags, is := after.Lookup(path)
		was, is = was && oldFlags == 0, is && newFlags == 0
		if was && newFlags == paths.Ignored {
			nowIgnored = true
		} else if (was || is) && !w.disk.Restricted(path) {
			written = append(written, path)
		}
	}
	return written, nowIgnored
}

// publish makes the walker's table the next snapshot. written says that indexed files changed, and ofGit that git's own may have.
func (w *writer) publish(before *Snapshot, building, written, ofGit bool) {
	last := w.snapshot.Load()
	next := &Snapshot{
		workspace: w.Workspace, table: w.walker.Table(), watcher: w.watcher, problems: w.walker.Problems(), partials: w.walker.Partials(), state: last.state,
	}
	next.state.Building, next.state.Polling, next.state.WorkTree = building, w.polling, ""
	next.state.Files, next.state.Directories, _ = next.table.Counts()
	if repo, ok := w.walker.Repo(); ok {
		next.state.WorkTree = repo.Top
	}
	if w.whyPolling != nil {
		next.problems = append(next.problems, "changes are found by rescanning: "+w.whyPolling.Error())
	}
	if next.table != last.table {
		next.state.PathGeneration++
	}
	if ofGit {
		next.state.GitGeneration++
	}
	changed := written || ofGit || next.table != last.table
	if changed {
		next.state.Generation++
	}
	w.snapshot.Store(next)
	if changed || before.state.Building {
		w.options.OnChange()
	}
}
