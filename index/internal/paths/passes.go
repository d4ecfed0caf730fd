package paths

import "strings"

// pass offers a worker each entry of a segment that may make the page by matching in one way.
type pass struct {
	way   way
	reads reading
	// best is the best match that the pass is there to find.
	best rank
	run  func(*worker, *segment)
}

// reading says where a way of matching needs to find the query's characters.
type reading uint8

const (
	readsName     reading = iota // all of them, in the name
	readsPath                    // all of them, in the folders or the name
	readsWithTypo                // all but one of the last term's, in the name
)

// A round is a group of passes that read much the same memory, and so take each segment together.
type round []pass

// rounds lists the plan's passes in the order in which they most cheaply fill a page.
// The first round finds all that holds the query as typed.
func (p *plan) rounds() []round {
	fuzzy := func(cost int32) rank { return matchRank(tierFuzzy, cost) }
	inSegments := round{{(*scorer).asSegments, readsWithTypo, fuzzy(0), (*worker).inSegments}}
	typos := pass{(*scorer).asTypo, readsWithTypo, fuzzy(costTypo), (*worker).typos}
	var all []round
	// A lenient run follows one that found nothing, so it repeats only what leniency changes.
	switch {
	case p.lenient && p.dirPart != "":
		return []round{inSegments}
	case p.lenient:
		return []round{{typos}}
	case p.dirPart != "":
		all = append(all, round{{(*scorer).literal, readsPath, matchRank(tierExactPath, 0), (*worker).underPrefix}})
	default:
		all = append(all, round{
			{(*scorer).literal, readsName, matchRank(tierExactPath, 0), (*worker).starts},
			{(*scorer).asEntryFile, readsPath, matchRank(tierPrefix, costEntryFile), (*worker).entryFiles},
			{(*scorer).literal, readsName, matchRank(tierSubstring, 0), (*worker).holds},
		})
	}
	switch {
	case p.words != nil:
		return append(all,
			round{{(*scorer).asWords, readsPath, fuzzy(0), func(w *worker, s *segment) { w.allWords(s, false) }}},
			round{{(*scorer).asWords, readsPath, fuzzy(costFuzzyTerm), func(w *worker, s *segment) { w.allWords(s, true) }}})
	case p.dirPart != "":
		all = append(all, inSegments)
	default:
		inName := round{
			{(*scorer).asAbbreviation, readsName, fuzzy(0), (*worker).abbreviations},
			typos,
			{(*scorer).asJoined, readsPath, fuzzy(costJoined), (*worker).joined},
		}
		if p.mayBeReordered() {
			inName = append(inName, pass{(*scorer).asReordered, readsName, fuzzy(costReordered), (*worker).reordered})
		}
		if !p.strict {
			inName = append(inName, pass{(*scorer).asScatteredName, readsName, matchRank(tierWeakName, scattering{}.cost()), (*worker).scatteredNames})
		}
		all = append(all, inName)
	}
	if p.spread.text != "" && len(p.spread.text) <= alignWindow {
		all = append(all, round{
			{(*scorer).asSpread, readsPath, matchRank(tierFolderName, 0), (*worker).spreadOver},
			{(*scorer).asScatteredPath, readsPath, matchRank(tierWeakPath, costScatteredPath), (*worker).scatteredPaths},
		})
	}
	return all
}

// offerBetween offers each member of set, from start up to end, that would make the page if it matched as well as best.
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

// mistyped returns the entries that the last term may be a typo for. It uses the worker's scratch set 1.
func (w *worker) mistyped(s *segment) bitset {
	set := w.all(1).mistyped(s, w.last)
	startCounts := (w.lenient || w.last.mayStartWithTypo()) && w.floor.tier() <= tierPartialTypo
	for i := range set.between(0, s.len()) {
		if !w.last.mayBeTypo(&s.entries[i]) && (!startCounts || !w.last.sharesStart(s.name(i).folded)) {
			set[i/64] &^= 1 << (i % 64)
		}
	}
	return set
}

func (w *worker) typos(s *segment) {
	w.offerBetween(w.mistyped(s), 0, s.len(), matchRank(tierFuzzy, costTypo))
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
	named := w.all(0).inOrder(s, w.last).or(w.mistyped(s))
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
