package paths

import (
	"context"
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
	// Strict leaves out the entries that merely hold the query's letters, scattered.
	Strict bool
	Limit  int
}

// Match is an entry that matches a query.
type Match struct {
	Path  string
	Flags Flags
	Class Class
	// Typo says that the name matches only if one typo is forgiven.
	Typo bool

	rank  rank
	split uint8
	plan  *plan
}

// Explain says, for people, why the match ranks where it does.
func (m Match) Explain() string { return m.rank.String() }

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

// Holds reports whether some entry that the query keeps holds its text as typed. It stops at the first.
func (t *Table) Holds(q Query) bool {
	q.Boosts, q.Limit = &Boosts{}, 1
	p := newPlan(q)
	w := (&scan{table: t, plan: p, query: q, rounds: p.rounds()[:1]}).newWorker()
	w.floor = rank(tierIgnoredExact) << tierShift
	for more := true; more && len(w.found) == 0; {
		more = w.runTask()
	}
	return len(w.found) > 0
}

func (t *Table) matches(p *plan, found []candidate) []Match {
	matches := make([]Match, len(found))
	for i, c := range found {
		s := t.segments[c.segment]
		e := &s.entries[c.entry]
		matches[i] = Match{
			Path: s.folders[e.folder].prefix + s.spelled(int(c.entry)), Flags: e.flags,
			Class: c.rank.tier().class(), Typo: c.typo, rank: c.rank, split: c.split, plan: p,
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
