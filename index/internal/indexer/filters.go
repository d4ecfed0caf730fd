package indexer

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/disk"
)

const (
	// filterBatch is how many files are looked at between one published table and the next.
	filterBatch = 4096
	// minToPack is how many filters it takes for their layout to matter.
	minToPack = 512
)

var builders = sync.Pool{New: func() any { return grep.NewBuilder() }}

func (x *Indexer) restoreFilters(ctx context.Context) {
	x.cache.share()
	stored := newTable(nil).with(x.cache.loadFilters(ctx))
	x.alter(func() { x.table = stored })
}

// refreshFilters brings the table up to the latest update.
func (w *writer) refreshFilters(ctx context.Context) error {
	w.mu.Lock()
	update, files, rescan, dirty := w.updates, w.paths, w.rescan > 0, maps.Clone(w.dirty)
	w.mu.Unlock()
	maps.DeleteFunc(dirty, func(_ string, at uint64) bool { return at == resting })

	var err error
	if rescan {
		err = w.rescanAll(ctx, files, dirty)
	} else {
		err = w.refresh(ctx, maps.Keys(dirty), dirty, func(string) {})
	}
	if err != nil {
		return err
	}
	looked := rescan || len(dirty) > 0
	if looked {
		w.reportUnreadable()
	}
	w.cache.saveFilters(ctx, w.table, nil)
	w.alter(func() {
		maps.DeleteFunc(w.dirty, func(_ string, at uint64) bool { return at <= update })
		if len(w.dirty) == 0 {
			w.dirty = map[string]uint64{} // a map never shrinks
		}
		if w.rescan <= update {
			w.rescan = 0
		}
		if w.relist <= update {
			w.relist = 0
		}
		w.progress[Filters] = stageProgress{built: true}
	})
	// Filters that are not packed serve searches too, so packing comes last.
	if looked {
		w.pack(ctx)
	}
	return nil
}

func (w *writer) rescanAll(ctx context.Context, files Paths, dirty map[string]uint64) error {
	w.cache.filters.unshareIf(w.options.Disk.Restricted)
	before := w.table
	listed := make([]bool, len(before.byPath))
	total, seen := 0, 0
	if !w.progress[Filters].built {
		for range files {
			total++
		}
	}
	err := w.refresh(ctx, files, dirty, func(path string) {
		if at, ok := position(before.byPath, path); ok {
			listed[at] = true
		}
		seen++
		if total > 0 && seen%filterBatch == 0 {
			w.alter(func() { w.progress[Filters].done = float64(seen-filterBatch) / float64(total) })
		}
	})
	if err != nil {
		return err
	}
	gone := map[string]*File{}
	for at, f := range before.byPath {
		if !listed[at] {
			gone[f.Path] = nil
		}
	}
	w.publish(ctx, gone)
	return nil
}

// refresh looks at each path, and reads those that are dirty or have a new stamp.
func (w *writer) refresh(ctx context.Context, paths Paths, dirty map[string]uint64, visit func(path string)) error {
	var batch []string
	for path := range paths {
		visit(path)
		batch = append(batch, path)
		if len(batch) == filterBatch {
			if err := w.refreshBatch(ctx, batch, dirty); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	return w.refreshBatch(ctx, batch, dirty)
}

func (w *writer) refreshBatch(ctx context.Context, paths []string, dirty map[string]uint64) error {
	var mu sync.Mutex
	changes := map[string]*File{}
	err := cores.Each(ctx, cores.Count(), len(paths), func(_, i int) error {
		old := w.table.Get(paths[i])
		_, force := dirty[paths[i]]
		if f := w.look(ctx, paths[i], old, force); f != old && ctx.Err() == nil {
			mu.Lock()
			defer mu.Unlock()
			changes[paths[i]] = f
		}
		return nil
	})
	w.publish(ctx, changes)
	return err
}

// look returns the File for a path: the earlier one if that still holds, and nil if there is nothing to search.
func (w *writer) look(ctx context.Context, path string, old *File, force bool) *File {
	kind, stamp, err := w.options.Disk.Stat(path)
	if IsAbsent(err) || err == nil && (kind != disk.Regular || stamp.Size == 0) {
		return nil
	}
	if err == nil && !force && old != nil && old.Known && old.Stamp == stamp {
		return old
	}
	defer runtime.Gosched() // This lets a request in ahead of the scheduler's 10 ms.
	f := newFile(path)
	switch err := w.readFilter(ctx, f); {
	case IsAbsent(err):
		return nil
	case err != nil && old != nil && !old.Known:
		return old
	}
	return f
}

func (w *writer) readFilter(ctx context.Context, f *File) error {
	file, err := w.options.Disk.Reopen(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	if wait := file.Stamp.UntilNextTick(time.Now()); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	builder := builders.Get().(*grep.Builder)
	defer builders.Put(builder)
	f.Filter, err = builder.Build(ctx, file)
	f.Stamp, f.Known = file.Stamp, err == nil
	return err
}

// publish makes changed files visible, stores them, and hands them to the later stages.
func (w *writer) publish(ctx context.Context, changes map[string]*File) {
	if len(changes) == 0 {
		return
	}
	for path, f := range changes {
		if f == nil && !w.isReadable(path) {
			w.cache.filters.written = nil // The log is written anew, without the restricted file's filter.
			w.cache.filters.unshareIf(w.options.Disk.Restricted)
		}
	}
	next := w.table.with(changes)
	for _, b := range w.backlogs {
		b.notice(changes)
	}
	w.alter(func() {
		w.table = next
		for _, b := range w.backlogs {
			w.progress[b.id].behind = len(b.queue)
		}
	})
	w.cache.saveFilters(ctx, next, slices.Collect(maps.Values(changes)))
}

// FilesInPack is how many files, in the order of a search, have their filters side by side.
const FilesInPack = 4096

// pack lays the files and their filters out in memory in the order in which they
// are searched. It does so once many files are new, or half of the packed ones are gone.
func (w *writer) pack(ctx context.Context) {
	all, packed := len(w.table.byPath), 0
	for _, f := range w.table.byPath {
		if f.Filter.Packed() {
			packed++
		}
	}
	if all-packed < max(minToPack, all/8) && 2*packed >= w.packed {
		return
	}
	w.packed = all
	rest := slices.Clone(w.table.ByRank())
	for len(rest) > 0 && ctx.Err() == nil {
		files := make([]File, min(len(rest), FilesInPack))
		filters, moved := make([]*grep.Filter, len(files)), make(map[string]*File, len(files))
		for i := range files {
			files[i], rest[i] = *rest[i], nil // so that the old one can be collected
			filters[i], moved[files[i].Path] = &files[i].Filter, &files[i]
		}
		grep.Pack(filters)
		next := w.table.with(moved)
		w.alter(func() { w.table = next })
		rest = rest[len(files):]
	}
	w.bytesRead += storedSize(w.table)
}

func (w *writer) reportUnreadable() {
	count, first := 0, ""
	for _, f := range slices.Backward(w.table.byPath) {
		if !f.Known {
			count, first = count+1, f.Path
		}
	}
	problem := ""
	if count > 0 {
		problem = fmt.Sprintf("%s cannot be read, and so cannot be searched", AndOthers(first, count))
	}
	w.cache.problems.set("unreadable", problem)
}

// AndOthers names the first of count files, as in "a.go and 2 more".
func AndOthers(first string, count int) string {
	if count == 1 {
		return first
	}
	return fmt.Sprintf("%s and %d more", first, count-1)
}
