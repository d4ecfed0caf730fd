package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/internal/history"
)

// Query asks for the entries whose paths best match a text.
type Query struct {
	// Text has forward slashes, and none at its end. The empty text matches everything.
	Text string
	// Near is the folder of the document being written.
	Near string
	// Keep, if set, filters the entries. It is called from several goroutines.
	Keep func(Entry) bool
	// Folders says that Keep refuses all but folders, which spares asking it about files.
	Folders        bool
	IncludeIgnored bool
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
	// Slip says that the name matches only but for a slip.
	Slip bool

	found paths.Match
}

// Spans returns the start and end, in bytes, of each stretch of the path that matched.
func (m Match) Spans() [][2]int {
	found := m.found.Spans()
	spans := make([][2]int, len(found))
	for i, span := range found {
		spans[i] = [2]int{span.Start, span.End}
	}
	return spans
}

// Explain says, for people, why the match ranks where it does.
func (m Match) Explain() string { return m.found.Explain() }

// Ranking is the fixed order of a query's matches.
type Ranking struct {
	snapshot *Snapshot
	query    Query
	boosts   *paths.Boosts
	// unwalked, if set, holds folders that the walk leaves out.
	unwalked *paths.Table
}

// Rank settles all that a query's order depends on, so that its pages agree.
func (s *Snapshot) Rank(ctx context.Context, query Query) (*Ranking, error) {
	r := &Ranking{snapshot: s, query: query, boosts: s.boosts(ctx, query.Wait)}
	var err error
	if dir, ok := s.spelledFolder(query.Text); ok {
		r.unwalked, err = s.explore(ctx, []string{dir}, spelledBudget)
	} else if query.IncludeIgnored {
		r.unwalked, err = s.ignoredFolders(ctx, query.Wait)
	}
	return r, err
}

// Top returns the best so many matches. A longer list starts with the shorter one.
func (r *Ranking) Top(ctx context.Context, limit int) ([]Match, error) {
	s := r.snapshot
	matches, err := r.match(ctx, s.table, r.boosts, limit, func(path string, flags paths.Flags) Entry { return s.entry(path, path, flags) })
	if err != nil || r.unwalked == nil {
		return matches, err
	}
	more, err := r.match(ctx, r.unwalked, nil, limit, s.unwalkedEntry)
	matches = append(matches, more...)
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Strength, a.Strength) })
	return matches[:min(len(matches), limit)], err
}

// unwalkedEntry describes an entry of a folder that is ignored, behind a symlink, or past the walk's limit.
func (s *Snapshot) unwalkedEntry(path string, flags paths.Flags) Entry {
	dir, name := paths.Split(path)
	realDir, _ := s.realFolder(dir)
	at := paths.Join(realDir, name)
	return s.entry(path, at, flags|s.inheritedFlags(at))
}

func (r *Ranking) match(ctx context.Context, table *paths.Table, boosts *paths.Boosts, limit int, describe func(string, paths.Flags) Entry) ([]Match, error) {
	query := paths.Query{Text: r.query.Text, Near: r.query.Near, Boosts: boosts, Folders: r.query.Folders, Limit: limit}
	if keep := r.query.Keep; keep != nil {
		query.Keep = func(path string, flags paths.Flags) bool { return keep(describe(path, flags)) }
	}
	found, err := table.Match(ctx, query)
	matches := make([]Match, len(found))
	for i, m := range found {
		matches[i] = Match{Entry: describe(m.Path, m.Flags), Strength: m.Class, Slip: m.Slip, found: m}
	}
	return matches, err
}

const (
	// mostBoosted bounds the used paths, and the changed ones, that each keystroke weighs one by one.
	mostBoosted = 1000
	// smallTree is the size up to which git status is quick enough for a keystroke to wait on it.
	smallTree = 10_000
)

// boostCache holds the boosts that follow from a table, a history and a list of changes.
type boostCache struct {
	table   *paths.Table
	history *history.State
	changes *changeList
	boosts  *paths.Boosts
}

func (s *Snapshot) boosts(ctx context.Context, wait bool) *paths.Boosts {
	w := s.workspace
	key := boostCache{table: s.table, history: w.history.State(ctx)}
	if _, _, entries := s.table.Counts(); wait && entries <= smallTree {
		key.changes = s.changedFiles(ctx, forever)
	} else if !w.options.OneShot {
		key.changes = s.changedFiles(ctx, 0)
	}
	if last := w.boosts.Load(); last != nil && last.table == key.table && last.history == key.history && last.changes == key.changes {
		return last.boosts
	}
	byPath := usedBoosts(key.history.Uses())
	if key.changes != nil {
		for _, change := range key.changes.list[:min(len(key.changes.list), mostBoosted)] {
			byPath[change.Path] = paths.Boost{Used: byPath[change.Path].Used, Changed: true}
		}
	}
	key.boosts = s.table.Boost(byPath)
	w.boosts.Store(&key)
	return key.boosts
}

// usedBoosts gives each distinct weight a level of its own, from the top, until the levels run out.
func usedBoosts(uses []history.Use) map[string]paths.Boost {
	uses = slices.Clone(uses[:min(len(uses), mostBoosted)])
	slices.SortFunc(uses, func(a, b history.Use) int { return cmp.Compare(b.Weight, a.Weight) })
	byPath, level := map[string]paths.Boost{}, uint8(paths.MaxUsed)
	for i, use := range uses {
		if i > 0 && use.Weight < uses[i-1].Weight && level > 1 {
			level--
		}
		byPath[use.Path] = paths.Boost{Used: level}
	}
	return byPath
}
