package indexer

import (
	"context"
	"runtime"
	"slices"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/internal/cores"
)

const (
	// maxBatchFiles limits a batch of tiny files, which cost more than their bytes.
	maxBatchFiles = 2048
	// maxWorkers limits the batches in flight, since each takes tens of megabytes.
	maxWorkers = 4
)

// backlog is the files that one stage has yet to catch up with. Only the writer uses it.
type backlog struct {
	*stage
	id Stage

	target  store // the store that the fields below are about
	queue   []string
	queued  map[string]bool
	removed []string
	longest int // the greatest length that the queue has had, to tell progress by
}

// notice takes in changes to the table.
func (b *backlog) notice(changes map[string]*File) {
	if b.target == nil {
		return
	}
	for path, f := range changes {
		if b.wants(f) {
			b.enqueue(f)
		} else {
			b.removed = append(b.removed, path)
		}
	}
}

func (b *backlog) enqueue(f *File) {
	if !b.queued[f.Path] && !b.target.Holds(f.State()) {
		if b.queued == nil {
			b.queued = map[string]bool{}
		}
		b.queue, b.queued[f.Path] = append(b.queue, f.Path), true
		b.longest = max(b.longest, len(b.queue))
	}
}

// follow works the backlog out afresh if the stage has a new store, and reports whether it has.
func (b *backlog) follow(t *Table) bool {
	target := b.store()
	if target == b.target {
		return false
	}
	*b = backlog{stage: b.stage, id: b.id, target: target}
	if target != nil {
		b.removed = target.Paths()
		for _, f := range t.ByRank() {
			if b.wants(f) {
				b.enqueue(f)
			}
		}
	}
	return true
}

// take removes one batch from the queue.
func (b *backlog) take(t *Table) (batch []*File) {
	for size := int64(0); len(b.queue) > 0 && size < b.batchBytes && len(batch) < maxBatchFiles; b.queue = b.queue[1:] {
		delete(b.queued, b.queue[0])
		if f := t.Get(b.queue[0]); b.wants(f) && !b.target.Holds(f.State()) {
			batch, size = append(batch, f), size+f.Stamp.Size
		}
	}
	return batch
}

// dropRemoved takes the files that have left the table out of a store, and reports whether it could.
func (w *writer) dropRemoved(ctx context.Context, b *backlog) bool {
	if b.follow(w.table) {
		w.alter(func() { w.progress[b.id] = stageProgress{behind: len(b.queue), store: b.target} })
	}
	removed := slices.DeleteFunc(b.removed, func(path string) bool { return b.wants(w.table.Get(path)) })
	b.removed = nil
	if len(removed) == 0 {
		return true
	}
	// A store only marks what it removes, so the text of a file that has become
	// restricted would stay on disk. The store is made anew instead.
	if restricted := slices.DeleteFunc(slices.Clone(removed), w.isReadable); len(restricted) > 0 && holdsAny(b.target, restricted) {
		w.cache.erase(b.stage)
		if w.options.OnErase != nil {
			w.options.OnErase()
		}
		return false
	}
	return w.check(ctx, b, b.target.Remove(ctx, removed))
}

func (x *Indexer) isReadable(path string) bool { return !x.options.Disk.Restricted(path) }

func holdsAny(s store, paths []string) bool {
	held := s.Paths()
	slices.Sort(held)
	return slices.ContainsFunc(paths, func(path string) bool {
		_, found := slices.BinarySearch(held, path)
		return found
	})
}

// check takes a store out of use if it has failed, and reports whether err is nil.
func (w *writer) check(ctx context.Context, b *backlog, err error) bool {
	if err != nil && ctx.Err() == nil {
		w.cache.fail(b.stage, err)
	}
	return err == nil
}

// advance indexes one batch on each worker, and reports whether the backlog is now empty.
func (w *writer) advance(ctx context.Context, b *backlog) bool {
	if b.target == nil {
		return true
	}
	var batches [][]*File
	for len(b.queue) > 0 && len(batches) < min(cores.Count(), maxWorkers) {
		batch := b.take(w.table)
		batches = append(batches, batch)
		for _, f := range batch {
			w.bytesRead += f.Stamp.Size
		}
	}
	err := cores.Each(ctx, len(batches), len(batches), func(_, i int) error { return w.addBatch(ctx, b.target, i, batches[i]) })
	if !w.check(ctx, b, err) {
		return false
	}
	w.alter(func() {
		p := &w.progress[b.id]
		p.behind, p.built = len(b.queue), p.built || len(b.queue) == 0
		if !p.built {
			p.done = 1 - float64(len(b.queue))/float64(b.longest)
		}
	})
	if len(b.queue) > 0 {
		// The filters are most of the heap, and the collector would let garbage grow to match them.
		runtime.GC()
		return false
	}
	b.queue, b.queued = nil, nil
	return true
}

func (w *writer) addBatch(ctx context.Context, target store, worker int, batch []*File) error {
	var unreadable []string
	err := target.Add(ctx, worker, func(yield func(fulltext.File, []byte) bool) {
		var scratch []byte
		for _, f := range batch {
			text, _, err := w.options.Disk.ReadText(f.Path, MaxWordBytes, &scratch)
			if err != nil {
				unreadable = append(unreadable, f.Path) // It has changed again, so another update is on its way.
				continue
			}
			// The text is labelled with its own checksum, since it may be newer than the table.
			if ctx.Err() != nil || !yield(fulltext.File{Path: f.Path, Sum: grep.Checksum(text)}, text) {
				return
			}
			runtime.Gosched() // This lets a request in ahead of the scheduler's 10 ms.
		}
	})
	if err == nil && unreadable != nil {
		err = target.Remove(ctx, unreadable)
	}
	return err
}
