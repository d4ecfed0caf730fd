package query

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/internal/disk"
)

const (
	// filterBatch is how many files are looked at between one published table and the next.
	filterBatch = 4096
	// leastToShelve is how many filters it takes for their layout to matter.
	leastToShelve = 512
)

var builders = sync.Pool{New: func() any { return grep.NewBuilder() }}

func (e *Engine) restoreFilters(ctx context.Context) {
	stored := newTable(nil).with(e.cache.loadFilters(ctx))
	e.alter(func() { e.table = stored })
}

// refreshFilters brings the table up to the latest update, whose number it returns.
func (x *indexer) refreshFilters(ctx context.Context) (uint64, error) {
	x.mu.Lock()
	update, files, rescan, dirty := x.updates, x.files, x.rescan > 0, maps.Clone(x.dirty)
	x.mu.Unlock()

	var err error
	if rescan {
		err = x.rescanAll(ctx, files, dirty)
	} else {
		err = x.refresh(ctx, maps.Keys(dirty), dirty, func(string) {})
	}
	if err != nil {
		return update, err
	}
	looked := rescan || len(dirty) > 0
	if looked {
		x.reportUnreadable()
	}
	x.cache.saveFilters(ctx, x.table, nil)
	x.alter(func() {
		maps.DeleteFunc(x.dirty, func(_ string, at uint64) bool { return at <= update })
		if len(x.dirty) == 0 {
			x.dirty = map[string]uint64{} // a map never shrinks
		}
		if x.rescan <= update {
			x.rescan = 0
		}
		x.stages[filterStage] = stageProgress{built: true}
	})
	// Loose filters serve searches too, so this comes last.
	if looked {
		x.shelve(ctx)
	}
	return update, nil
}

func (x *indexer) rescanAll(ctx context.Context, files Files, dirty map[string]uint64) error {
	before := x.table
	listed := make([]bool, len(before.byPath))
	total, seen := 0, 0
	if !x.stages[filterStage].built {
		for range files {
			total++
		}
	}
	err := x.refresh(ctx, files, dirty, func(path string) {
		if at, ok := position(before.byPath, path); ok {
			listed[at] = true
		}
		if seen++; total > 0 && seen%filterBatch == 0 {
			x.alter(func() { x.stages[filterStage].done = float64(seen-filterBatch) / float64(total) })
		}
	})
	if err != nil {
		return err
	}
	gone := map[string]*entry{}
	for at, en := range before.byPath {
		if !listed[at] {
			gone[en.path] = nil
		}
	}
	x.publish(ctx, gone)
	return nil
}

// refresh looks at each path, and reads those that are dirty or have a new stamp.
func (x *indexer) refresh(ctx context.Context, paths Files, dirty map[string]uint64, visit func(path string)) error {
	var batch []string
	for path := range paths {
		visit(path)
		if batch = append(batch, path); len(batch) == filterBatch {
			if err := x.refreshBatch(ctx, batch, dirty); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	return x.refreshBatch(ctx, batch, dirty)
}

func (x *indexer) refreshBatch(ctx context.Context, paths []string, dirty map[string]uint64) error {
	var mu sync.Mutex
	changes := map[string]*entry{}
	err := inParallel(ctx, x.workers, len(paths), func(_, i int) error {
		old := x.table.get(paths[i])
		_, force := dirty[paths[i]]
		if en := x.look(ctx, paths[i], old, force); en != old && ctx.Err() == nil {
			mu.Lock()
			defer mu.Unlock()
			changes[paths[i]] = en
		}
		return nil
	})
	x.publish(ctx, changes)
	return err
}

// look returns a path's entry: old if that still holds, and nil if there is nothing to search.
func (x *indexer) look(ctx context.Context, path string, old *entry, force bool) *entry {
	kind, stamp, err := x.options.Disk.Stat(path)
	if isAbsent(err) || err == nil && (kind != disk.Regular || stamp.Size == 0) {
		return nil
	}
	if err == nil && !force && old != nil && old.known && old.stamp == stamp {
		return old
	}
	defer runtime.Gosched() // let a request in, ahead of the scheduler's 10 ms
	en := newEntry(path)
	switch err := x.readFilter(ctx, en); {
	case isAbsent(err):
		return nil
	case err != nil && old != nil && !old.known:
		return old
	}
	return en
}

func (x *indexer) readFilter(ctx context.Context, en *entry) error {
	file, err := x.options.Disk.Reopen(en.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if wait := untilNextTick(file.Stamp, time.Now()); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	builder := builders.Get().(*grep.Builder)
	defer builders.Put(builder)
	en.filter, err = builder.Build(ctx, file)
	en.stamp, en.known = file.Stamp, err == nil
	return err
}

// untilNextTick is how long a file could still be written without getting a new
// stamp. What is read after that is either final or marked as changed.
func untilNextTick(stamp disk.Stamp, now time.Time) time.Duration {
	last, tick := stamp.Changed, 16*time.Millisecond
	if last == 0 {
		last = stamp.Modified
	}
	if last%int64(time.Second) == 0 {
		tick = 2 * time.Second // a file system that keeps no fractions
	}
	if age := now.Sub(time.Unix(0, last)); age >= 0 && age < tick {
		return tick - age
	}
	return 0
}

// publish makes changed entries visible, stores them, and hands them to the later stages.
func (x *indexer) publish(ctx context.Context, changes map[string]*entry) {
	if len(changes) == 0 {
		return
	}
	next := x.table.with(changes)
	for _, b := range x.backlog {
		b.notice(changes)
	}
	x.alter(func() {
		x.table = next
		for _, b := range x.backlog {
			x.stages[b.stage].behind = b.length()
		}
	})
	x.cache.saveFilters(ctx, next, slices.Collect(maps.Values(changes)))
}

// shelve lays the entries and their filters out in the order in which they are
// searched, once enough of them are new, or enough of a shelf is out of date.
func (x *indexer) shelve(ctx context.Context) {
	all, shelved := len(x.table.byPath), 0
	for _, en := range x.table.byPath {
		if en.filter.Shelved() {
			shelved++
		}
	}
	if all-shelved < max(leastToShelve, all/8) && 2*shelved >= x.shelved {
		return
	}
	x.shelved = all
	rest := slices.Clone(x.table.byRank())
	for len(rest) > 0 && ctx.Err() == nil {
		entries := make([]entry, min(len(rest), filterBatch))
		filters, moved := make([]*grep.Filter, len(entries)), make(map[string]*entry, len(entries))
		for i := range entries {
			entries[i], rest[i] = *rest[i], nil // so that the old one can be collected
			filters[i], moved[entries[i].path] = &entries[i].filter, &entries[i]
		}
		grep.Shelve(filters)
		next := x.table.with(moved)
		x.alter(func() { x.table = next })
		rest = rest[len(entries):]
	}
	x.bytesRead += storedSize(x.table)
}

func (x *indexer) reportUnreadable() {
	count, first := 0, ""
	for _, en := range slices.Backward(x.table.byPath) {
		if !en.known {
			count, first = count+1, en.path
		}
	}
	problem := ""
	if count > 0 {
		problem = fmt.Sprintf("%s cannot be read, and so cannot be searched", andOthers(first, count))
	}
	x.cache.problems.set("unreadable", problem)
}

// andOthers names the first of count files.
func andOthers(first string, count int) string {
	if count == 1 {
		return first
	}
	return fmt.Sprintf("%s and %d more", first, count-1)
}
