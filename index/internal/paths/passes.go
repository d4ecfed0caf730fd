package paths

import "strings"

// pass offers a worker each entry of a segment that may make the page by matching in one way.
type pass struct {
	way way
	// best is the best match among those that it is there to find.
	best rank
	run  func(*worker, *segment)
}

// round is passes that read much the same memory, and so take each segment together.
type round []pass

// rounds come in the order in which they most cheaply fill a page.
func (p *plan) rounds() []round {
	fuzzy := func(cost int32) rank { return matchRank(tierFuzzy, cost) }
	inSegments := round{{(*judge).asSegments, fuzzy(0), (*worker).inSegments}}
	slips := pass{(*judge).asSlip, fuzzy(costSlip), (*worker).slips}
	var all []round
	// A lenient run follows one that found nothing, so it repeats only what leniency changes.
	switch {
	case p.lenient && p.dirPart != "":
		return []round{inSegments}
	case p.lenient:
		return []round{{slips}}
	case p.dirPart != "":
		all = append(all, round{{(*judge).literal, matchRank(tierExact, 0), (*worker).underPrefix}})
	default:
		all = append(all, round{
			{(*judge).literal, matchRank(tierExact, 0), (*worker).starts},
			{(*judge).literal, matchRank(tierSubstring, 0), (*worker).holds},
		})
	}
	switch {
	case p.words != nil:
		return append(all,
			round{{(*judge).asWords, fuzzy(0), func(w *worker, s *segment) { w.allWords(s, false) }}},
			round{{(*judge).asWords, fuzzy(costFuzzyTerm), func(w *worker, s *segment) { w.allWords(s, true) }}})
	case p.dirPart != "":
		all = append(all, inSegments)
	default:
		all = append(all, round{
			{(*judge).asAbbreviation, fuzzy(0), (*worker).abbreviations},
			slips,
			{(*judge).asJoined, fuzzy(costJoined), (*worker).joined},
			{(*judge).asScatteredName, matchRank(tierWeakName, scattering{}.cost()), (*worker).scatteredNames},
		})
	}
	if p.spread.text != "" && len(p.spread.text) <= alignWindow {
		all = append(all, round{
			{(*judge).asSpread, matchRank(tierFolderName, 0), (*worker).spreadOver},
			{(*judge).asScatteredPath, matchRank(tierWeakPath, costScatteredPath), (*worker).scatteredPaths},
		})
	}
	return all
}

// offerBetween offers the members of set whose places let a match that is at best so good make the page.
func (w *worker) offerBetween(set bitset, start, end int, best rank) {
	for i := range set.between(start, end) {
		if w.entryReaches(i, best) {
			w.offer(i)
		}
	}
}

func (w *worker) starts(s *segment) {
	for i := range w.all(0).starting(s, w.last).between(0, s.len()) {
		if w.last.mayEqual(&s.entries[i]) || w.entryReaches(i, matchRank(tierPrefix, 0)) {
			w.offer(i)
		}
	}
}

func (w *worker) holds(s *segment) {
	set := w.all(0).holding(s, w.last)
	if w.floor > matchRank(tierSubstring, costMidWord)|bestPlace && strings.HasPrefix(w.last.text, w.last.fuzzy.text[:1]) {
		set.and(s, w.last.initial...)
	}
	w.offerBetween(set, 0, s.len(), matchRank(tierSubstring, 0))
}

func (w *worker) abbreviations(s *segment) {
	set := w.all(0).abbreviating(s, w.last)
	w.offerBetween(set, 0, s.len(), matchRank(tierFuzzy, 0))
}

// slipped returns set 1, filled with the entries that the last term may be a slip for.
func (w *worker) slipped(s *segment) bitset {
	set := w.all(1).slipped(s, w.last)
	startCounts := (w.lenient || w.last.mayStartWithSlip()) && w.floor.tier() <= tierPartialSlip
	for i := range set.between(0, s.len()) {
		if !w.last.mayBeSlip(&s.entries[i]) && (!startCounts || !w.last.mayOpen(s.name(i).folded)) {
			set[i/64] &^= 1 << (i % 64)
		}
	}
	return set
}

func (w *worker) slips(s *segment) {
	w.offerBetween(w.slipped(s), 0, s.len(), matchRank(tierFuzzy, costSlip))
}

func (w *worker) scatteredNames(s *segment) {
	w.offerBetween(w.all(0).inOrder(s, w.last), 0, s.len(), matchRank(tierWeakName, scattering{}.cost()))
}

func (w *worker) underPrefix(s *segment) {
	// Folders are in order of their spelling, not of their folded text, so each is looked at.
	all, mask := w.all(0), charMask(w.dirPart)
	for at := range s.folders {
		switch f := &s.folders[at]; {
		case f.mask&mask != mask:
		case f.folded == w.dirPart:
			for i := range all.between(f.start, f.end) {
				w.offer(i)
			}
		case strings.HasPrefix(f.folded, w.text) && w.reaches(f, matchRank(tierDeepPrefix, 0)):
			w.offerBetween(all, f.start, f.end, matchRank(tierDeepPrefix, 0))
		}
	}
}

func (w *worker) inSegments(s *segment) {
	named := w.all(0).inOrder(s, w.last).or(w.slipped(s))
	dirPart := w.slashed[:len(w.slashed)-len(w.last.fuzzy.text)]
	mask := charMask(dirPart)
	for at := range s.folders {
		f := &s.folders[at]
		if f.mask&mask != mask && !w.lenient || !named.anyIn(f) || !w.lenient && !holdsInOrder(f.folded, dirPart) {
			continue
		}
		above := w.segmentIn.at(f)[len(w.segments)]
		if above >= noMatch || !w.reaches(f, matchRank(tierFuzzy, above)) {
			continue
		}
		for i := range named.between(f.start, f.end) {
			if w.entryReaches(i, matchRank(tierFuzzy, above+costNotWhole*int32(count(!w.last.mayEqual(&s.entries[i]))))) {
				w.offer(i)
			}
		}
	}
}
