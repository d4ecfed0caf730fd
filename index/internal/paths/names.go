package paths

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// nameMatcher compares single names, such as those of symbols, with one query.
// A slash is an ordinary separator here. It is for one goroutine.
type nameMatcher struct {
	scorer *scorer
	passes []pass
	root   folder
}

func withoutSlashes(text string) string { return strings.ReplaceAll(text, "/", "-") }

// newNameMatcher returns a matcher for a query.
func newNameMatcher(query string) *nameMatcher {
	p := newPlan(Query{Text: withoutSlashes(query)})
	return &nameMatcher{scorer: newScorer(p), passes: slices.Concat(p.rounds()...)}
}

// score is 0 for a name that does not match, and rises to 1 for the query itself, ignoring case.
func (m *nameMatcher) score(spelled string) float64 {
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
	matcher, scores := newNameMatcher(query), make([]float64, len(names))
	order := []int{}
	for at, spelled := range names {
		scores[at] = matcher.score(spelled)
		if scores[at] > 0 {
			order = append(order, at)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order, ctx.Err()
}
