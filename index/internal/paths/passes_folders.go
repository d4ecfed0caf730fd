package paths

import (
	"math/bits"
	"strings"
)

// These passes find the matches that need the folders' text. They go folder by folder:
// first they work out how much of the query the folder's path can take, and then the
// columns say which of its entries can take the rest. For the file kernel/sched/fair.c:
//
//	query      pass            the folders take       the name takes
//	schedfair  joined          sched, a whole name    fair, as its start
//	ksfair     spreadOver      k and s, as initials   fair, as an abbreviation
//	rnlhdar    scatteredPaths  rnlhd, scattered       ar, scattered
//	fair ker   allWords        the word ker           the word fair
//
// A pass may offer an entry that does not match, since the scorer has the last word.
// It must never leave out one that would make the page.

// joined offers every entry of the folders whose own name the query starts with.
func (w *worker) joined(s *segment) {
	best := matchRank(tierFuzzy, costJoined)
	for at := range s.folders {
		if f := &s.folders[at]; w.joinedAt(f) > 0 {
			w.offerBetween(w.all(0), f.start, f.end, best)
		}
	}
}

// tails returns, for each j from 1, the entries whose names may have the spread query from byte j on.
// For "ksfair", set 2 has the names with f, a, i and r, set 5 those with r, and set 6 all names.
func (w *worker) tails(s *segment) []bitset {
	text := w.spread.text
	w.all(len(text))
	for j := len(text) - 1; j > 0; j-- {
		w.sets[j] = append(w.sets[j][:0], w.sets[j+1]...).and(s, charColumn(text[j]))
	}
	return w.sets
}

// reach returns how many bytes of the spread query the folder has in order,
// or 0 if none of its entries can have the rest. sets is the result of tails.
// For "ksfair" and kernel/sched/ it is 2, unless no name there has the letters of "fair".
func (w *worker) reach(f *folder, sets []bitset) int {
	text, longest := w.spread.text, 0
	for longest < len(text) && f.mask&(1<<charColumn(text[longest])) != 0 {
		longest++
	}
	if longest == 0 || !sets[longest].anyIn(f) {
		return 0
	}
	longest = w.lettersIn(w.inFolders(f).found)
	if longest == 0 || !sets[longest].anyIn(f) {
		return 0
	}
	return longest
}

// spreadOver offers the entries for which the query may abbreviate some folders and then the name.
// For "ksfair" in kernel/sched/, the name may take over at "sfair" or at "fair", so it needs a word that starts with s or f.
func (w *worker) spreadOver(s *segment) {
	text := w.spread.text
	tails, initial := w.tails(s), uint32(1)<<initialClass(text[0])
	for at := range s.folders {
		f := &s.folders[at]
		if f.initials&initial == 0 || !w.mayStartName(f, tails) {
			continue
		}
		above := reachedPart(w.spreadIn.at(f))
		if len(above) > len(text) {
			w.offerBetween(tails[len(text)], f.start, f.end, matchRank(tierWeakPath, above[len(text)]+costNameUnused))
		}
		// affordable has the bytes at which the name may take over.
		var affordable uint64
		for j := 1; j < min(len(above), len(text)); j++ {
			if cost := above[j]; cost < noMatch && w.reaches(f, matchRank(spreadTier(cost), cost)) {
				affordable |= 1 << j
			}
		}
		for word := f.start / 64; affordable != 0 && word*64 < f.end; word++ {
			for found := w.startingAt(f, tails, word, affordable); found != 0; found &= found - 1 {
				w.offer(word*64 + bits.TrailingZeros64(found))
			}
		}
	}
}

// startingAt returns one word of the set of f's entries that may abbreviate the query from some byte on.
// Bit j of from is set if that may be byte j.
func (w *worker) startingAt(f *folder, tails []bitset, word int, from uint64) (found uint64) {
	for ; from != 0; from &= from - 1 {
		j := bits.TrailingZeros64(from)
		found |= tails[j].window(word, f.start, f.end) & w.segment.column(initialColumn(w.spread.text[j]))[word]
	}
	return found
}

// mayStartName reports whether the folder is worth aligning the query with.
func (w *worker) mayStartName(f *folder, tails []bitset) bool {
	reach := w.reach(f, tails)
	if size := len(w.spread.text); reach == size && w.reaches(f, matchRank(tierWeakPath, costNameUnused)) {
		return true
	} else if reach == size {
		reach--
	}
	for word := f.start / 64; reach > 0 && word*64 < f.end; word++ {
		if w.startingAt(f, tails, word, 2<<reach-2) != 0 {
			return true
		}
	}
	return false
}

// scatteredPaths lets each folder take as many of the query's letters as it has in order, and offers the entries that may have the rest.
func (w *worker) scatteredPaths(s *segment) {
	tails := w.tails(s)
	for at := range s.folders {
		f := &s.folders[at]
		if w.strict && (f.mask&w.mask != w.mask || !strings.Contains(f.folded, w.text)) {
			continue
		}
		if reach := w.reach(f, tails); reach > 0 {
			w.offerBetween(tails[reach], f.start, f.end, matchRank(tierWeakPath, costScatteredPath+int32(w.inFolders(f).breaks)))
		}
	}
}

// allWords offers the entries that may have each word whole or as a word's start, in the name or in a
// folder's. With loosely it offers those in which some word matches only inside a word or fuzzily.
// For "fair ker" in kernel/sched/ the folders have "ker", so a name needs only "fair". In mm/ it needs both.
func (w *worker) allWords(s *segment, loosely bool) {
	// A word that is merely scattered makes a weak match.
	count, weakCounts := len(w.words), w.floor.tier() < tierFuzzy
	for i, t := range w.words {
		holding := w.all(i).holding(s, t)
		if loosely && weakCounts {
			w.all(count+i).inOrder(s, t)
		} else if loosely {
			w.all(count+i).abbreviating(s, t).or(holding)
		}
		// Only now is set i narrowed to the names in which a word may start with it.
		if strings.HasPrefix(t.text, t.fuzzy.text[:1]) {
			holding.and(s, t.initial...)
		}
	}
	all, inName := w.all(2*count), w.sets[:count]
	if loosely {
		inName = w.sets[count:]
	}
	above := make([]int32, count)
folders:
	for at := range s.folders {
		f := &s.folders[at]
		for i, t := range w.words {
			if f.mask&t.mask != t.mask && !inName[i].anyIn(f) {
				continue folders
			}
		}
		for i, t := range w.words {
			fuzzily := loosely && (weakCounts || f.initials&(1<<initialClass(t.fuzzy.text[0])) != 0)
			above[i] = t.leastCostIn(f, fuzzily)
			if above[i] >= noMatch && !inName[i].anyIn(f) {
				continue folders
			}
		}
		for word := f.start / 64; word*64 < f.end; word++ {
			found := all.window(word, f.start, f.end)
			for i, cost := range above {
				if cost >= noMatch {
					found &= inName[i][word]
				}
			}
			for ; found != 0; found &= found - 1 {
				w.offerForWords(word*64+bits.TrailingZeros64(found), above, loosely)
			}
		}
	}
}

// leastCostIn is no more than the cost of the term as a word in one of f's folders.
func (t *term) leastCostIn(f *folder, loosely bool) int32 {
	switch {
	case f.mask&t.mask != t.mask:
	case strings.Contains(f.folded, t.text):
		return costWordInFolder
	case loosely && holdsInOrder(f.folded, t.fuzzy.text):
		return costWordInFolder + costFuzzyTerm
	}
	return noMatch
}

// offerForWords offers an entry if the least that its words can cost would make the page. It uses the sets that allWords
// has filled: set i has the names in which a word may start with word i, and the next len(w.words) sets those that may match loosely.
func (w *worker) offerForWords(entry int, above []int32, loosely bool) {
	var least int32
	// typed is the most of the name that the words can cover.
	typed, whole := 0, true
	for i, t := range w.words {
		cost := above[i]
		if w.sets[i].has(entry) {
			cost, typed = 0, typed+len(t.text)+1
		} else if !loosely || w.sets[len(above)+i].has(entry) {
			cost, typed = min(cost, costFuzzyTerm), typed+len(t.text)+1
		}
		least, whole = least+cost, whole && cost < costFuzzyTerm
	}
	best := matchRank(tierWeakPath, least)
	if typed > 0 {
		best = matchRank(tierFuzzy, least+untypedCost(int(w.segment.entries[entry].stemLetters), typed))
	}
	if whole != loosely && w.entryReaches(entry, best) {
		w.offer(entry)
	}
}
