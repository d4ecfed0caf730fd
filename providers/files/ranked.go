package files

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/relevance"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

const (
	// minLeadQuery is the length from which a query is worth looking for inside files.
	minLeadQuery = 3
	maxLeads     = 50
	// maxFilteredLeads leaves enough for a filter to choose from.
	maxFilteredLeads = 1000
)

// row is a match by name, or with via, a lead from the content index.
type row struct {
	root *view.Root
	index.Match
	via capabilities.Via
	// packageName is set for the folder of a package that the query names.
	packageName string
}

func (r row) entry() view.Entry { return view.Entry{Root: r.root, Entry: r.Entry} }

// rootRanking is one root's part of a ranked list.
type rootRanking struct {
	root    *view.Root
	ranking *index.Ranking
	text    string
	keep    func(view.Entry) bool
	scores  *relevance.Scores
	// packages are those whose manifests give them the query for a name.
	packages []row

	mu sync.Mutex
	// The content index moves on, so it is asked once for all pages. These are guarded by mu.
	asked                bool
	defining, containing []row
}

func (s source) ranked(ctx context.Context, t typed, query providers.Query, keep func(view.Entry) bool) (providers.Page, error) {
	rankings := make([]*rootRanking, len(t.roots))
	for i, root := range t.roots {
		scores := relevance.For(ctx, s.view, root, query)
		q := index.Query{Text: t.text, IncludeIgnored: query.IncludeIgnored, Wait: s.view.Wait, Boosts: scores.Boosts}
		q.Folders = t.slashed || slices.Equal(query.Kinds, []capabilities.Kind{capabilities.KindDirectory})
		if s.view.From.Root == root {
			q.Near = s.view.From.Dir().Path
		}
		if keep != nil {
			q.Keep = func(e index.Entry) bool { return keep(view.Entry{Root: root, Entry: e}) }
		}
		ranking, err := root.Match(ctx, q)
		if err != nil {
			return providers.Page{}, err
		}
		rankings[i] = &rootRanking{root: root, ranking: ranking, text: t.text, keep: keep, scores: scores, packages: s.packageRows(ctx, root, t.text, keep)}
	}
	return view.Pager[row]{
		First: func(ctx context.Context, count int) ([]row, error) { return firstRows(ctx, rankings, count) },
		Item: func(r row) capabilities.Item {
			item := s.item(r, t.lines, query.Explain)
			giveReasons(&item, rankings[slices.Index(t.roots, r.root)].scores, query)
			return item
		},
		Freshness: s.view.PathFreshness(),
	}.Page(ctx, query.Limit)
}

// firstRows puts the current root first, but for the other roots' exact matches, which precede its fuzzy ones.
func firstRows(ctx context.Context, rankings []*rootRanking, count int) ([]row, error) {
	current, err := rankings[0].first(ctx, count)
	if err != nil || len(rankings) == 1 {
		return current, err
	}
	var exact, rest []row
	for _, other := range rankings[1:] {
		rows, err := other.first(ctx, count)
		if err != nil {
			return nil, err
		}
		cut := stronger(rows, index.Exact)
		exact, rest = append(exact, rows[:cut]...), append(rest, rows[cut:]...)
	}
	// One root may lie inside another.
	cut := stronger(current, index.Literal)
	return view.Distinct(slices.Concat(current[:cut], exact, current[cut:], rest), func(r row) string { return r.entry().Place().ID() }), nil
}

// stronger counts the rows at the start that are at least that strong.
func stronger(rows []row, least index.Strength) int {
	if i := slices.IndexFunc(rows, func(r row) bool { return r.Strength < least }); i >= 0 {
		return i
	}
	return len(rows)
}

func (r *rootRanking) first(ctx context.Context, count int) ([]row, error) {
	matches, err := r.ranking.Top(ctx, count)
	rows := make([]row, len(matches))
	for i, match := range matches {
		rows[i] = row{root: r.root, Match: match}
	}
	if r.packages != nil {
		exact := stronger(rows, index.Exact)
		rows = view.Distinct(slices.Concat(rows[:exact], r.packages, rows[exact:]), func(r row) string { return r.Path })
		return rows[:min(len(rows), count)], err
	}
	strong := stronger(rows, index.Strong)
	if err != nil || strong == count || stronger(rows, index.Literal) > 0 ||
		strings.Contains(r.text, "/") || utf8.RuneCountInString(r.text) < minLeadQuery {
		return rows, err
	}
	defining, containing := r.leads(ctx)
	rows = view.Distinct(slices.Concat(rows[:strong], defining, rows[strong:], containing), func(r row) string { return r.Path })
	return rows[:min(len(rows), count)], ctx.Err()
}

func (r *rootRanking) leads(ctx context.Context) (defining, containing []row) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.asked {
		return r.defining, r.containing
	}
	limit := maxLeads
	if r.keep != nil {
		limit = maxFilteredLeads
	}
	// The index answers from whatever it holds; status reports one that has failed.
	leads, _ := r.root.Leads(ctx, r.text, limit)
	for _, lead := range leads {
		entry, err := r.root.Lookup(lead.Path)
		found := row{root: r.root, Match: index.Match{Entry: entry}, via: capabilities.ViaContent}
		switch {
		// A prompt holds the very word that is being typed.
		case err != nil || r.scores.IsPrompt(lead.Path) || r.keep != nil && !r.keep(found.entry()):
		case lead.Defines:
			found.via = capabilities.ViaSymbol
			r.defining = append(r.defining, found)
		default:
			r.containing = append(r.containing, found)
		}
	}
	r.asked = ctx.Err() == nil || len(leads) > 0
	return r.defining, r.containing
}

// giveReasons says why the prompt lifted an item.
func giveReasons(item *capabilities.Item, scores *relevance.Scores, query providers.Query) {
	if relevance.HasPrompt(query) {
		item.Reason = cmp.Or(item.Reason, scores.Reason(item.Path))
	}
	if query.Explain {
		item.Explanation = strings.Trim(item.Explanation+"; "+scores.Explain(item.Path), "; ")
	}
}

func (s source) item(r row, lines *capabilities.Range, explain bool) capabilities.Item {
	item := s.view.Item(r.entry(), lines)
	if r.packageName != "" {
		item.Reason = "the package " + r.packageName
		return item
	}
	item.Via = r.via
	if r.via != "" {
		if explain {
			item.Explanation = "no name holds the query; found by " + string(r.via)
		}
		return item
	}
	item.Matches = view.Spans(r.Path, r.Spans())
	if r.Typo {
		item.Via = capabilities.ViaTypo
	}
	if explain {
		item.Explanation = r.Explain()
	}
	return item
}
