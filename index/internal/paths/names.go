package paths

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// NameMatcher compares single names, such as those of symbols, with one query.
// A slash is an ordinary separator here. It is for one goroutine.
type NameMatcher struct {
	scorer *scorer
	passes []pass
	root   folder
}

func withoutSlashes(text string) string { return strings.ReplaceAll(text, "/", "-") }

// NewNameMatcher returns a matcher for a query.
func NewNameMatcher(query string) *NameMatcher {
	p := newPlan(Query{Text: withoutSlashes(query)})
	return &NameMatcher{scorer: newScorer(p), passes: slices.Concat(p.rounds()...)}
}

// Score is 0 for a name that does not match, and rises to 1 for the query itself, ignoring case.
func (m *NameMatcher) Score(spelled string) float64 {
	spelled = withoutSlashes(spelled)
	n, best := name{spelled, Fold(spelled)}, 0.0
	for _, each := range m.passes {
		if v := each.way(m.scorer, &m.root, n); v.tier != tierNone {
			best = max(best, float64(v.tier)-float64(v.cost)/float64(v.cost+weakCost))
		}
	}
	return best / float64(tierExactPath)
}

// RankNames returns the indexes of the names that match a query, best first and otherwise in their own order.
func RankNames(ctx context.Context, names []string, query string) ([]int, error) {
	matcher, scores := NewNameMatcher(query), make([]float64, len(names))
	order := []int{}
	for at, spelled := range names {
		scores[at] = matcher.Score(spelled)
		if scores[at] > 0 {
			order = append(order, at)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order, ctx.Err()
}
