package service

import (
	"cmp"
	"context"

	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// Search implements [capabilities.Service].
func (s *Service) Search(ctx context.Context, p capabilities.SearchParams) (capabilities.SearchResult, error) {
	p.Mode = cmp.Or(p.Mode, capabilities.ModeQ)
	c := call{params: p, common: p.Common, content: true}
	l := listOf(&p, &p.Paging, &p.Common, 20)
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.SearchResult, error) {
		result, cursor, err := turnPage(ctx, s, r, l, func(ctx context.Context, limit int) (index.SearchPage, error) {
			if _, err := r.files(); err != nil {
				return index.SearchPage{}, err
			}
			return runSearch(ctx, r.view, p, limit)
		})
		result.Cursor, result.Truncated, result.Shared = cursor, cursor != "", r.fellBack
		return result, err
	})
}

// runSearch returns the first page.
func runSearch(ctx context.Context, v *view.View, p capabilities.SearchParams, limit int) (index.SearchPage, error) {
	if p.Mode == capabilities.ModeFiles {
		place, err := v.Place(strings.ReplaceAll(p.Query, `\`, "/"))
		if err != nil {
			return index.SearchPage{}, err
		}
		p.Query = place.Path
	}
	p.Wait, p.Limit = &v.Wait, &limit
	return v.Current().Search(ctx, p)
}
