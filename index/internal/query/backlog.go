package query

import (
	"bytes"
	"context"
	"runtime"
	"slices"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/outline"
)

// Files past these sizes are nearly always data or generated. The exact modes still search them.
const (
	mostWordBytes      = 2 << 20
	mostSymbolBytes    = 1 << 20
	mostGeneratedBytes = 64 << 10
)

// mostBatchFiles bounds a batch of tiny files, which cost more than their bytes.
const mostBatchFiles = 2048

// backlog is the files that one content index has yet to catch up with.
type backlog struct {
	stage      stage
	store      *store
	wants      func(*entry) bool
	analyze    func(context.Context, *fulltext.Analyzer, fulltext.File, []byte) *fulltext.Document
	batchBytes int64

	index   *fulltext.Index // the one that the fields below are about
	queue   []string
	queued  map[string]bool
	removed []string
	longest int // the queue's greatest length, to tell progress
	// analyzers has one for each worker while there is work.
	analyzers []fulltext.Analyzer
}

func hasWords(en *entry) bool {
	return en != nil && en.filter.HasText() && en.stamp.Size <= mostWordBytes
}

func hasSymbols(en *entry) bool {
	return hasWords(en) && en.stamp.Size <= mostSymbolBytes && outline.Outlines(en.path)
}

func analyzeWords(_ context.Context, a *fulltext.Analyzer, file fulltext.File, text []byte) *fulltext.Document {
	return a.Words(file, text)
}

func (x *indexer) analyzeSymbols(ctx context.Context, a *fulltext.Analyzer, file fulltext.File, text []byte) *fulltext.Document {
	if len(text) > mostGeneratedBytes && (outline.Generated(file.Path, text) || isMacroTable(text)) {
		return fulltext.Omitted(file)
	}
	all, err := x.parser.Outline(ctx, file.Path, text)
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		x.options.Log.Warn("outlining a file", zap.String("path", file.Path), zap.Error(err))
		return fulltext.Omitted(file)
	}
	return a.Symbols(file, all)
}

// isMacroTable recognises a header that is little but macros, such as a chip's
// registers. It comes from a generator too, though it seldom says so.
func isMacroTable(text []byte) bool {
	const least = 500
	macros := bytes.Count(text, []byte("\n#define"))
	return macros >= least && 2*macros > bytes.Count(text, []byte("\n"))
}

func (b *backlog) length() int { return len(b.queue) }

// notice takes in changes to the table.
func (b *backlog) notice(changes map[string]*entry) {
	if b.index == nil {
		return
	}
	for path, en := range changes {
		if b.wants(en) {
			b.enqueue(en)
		} else {
			b.removed = append(b.removed, path)
		}
	}
}

func (b *backlog) enqueue(en *entry) {
	if !b.queued[en.path] && !b.index.Holds(en.file()) {
		if b.queued == nil {
			b.queued = map[string]bool{}
		}
		b.queue, b.queued[en.path] = append(b.queue, en.path), true
		b.longest = max(b.longest, len(b.queue))
	}
}

// follow starts afresh if the store has a new index, and reports whether it has.
func (b *backlog) follow(t *table) bool {
	index := b.store.index.Load()
	if index == b.index {
		return false
	}
	b.index, b.queue, b.queued, b.removed, b.longest = index, nil, nil, nil, 0
	if index != nil {
		b.removed = index.Paths()
		for _, en := range t.byRank() {
			if b.wants(en) {
				b.enqueue(en)
			}
		}
	}
	return true
}

// take removes one batch from the queue.
func (b *backlog) take(t *table) (batch []*entry) {
	for size := int64(0); len(b.queue) > 0 && size < b.batchBytes && len(batch) < mostBatchFiles; b.queue = b.queue[1:] {
		delete(b.queued, b.queue[0])
		if en := t.get(b.queue[0]); b.wants(en) && !b.index.Holds(en.file()) {
			batch, size = append(batch, en), size+en.stamp.Size
		}
	}
	return batch
}

// advance does one step of a backlog, and reports whether none is left.
func (x *indexer) advance(ctx context.Context, b *backlog) bool {
	// Both follow at once, so that neither keeps a removed file while the other builds.
	for _, other := range x.backlog {
		if other.follow(x.table) {
			x.alter(func() { x.stages[other.stage] = stageProgress{behind: other.length(), index: other.index} })
		}
	}
	if b.index == nil {
		return true
	}
	if err := x.commitSome(ctx, b); err != nil {
		if ctx.Err() == nil {
			x.cache.fail(b.store, err)
		}
		return false
	}
	x.alter(func() {
		state := &x.stages[b.stage]
		state.behind, state.built = b.length(), state.built || b.length() == 0
		if !state.built {
			state.done = 1 - float64(b.length())/float64(b.longest)
		}
	})
	if b.length() > 0 {
		// The filters are most of the heap, and the collector would let garbage grow to match them.
		runtime.GC()
		return false
	}
	b.queue, b.queued, b.analyzers = nil, nil, nil
	return true
}

// commitSome drops the removed files, and indexes one batch on each worker.
func (x *indexer) commitSome(ctx context.Context, b *backlog) error {
	removed := slices.DeleteFunc(b.removed, func(path string) bool { return b.wants(x.table.get(path)) })
	if b.removed = nil; len(removed) > 0 {
		if err := b.index.Commit(ctx, nil, removed); err != nil {
			return err
		}
	}
	// Each batch in flight takes tens of megabytes.
	const mostWorkers = 4
	var batches [][]*entry
	for b.length() > 0 && len(batches) < min(x.workers, mostWorkers) {
		batch := b.take(x.table)
		batches = append(batches, batch)
		for _, en := range batch {
			x.bytesRead += en.stamp.Size
		}
	}
	for len(b.analyzers) < len(batches) {
		b.analyzers = append(b.analyzers, fulltext.Analyzer{})
	}
	return inParallel(ctx, len(batches), len(batches), func(_, i int) error {
		return x.commitBatch(ctx, b, &b.analyzers[i], batches[i])
	})
}

func (x *indexer) commitBatch(ctx context.Context, b *backlog, analyzer *fulltext.Analyzer, batch []*entry) error {
	var (
		documents []*fulltext.Document
		lost      []string
		scratch   []byte
	)
	for _, en := range batch {
		if err := ctx.Err(); err != nil {
			return err
		}
		text, _, err := x.options.Disk.ReadText(en.path, mostWordBytes, &scratch)
		if err != nil {
			lost = append(lost, en.path) // it has changed again, so another update is on its way
			continue
		}
		// The document is labelled with what was read, which may be newer than the entry.
		if d := b.analyze(ctx, analyzer, fulltext.File{Path: en.path, Sum: grep.Checksum(text)}, text); d != nil {
			documents = append(documents, d)
		}
		runtime.Gosched() // let a request in, ahead of the scheduler's 10 ms
	}
	return b.index.Commit(ctx, documents, lost)
}
