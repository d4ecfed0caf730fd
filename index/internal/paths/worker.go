package paths

import "slices"

// worker runs a scan's tasks, and keeps the best that it has seen.
type worker struct {
	*scorer
	scan  *scan
	found []candidate
	// seen is scratch memory for keepBest.
	seen map[position]bool
	// untilTrim is how many more candidates it takes before the floor is worked out again.
	untilTrim int
	floor     rank

	way       way
	segment   *segment
	segmentAt int32
	// inFolder remembers the rank of one folder, and ranked says of which.
	ranked   *folder
	inFolder rank
	sets     []bitset
}

func (s *scan) newWorker() *worker {
	return &worker{scorer: newScorer(s.plan), scan: s, seen: map[position]bool{}, untilTrim: s.query.Limit}
}

// runTask runs the next task, and reports whether there may be more.
func (w *worker) runTask() bool {
	s := w.scan
	task, perRound := int(s.next.Add(1)-1), len(s.table.segments)+1
	if task >= len(s.rounds)*perRound {
		return false
	}
	w.floor = max(w.floor, rank(s.floor.Load()))
	step := task % perRound
	if step <= 1 && len(w.found) >= s.query.Limit && len(w.found) > len(w.seen) {
		w.trim()
	}
	for _, pass := range s.rounds[task/perRound] {
		switch {
		case step == 0:
			w.offerRaised(pass)
		case pass.best|bestPlace >= w.floor:
			w.way = pass.way
			w.enter(step - 1)
			pass.run(w, w.segment)
		}
	}
	return true
}

func (w *worker) enter(at int) { w.segment, w.segmentAt = w.scan.table.segments[at], int32(at) }

// all returns the worker's scratch set number i, filled with the entries that the query may have.
func (w *worker) all(i int) bitset {
	for len(w.sets) <= i {
		w.sets = append(w.sets, nil)
	}
	w.sets[i] = w.sets[i].full(w.segment)
	if w.scan.query.Folders {
		w.sets[i].and(w.segment, folderColumn)
	}
	return w.sets[i]
}

func (w *worker) rankOf(f *folder) rank {
	if f != w.ranked {
		w.ranked, w.inFolder = f, folderRank(f, w.near)
	}
	return w.inFolder
}

// reaches reports whether an entry of f that has no boost, and matches no better than this, could make the page.
func (w *worker) reaches(f *folder, best rank) bool {
	return best >= w.floor || best|bestPlace >= w.floor && best|w.rankOf(f)|bestName >= w.floor
}

// entryReaches reports whether entry i could make the page with a match this good. best must be below tierStem.
func (w *worker) entryReaches(i int, best rank) bool {
	if best >= w.floor || best|bestPlace < w.floor {
		return best >= w.floor
	}
	s := w.segment
	e := &s.entries[i]
	return best|w.rankOf(&s.folders[e.folder])|bestNameOf(int(s.entries[i+1].spelledAt-e.spelledAt)) >= w.floor
}

// offer scores entry i in the way that the current pass looks for.
func (w *worker) offer(i int) { w.consider(w.way, i, 0) }

// consider scores entry i in one way, and keeps it if it makes the page.
func (w *worker) consider(by way, i int, boost rank) {
	e := &w.segment.entries[i]
	f, n := &w.segment.folders[e.folder], w.segment.name(i)
	v := w.score(by, f, n, e.flags)
	r := matchRank(v.tier, v.cost) | boost
	if v.tier == tierNone || r|bestPlace < w.floor {
		return
	}
	r = (r | w.rankOf(f)).withName(f, n.spelled, w.typed)
	at := position{w.segmentAt, int32(i)}
	if slices.Contains(w.scan.query.Boosts.sunk, at) {
		r &^= 1 << afloatShift
	}
	if keep := w.scan.query.Keep; r < w.floor || keep != nil && !keep(f.prefix+n.spelled, e.flags) {
		return
	}
	w.found = append(w.found, candidate{r, at, v.typo, v.split})
	w.untilTrim--
	if w.untilTrim <= 0 {
		w.trim()
	}
}

// trim cuts found down to a page, and raises the floor to the last of a full one.
// An entry may come again in another way, which is why found is no heap.
func (w *worker) trim() {
	limit := w.scan.query.Limit
	w.keepBest()
	w.untilTrim = max(limit-len(w.found), limit/2)
	if len(w.found) < limit || limit == 0 {
		return
	}
	w.floor = max(w.floor, w.found[limit-1].rank)
	// A lost race only leaves the shared floor lower than it could be.
	if uint64(w.floor) > w.scan.floor.Load() {
		w.scan.floor.Store(uint64(w.floor))
	}
}
