package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

// Children implements [capabilities.Service].
func (s *Service) Children(ctx context.Context, p capabilities.ChildrenParams) (capabilities.ChildrenResult, error) {
	ref := p.Ref
	if ref == nil && p.Source != "" && p.Path == "" {
		ref = &capabilities.Ref{Source: p.Source}
	}
	c := call{params: p, common: p.Common, from: p.From, changes: true}
	l := listOf(&p, &p.Paging, &p.Common, 200)
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.ChildrenResult, error) {
		found, cursor, err := turnPage(ctx, s, r, l, func(ctx context.Context, limit int) (childrenPage, error) {
			source, id, err := r.target(ref, p.Path)
			if err != nil {
				return childrenPage{}, err
			}
			listed, err := matchingChildren(ctx, source, id, p.Query, providers.List{Filter: p.Filter, Limit: limit})
			return itemPage(source.Info().ID, listed), err
		})
		found.Cursor, found.Shared = cursor, r.fellBack
		return found, err
	})
}

// matchingChildren ranks an item's children by their paths, or their labels where they have none. An empty query keeps them all.
func matchingChildren(ctx context.Context, source providers.Source, id, query string, list providers.List) (providers.Page, error) {
	const maxChildren = 20 * maxPageSize
	if query == "" {
		return source.Children(ctx, id, list)
	}
	page, err := source.Children(ctx, id, providers.List{Filter: list.Filter, Limit: maxPageSize})
	items, failure := slices.Clone(page.Items), page.Failure
	for err == nil && page.Next != nil {
		if len(items) >= maxChildren {
			return providers.Page{}, capabilities.Errorf(capabilities.TooLarge, "there are over %d entries to look through; use mention/complete", maxChildren)
		}
		page, err = page.Next(ctx, maxPageSize)
		items, failure = append(items, page.Items...), cmp.Or(failure, page.Failure)
	}
	if err != nil {
		return providers.Page{}, err
	}
	ranked, err := view.RankItemsBy(ctx, items, query, func(item capabilities.Item) string {
		if item.Path != "" && item.Range == nil {
			return item.Path
		}
		return item.Label
	})
	page = providers.Paginate(ranked, list.Limit)
	page.Failure = failure
	return page, err
}

// Shortcuts implements [capabilities.Service].
func (s *Service) Shortcuts(ctx context.Context, p capabilities.ShortcutsParams) (capabilities.ShortcutsResult, error) {
	c := call{params: p, common: p.Common}
	l := listOf(&p, &p.Paging, &p.Common, 200)
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.ShortcutsResult, error) {
		found, cursor, err := turnPage(ctx, s, r, l, func(ctx context.Context, limit int) (childrenPage, error) {
			var items []capabilities.Item
			source, err := r.sources.ByID(p.Source)
			if shortcutter, ok := source.(providers.Shortcutter); ok {
				items, err = shortcutter.Shortcuts(ctx)
			}
			return itemPage(p.Source, providers.Paginate(items, limit)), err
		})
		return capabilities.ShortcutsResult{Items: found.Items, Cursor: cursor, Shared: r.fellBack}, err
	})
}

// Tree implements [capabilities.Service].
func (s *Service) Tree(ctx context.Context, p capabilities.TreeParams) (capabilities.TreeResult, error) {
	return read(ctx, s, call{params: p, common: p.Common, changes: true}, func(ctx context.Context, r *request) (result capabilities.TreeResult, err error) {
		source, err := r.files()
		if err == nil {
			result, err = source.Tree(ctx, p.Path, pageSize(p.Limit, maxPageSize))
		}
		result.Shared = r.fellBack
		return result, err
	})
}

// Locate implements [capabilities.Service].
func (s *Service) Locate(ctx context.Context, p capabilities.LocateParams) (capabilities.LocateResult, error) {
	return read(ctx, s, call{params: p, common: p.Common, from: p.From, changes: true}, func(_ context.Context, r *request) (result capabilities.LocateResult, err error) {
		source, err := r.files()
		if err == nil {
			result.Items, err = source.Locate(p.Path)
		}
		result.Shared = r.fellBack
		return result, err
	})
}
