package paths

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// RankNames returns the indexes of the names that match a query, best first
// and otherwise in their own order. A slash is an ordinary separator here.
func RankNames(ctx context.Context, names []string, query string) ([]int, error) {
	type ranked struct {
		at   int
		rank rank
	}
	flat := strings.NewReplacer("/", "-")
	j, root := newJudge(newPlan(Query{Text: flat.Replace(query)})), &folder{}
	passes := slices.Concat(j.rounds()...)
	var found []ranked
	for at, spelled := range names {
		spelled = flat.Replace(spelled)
		n, best := name{spelled, Fold(spelled)}, rank(0)
		for _, each := range passes {
			if v := each.way(j, root, n); v.tier != tierNone {
				best = max(best, matchRank(v.tier, v.cost))
			}
		}
		if best > 0 {
			found = append(found, ranked{at, best})
		}
	}
	slices.SortStableFunc(found, func(a, b ranked) int { return cmp.Compare(b.rank, a.rank) })
	order := make([]int, len(found))
	for i, each := range found {
		order[i] = each.at
	}
	return order, ctx.Err()
}
