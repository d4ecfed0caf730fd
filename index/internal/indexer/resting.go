package indexer

import (
	"maps"
	"math"
	"time"
)

const (
	// A file is indexed at once for its first few changes in a row. After that it rests
	// between two times, first for minRest and then for twice as long each time.
	freeChanges      = 4
	minRest, maxRest = 500 * time.Millisecond, time.Minute
	// calmAfter is how long a file has to stay as it is for its rest to end, and its changes to be counted anew.
	calmAfter = 2 * time.Second
	// maxTracked limits the files whose changes are counted. A checkout changes many, but each only once.
	maxTracked = 1024
	// resting stands for the update of a dirty path that the writer is to leave for now.
	resting = math.MaxUint64
)

// streak is a run of changes to one file.
type streak struct {
	// indexed counts the times that the file was given to the writer.
	indexed int
	// latest is when it last changed, and due when its rest ends if it goes on changing.
	latest, due time.Time
	// timer ends the file's rest. It is nil unless the file is resting.
	timer *time.Timer
}

// restsLocked counts a change to a file, and reports whether its indexing is to wait. The file stays
// dirty meanwhile, so exact searches read it. That keeps a growing log from being indexed at every line.
func (x *Indexer) restsLocked(path string) bool {
	now := time.Now()
	isOver := func(_ string, s *streak) bool { return s.timer == nil && now.Sub(s.latest) > calmAfter }
	s := x.streaks[path]
	if s == nil || isOver(path, s) {
		if len(x.streaks) >= maxTracked && now.Sub(x.pruned) > calmAfter {
			maps.DeleteFunc(x.streaks, isOver)
			x.pruned = now
		}
		s = new(streak)
		if len(x.streaks) < maxTracked {
			x.streaks[path] = s
		}
	}
	s.latest = now
	if s.timer != nil {
		s.timer.Reset(min(s.due.Sub(now), calmAfter))
		return true
	}
	s.indexed++
	if s.indexed <= freeChanges {
		return false
	}
	rest := min(minRest<<min(s.indexed-freeChanges-1, 10), maxRest)
	s.due = now.Add(rest)
	s.timer = time.AfterFunc(min(rest, calmAfter), func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.endRestLocked(path, s)
	})
	return true
}

func (x *Indexer) endRestLocked(path string, s *streak) {
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
		x.dirty[path] = x.nextUpdateLocked()
	}
}

// endRestsLocked gives the writer all the files that are resting.
func (x *Indexer) endRestsLocked() {
	for path, s := range x.streaks {
		x.endRestLocked(path, s)
	}
}
