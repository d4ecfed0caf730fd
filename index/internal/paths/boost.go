package paths

import (
	"cmp"
	"math/bits"
	"slices"
)

// Boost moves an entry within its tier. The zero value leaves it where its name puts it.
type Boost struct {
	// Lift, up to MaxLift, puts the entry before closer matches.
	Lift uint8
	// Nudge, up to MaxNudge, puts it before matches that are as close, and as near to the document.
	Nudge uint16
	// Sunk puts it last. The other fields then count for nothing.
	Sunk bool
}

// The highest values of a boost's fields.
const (
	MaxLift  = 1<<(afloatShift-liftShift) - 1
	MaxNudge = 1<<(nearShift-nudgeShift) - 1
)

func (b Boost) rank() rank {
	return rank(min(b.Lift, MaxLift))<<liftShift | rank(min(b.Nudge, MaxNudge))<<nudgeShift
}

// Boosts are the boosts of one table's entries.
type Boosts struct {
	// raised is in the table's order, so that neighbours share the work on their folders.
	raised []raised
	sunk   []position
}

// raised is an entry with a boost. The passes skip entries by the best rank that an
// entry without a boost can reach, so each round looks at these one by one instead.
type raised struct {
	position
	boost rank
	// inName and inPath are the character classes of the entry's name, and of its whole path.
	inName, inPath uint64
}

// Boost finds the given paths in the table once, for many queries.
func (t *Table) Boost(byPath map[string]Boost) *Boosts {
	b := &Boosts{}
	for path, boost := range byPath {
		switch at, ok := t.find(path); {
		case !ok:
		case boost.Sunk:
			b.sunk = append(b.sunk, at)
		default:
			s := t.segments[at.segment]
			inName := charMask(s.name(int(at.entry)).folded)
			b.raised = append(b.raised, raised{at, boost.rank(), inName, inName | s.folders[s.entries[at.entry].folder].mask})
		}
	}
	slices.SortFunc(b.raised, func(x, y raised) int { return x.compare(y.position) })
	return b
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.segment, other.segment), cmp.Compare(p.entry, other.entry))
}

// offerRaised scores the boosted entries in one pass's way. It skips those that lack
// more of the query's characters than the way forgives, or that cannot make the page.
func (w *worker) offerRaised(p pass) {
	for i := range w.scan.query.Boosts.raised {
		r := &w.scan.query.Boosts.raised[i]
		missing := bits.OnesCount64(w.mask &^ r.inName)
		if p.reads == readsPath {
			missing = bits.OnesCount64(w.mask &^ r.inPath)
		}
		if missing > 0 && p.reads != readsWithTypo || p.best|r.boost|bestPlace < w.floor {
			continue
		}
		w.enter(int(r.segment))
		if p.reads == readsWithTypo && !w.mayBeMistyped(r) {
			continue
		}
		if !w.scan.query.Folders || bitset(w.segment.column(folderColumn)).has(int(r.entry)) {
			w.consider(p.way, int(r.entry), r.boost)
		}
	}
}

// mayBeMistyped reports whether an entry's name lacks at most one character of the query's last term.
func (w *worker) mayBeMistyped(r *raised) bool {
	return w.last.runes != nil || bits.OnesCount64(w.last.letterMask&^r.inName) <= 1
}
