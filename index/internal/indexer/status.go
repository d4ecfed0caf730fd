package indexer

import (
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
)

// Progress says how far the indexes are behind the files. The zero value is fresh.
type Progress struct {
	// Building is set until the first pass over all files has ended.
	Building bool
	// Unavailable is set when there is no content index, so waiting will not help.
	Unavailable bool
	// Done runs from 0 to 1 while building.
	Done float64
	// Behind counts the files that wait to be indexed.
	Behind int
}

// Status is the state of all the indexes.
type Status struct {
	Progress Progress
	// IndexBytes is the size on disk of all that is stored.
	IndexBytes int64
	Problems   []string
}

// stageProgress is how far one stage is.
type stageProgress struct {
	built  bool    // its first pass has ended
	done   float64 // the share of that pass
	behind int
	// store is the one that this is about. If the stage has another by now, that one has yet to be built.
	store store
}

// Status returns the state of the indexes.
func (x *Indexer) Status() Status {
	return Status{Progress: x.Progress(stageCount - 1), IndexBytes: x.cache.size(), Problems: x.cache.problems.list()}
}

// Progress sums up the stages from the first to last.
func (x *Indexer) Progress(last Stage) Progress {
	if !x.enabled() {
		return Progress{Unavailable: true}
	}
	var p Progress
	if last > Filters && x.cache.unavailable() {
		p.Unavailable, last = true, Filters
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	var done, whole float64
	for id, s := range x.stages[:last+1] {
		if s.idle.Load() || Stage(id) == Vectors && x.options.Models.Static == nil {
			continue
		}
		state := x.progress[id]
		if state.store != s.store() {
			state = stageProgress{}
		}
		if state.built {
			state.done = 1
		}
		p.Building = p.Building || !state.built
		p.Behind = max(p.Behind, state.behind)
		done, whole = done+s.cost*state.done, whole+s.cost
	}
	p.Behind += len(x.dirty)
	if p.Building {
		p.Done = done / whole
	}
	return p
}

// Fresh reports whether the stages from the first to last have nothing left to do.
func (x *Indexer) Fresh(last Stage) bool { return x.Progress(last) == Progress{} }

// alter changes the state that mu guards, and calls OnChange if the change shows in the status.
func (x *Indexer) alter(change func()) {
	x.mu.Lock()
	before, dirty := x.progress, len(x.dirty)
	change()
	after := x.progress
	visible := before != after || dirty != len(x.dirty)
	x.broadcastLocked()
	x.mu.Unlock()
	for id, s := range x.stages {
		if after[id].built && !before[id].built {
			x.options.Log.Info("indexed", zap.String("stage", s.name))
		}
	}
	if x.cache.problems.takeChange() || visible {
		x.options.OnChange()
	}
}

// Freshness returns the progress as the protocol tells it.
func (p Progress) Freshness() capabilities.Freshness {
	switch {
	case p.Building:
		return capabilities.Freshness{State: capabilities.Building, Progress: p.Done, Behind: p.Behind}
	case p.Unavailable || p.Behind > 0:
		return capabilities.Freshness{State: capabilities.Stale, Behind: p.Behind}
	}
	return capabilities.Freshness{State: capabilities.Fresh}
}
