package paths

import (
	"cmp"
	"context"
	"slices"
)

// Query asks for the entries that best match a text.
type Query struct {
	// Text has forward slashes, and none at its end. The empty text matches everything.
	Text string
	// Near is the folder of the document being written.
	Near string
	// Boosts, if set, was made for the table that is asked.
	Boosts *Boosts
	// Keep, if set, filters the entries. It is called from several goroutines.
	Keep func(path string, flags Flags) bool
	// Folders leaves out what is neither a folder nor a symlink, at less cost than Keep.
	Folders bool
	Limit   int
}

// Match is an entry that matches a query.
type Match struct {
	Path  string
	Flags Flags
	Class Class
	// Slip says that the name matches only if one typo is forgiven.
	Slip bool

	rank  rank
	split uint8
	plan  *plan
}

// Explain says, for people, why the match ranks where it does.
func (m Match) Explain() string { return m.rank.String() }

// Boosts are the boosts of one table's entries.
type Boosts struct{ entries []boosted }

type boosted struct {
	position
	boost Boost
}

// Boost finds the given paths in the table once, for many queries.
func (t *Table) Boost(byPath map[string]Boost) *Boosts {
	b := &Boosts{}
	for path, boost := range byPath {
		if at, ok := t.find(path); ok {
			b.entries = append(b.entries, boosted{at, boost})
		}
	}
	slices.SortFunc(b.entries, func(x, y boosted) int { return x.compare(y.position) })
	return b
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.segment, other.segment), cmp.Compare(p.entry, other.entry))
}

// Match returns the best matches, best first. A longer list starts with the shorter one.
func (t *Table) Match(ctx context.Context, q Query) ([]Match, error) {
	if q.Boosts == nil {
		q.Boosts = &Boosts{}
	}
	p := newPlan(q)
	found, err := t.scan(ctx, p, q)
	if err == nil && len(found) == 0 && p.mayRetryLeniently() {
		p.lenient = true
		found, err = t.scan(ctx, p, q)
	}
	if err != nil {
		return nil, err
	}
	return t.matches(p, found), nil
}

func (t *Table) matches(p *plan, found []candidate) []Match {
	matches := make([]Match, len(found))
	for i, c := range found {
		s := t.segments[c.segment]
		e := &s.entries[c.entry]
		matches[i] = Match{
			Path: s.folders[e.folder].prefix + s.spelled(int(c.entry)), Flags: e.flags,
			Class: c.rank.tier().class(), Slip: c.typo, rank: c.rank, split: c.split, plan: p,
		}
	}
	return matches
}

// Named returns the paths of the entries whose names fold to the same as name, in path order.
func (t *Table) Named(name string) []string {
	want := newTerm(Fold(name))
	var found []string
	var set bitset
	for _, s := range t.segments {
		set = set.full(s).starting(s, want)
		for i := range set.between(0, s.len()) {
			if e := &s.entries[i]; e.nameLetters == want.count && s.name(i).folded == want.text {
				found = append(found, s.folders[e.folder].prefix+s.spelled(i))
			}
		}
	}
	return found
}
