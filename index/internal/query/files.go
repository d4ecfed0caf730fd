package query

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/indexer"
)

// countedFiles is how many paths mode files ranks at first. Past that, its count is a floor.
const countedFiles = 10_000

// files ranks files by their paths, and reads none.
func (e *Searcher) files(_ context.Context, q Query) (*listing, error) {
	keep := func(path string) bool { return q.include == nil || q.include(path) }
	l := &listing{searcher: e, about: capabilities.SearchResult{Freshness: capabilities.Freshness{State: capabilities.Fresh}}}
	l.extend = func(ctx context.Context, total *tally, count int) ([]*match, bool, error) {
		asked := max(count+1, total.files+countedFiles)
		paths, err := q.Names.All(ctx, q.Query, keep, asked)
		var found []*match
		for i := total.files; i < len(paths); i++ {
			found = append(found, &match{file: &indexer.File{Path: paths[i]}, score: 1 / float64(i+1)})
		}
		total.files += len(found)
		return found, len(paths) == asked, err
	}
	return l, nil
}
