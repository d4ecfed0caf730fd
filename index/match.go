package index

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/mentionls/mentionls/index/internal/paths"
)

// Query asks for the entries whose paths best match a text.
type Query struct {
	// Text has forward slashes, and none at its end. The empty text matches everything.
	Text string
	// Near is the folder of the document being written.
	Near string
	// Boosts, if set, orders the entries that match equally well.
	Boosts *Boosts
	// Keep, if set, filters the entries. It is called from several goroutines.
	Keep func(Entry) bool
	// Folders says that Keep refuses all but folders, which spares asking it about files.
	Folders        bool
	IncludeIgnored bool
	// Only leaves out the matches that are weaker than that.
	Only Strength
	// Wait says that the caller asked for a current answer.
	Wait bool
}

// Strength is how convincing a match is.
type Strength = paths.Class

// The strengths, weakest first.
const (
	Weak    = paths.Weak
	Strong  = paths.Strong
	Literal = paths.Literal
	Exact   = paths.Exact
)

// Match is an entry that matches a query.
type Match struct {
	Entry
	Strength Strength
	// Typo says that the name matches only if a typo is forgiven.
	Typo bool

	found paths.Match
}

// Spans returns the start and end, in bytes, of each stretch of the path that matched.
func (m Match) Spans() [][2]int { return m.found.Spans() }

// Explain says, for people, why the match ranks where it does.
func (m Match) Explain() string { return m.found.Explain() }

// Ranking is the fixed order of a query's matches.
type Ranking struct {
	snapshot *Snapshot
	query    Query
	boosts   *paths.Boosts
	// strict says that some name holds the query as typed, so that paths which merely hold its letters are left out.
	strict bool
	// unwalked, if set, holds folders that the walk leaves out.
	unwalked *paths.Table
}

// Match ranks the entries against a query. It settles all that a query's order depends on, so that its pages agree.
func (s *Snapshot) Match(ctx context.Context, query Query) (*Ranking, error) {
	r := &Ranking{snapshot: s, query: query, boosts: query.Boosts.in(s.table)}
	r.strict = query.Only > Weak || query.Text != "" && s.table.Holds(r.tableQuery(s.walkedEntry))
	var err error
	if dir, ok := s.spelledFolder(query.Text); ok {
		r.unwalked, err = s.explore(ctx, []string{dir}, maxSpelledEntries)
	} else if query.IncludeIgnored {
		r.unwalked, err = s.ignoredFolders(ctx, query.Wait)
	}
	return r, err
}

// Top returns the best so many matches. A longer list starts with the shorter one.
func (r *Ranking) Top(ctx context.Context, limit int) ([]Match, error) {
	s := r.snapshot
	matches, err := r.match(ctx, s.table, r.boosts, limit, s.walkedEntry)
	if err != nil || r.unwalked == nil {
		return matches, err
	}
	more, err := r.match(ctx, r.unwalked, nil, limit, s.unwalkedEntry)
	matches = append(matches, more...)
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Strength, a.Strength) })
	return matches[:min(len(matches), limit)], err
}

func (s *Snapshot) walkedEntry(path string, flags paths.Flags) Entry {
	return s.entry(path, path, flags)
}

// unwalkedEntry describes an entry of a folder that is ignored, behind a symlink, or past the walk's limit.
func (s *Snapshot) unwalkedEntry(path string, flags paths.Flags) Entry {
	dir, name := paths.Split(path)
	realDir, _ := s.realFolder(dir)
	at := paths.Join(realDir, name)
	return s.entry(path, at, flags|s.inheritedFlags(at))
}

func (r *Ranking) tableQuery(describe func(string, paths.Flags) Entry) paths.Query {
	query := paths.Query{Text: r.query.Text, Near: r.query.Near, Folders: r.query.Folders, Strict: r.strict}
	if keep := r.query.Keep; keep != nil {
		query.Keep = func(path string, flags paths.Flags) bool { return keep(describe(path, flags)) }
	}
	return query
}

func (r *Ranking) match(ctx context.Context, table *paths.Table, boosts *paths.Boosts, limit int, describe func(string, paths.Flags) Entry) ([]Match, error) {
	query := r.tableQuery(describe)
	query.Boosts, query.Limit = boosts, limit
	found, err := table.Match(ctx, query)
	matches := make([]Match, 0, len(found))
	for _, m := range found {
		if m.Class >= r.query.Only {
			matches = append(matches, Match{Entry: describe(m.Path, m.Flags), Strength: m.Class, Typo: m.Typo, found: m})
		}
	}
	return matches, err
}

// Boost is a reason, other than its name, to prefer an entry.
type Boost = paths.Boost

// The highest values of a boost's Lift and Nudge.
const (
	MaxLift  = paths.MaxLift
	MaxNudge = paths.MaxNudge
)

// Boosts lifts some entries above others that match a query as well. One value serves many queries.
type Boosts struct {
	byPath map[string]Boost
	// located remembers where the paths lie in the table that was last asked.
	located atomic.Pointer[locatedBoosts]
}

type locatedBoosts struct {
	table  *paths.Table
	boosts *paths.Boosts
}

// NewBoosts returns the boosts of those paths. The map must not change afterwards.
func NewBoosts(byPath map[string]Boost) *Boosts { return &Boosts{byPath: byPath} }

func (b *Boosts) in(table *paths.Table) *paths.Boosts {
	if b == nil {
		return nil
	}
	located := b.located.Load()
	if located == nil || located.table != table {
		located = &locatedBoosts{table, table.Boost(b.byPath)}
		b.located.Store(located)
	}
	return located.boosts
}

// MatchNames orders names against a query as [Snapshot.Match] orders paths, and returns the indexes of those that match.
func MatchNames(ctx context.Context, names []string, query string) ([]int, error) {
	return paths.RankNames(ctx, names, query)
}
