package service

import (
	"cmp"
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

// Search implements [capabilities.Service].
func (s *Service) Search(ctx context.Context, p capabilities.SearchParams) (capabilities.SearchResult, error) {
	p.Mode, p.Source = cmp.Or(p.Mode, capabilities.ModeQ), cmp.Or(p.Source, view.Files)
	c := call{params: p, common: p.Common, restsOn: content}
	l := listOf(&p, &p.Paging, &p.Common, 20)
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.SearchResult, error) {
		result, cursor, err := turnPage(ctx, s, r, l, func(ctx context.Context, limit int) (providers.SearchPage, error) {
			source, err := r.sources.ByID(p.Source)
			if err != nil {
				return providers.SearchPage{}, err
			}
			searcher, ok := source.(providers.Searcher)
			if !ok {
				return providers.SearchPage{}, capabilities.Errorf(capabilities.InvalidParams, "the source %s cannot search what its items hold; complete its mentions instead", p.Source)
			}
			asked := p
			asked.Wait, asked.Limit = &r.view.Wait, &limit
			page, err := searcher.Search(ctx, asked)
			if s.isForeign(p.Source) {
				page = view.Rewritten(page, mask)
			}
			return page, err
		})
		result.Mode, result.Cursor, result.Truncated, result.Shared = cmp.Or(result.Mode, p.Mode), cursor, cursor != "", r.fellBack
		return result, err
	})
}

// mask hides the secrets in the hits of a source that does not read through package disk, and fills in what the source left empty.
func mask(result *capabilities.SearchResult) {
	for i, group := range result.Groups {
		syntax := secret.SyntaxOf(group.Path)
		result.Groups[i].Hits = append([]capabilities.Hit{}, group.Hits...)
		for j := range group.Hits {
			hit := &result.Groups[i].Hits[j]
			hit.Text, _ = secret.MaskString(hit.Text, syntax)
			hit.Context, _ = secret.MaskString(hit.Context, syntax)
			hit.Spans, hit.Tags = append([]capabilities.Span{}, hit.Spans...), append([]capabilities.Tag{}, hit.Tags...)
		}
	}
	result.Freshness.State = cmp.Or(result.Freshness.State, capabilities.Fresh)
}
