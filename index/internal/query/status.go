package query

import (
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/fulltext"
)

// stage is one pass of indexing. Each waits for those before it.
type stage int

const (
	filterStage stage = iota
	wordStage
	symbolStage
	stageCount
)

func (s stage) String() string { return [...]string{"filters", "words", "symbols"}[s] }

// stageProgress is how far one stage is.
type stageProgress struct {
	built  bool    // its first pass has ended
	done   float64 // the share of that pass
	behind int
	// index is the one that this is about. If the store has another by now, that has yet to be built.
	index *fulltext.Index
}

// Status returns the state of the indexes.
func (e *Engine) Status() Status {
	return Status{
		Progress: e.progress(symbolStage), Filters: e.progress(filterStage), Words: e.progress(wordStage),
		IndexBytes: e.cache.size(), Problems: e.cache.problems.list(),
	}
}

// progress covers the stages up to last.
func (e *Engine) progress(last stage) Progress {
	if !e.indexes() {
		return Progress{Unavailable: true}
	}
	var p Progress
	if last > filterStage && e.cache.unavailable() {
		p.Unavailable, last = true, filterStage
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	// Each stage weighs about as much as it takes.
	weights := [stageCount]float64{1, 8, 24}
	var done, whole float64
	for s, state := range e.stages[:last+1] {
		if stage(s) > filterStage && state.index != e.cache.stores()[s-1].index.Load() {
			state = stageProgress{}
		}
		if state.built {
			state.done = 1
		}
		p.Building = p.Building || !state.built
		p.Behind = max(p.Behind, state.behind)
		done, whole = done+weights[s]*state.done, whole+weights[s]
	}
	p.Behind += len(e.dirty)
	if p.Building {
		p.Done = done / whole
	}
	return p
}

// fresh reports whether the stages up to last have nothing left to do.
func (e *Engine) fresh(last stage) bool { return e.progress(last) == Progress{} }

// alter changes the engine's state, and tells whoever is interested if that shows in the status.
func (e *Engine) alter(change func()) {
	e.mu.Lock()
	stages, dirty := e.stages, len(e.dirty)
	change()
	now := e.stages
	visible := stages != now || dirty != len(e.dirty)
	e.announceLocked()
	e.mu.Unlock()
	for s := range stageCount {
		if now[s].built && !stages[s].built {
			e.options.Log.Info("indexed", zap.Stringer("stage", s))
		}
	}
	if e.cache.problems.takeChange() || visible {
		e.options.OnChange()
	}
}
