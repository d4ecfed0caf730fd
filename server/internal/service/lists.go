package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// Complete implements [capabilities.Service].
func (s *Service) Complete(ctx context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	c := call{method: "complete", params: p, common: p.Common, from: p.From, content: namesSymbol(p.Query) || slices.Contains(p.Sources, view.Symbols)}
	// An editor drops a first list that comes after further keys, so the bare @ does not wait for the walk.
	c.listing = p.Query == "" && p.Sources == nil && p.Types == nil && p.Provenance == nil
	shared := p
	shared.Paging, shared.Wait = capabilities.Paging{}, nil
	l := list{aggregate.Fingerprint(c.method, shared), p.After, pageSize(p.Limit, 50)}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.CompleteResult, error) {
		result, cursor, err := turn(ctx, s, r, l, func(ctx context.Context, limit int) (page[capabilities.CompleteResult], error) {
			query := providers.Query{
				List: providers.List{Filter: p.Filter, Limit: limit}, Text: p.Query,
				Provenance: p.Provenance, IncludeIgnored: p.IncludeIgnored, Explain: p.Explain,
			}
			first, err := r.sources.Complete(ctx, p.Sources, view.Files, query, s.patience(r.view.Wait))
			return paged(first, err, func(c aggregate.Completion) (capabilities.CompleteResult, func(context.Context, int) (aggregate.Completion, error)) {
				return c.Result, c.Next
			})
		})
		result.Cursor, result.Shared = cursor, r.fellBack
		return result, err
	})
}

func (s *Service) isOutside(id string) bool {
	return slices.ContainsFunc(s.outside, func(source providers.Source) bool { return source.Info().ID == id })
}

// patience gives a source that is asked alone time to start, and one among others only what they can spare.
func (s *Service) patience(wait bool) aggregate.Patience {
	return func(source providers.Source, alone bool) time.Duration {
		id := source.Info().ID
		switch outside := s.isOutside(id); {
		case id == view.Files, alone && !outside:
			return 0
		case alone, wait && !outside:
			return 5 * time.Second
		case wait:
			return time.Second
		}
		return 150 * time.Millisecond
	}
}

// itemPages adapts a source's list.
func itemPages(first providers.Page, err error) (page[providers.Page], error) {
	return paged(first, err, func(p providers.Page) (providers.Page, func(context.Context, int) (providers.Page, error)) {
		if p.Items == nil {
			p.Items = []capabilities.Item{}
		}
		return p, p.Next
	})
}

// Children implements [capabilities.Service].
func (s *Service) Children(ctx context.Context, p capabilities.ChildrenParams) (capabilities.ChildrenResult, error) {
	ref := p.Ref
	if ref == nil && p.Source != "" && p.Path == "" {
		ref = &capabilities.Ref{Source: p.Source}
	}
	c := call{method: "children", params: p, common: p.Common, from: p.From, indexed: ref != nil && s.isOutside(ref.Source)}
	shared := p
	shared.Paging, shared.Wait = capabilities.Paging{}, nil
	l := list{aggregate.Fingerprint(c.method, shared), p.After, pageSize(p.Limit, 200)}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.ChildrenResult, error) {
		found, cursor, err := turn(ctx, s, r, l, func(ctx context.Context, limit int) (page[providers.Page], error) {
			source, id, err := r.target(ref, p.Path)
			if err != nil {
				return page[providers.Page]{}, err
			}
			return itemPages(source.Children(ctx, id, providers.List{Filter: p.Filter, Limit: limit}))
		})
		return capabilities.ChildrenResult{Items: found.Items, Total: found.Total, Cursor: cursor, Shared: r.fellBack}, err
	})
}

// Shortcuts implements [capabilities.Service].
func (s *Service) Shortcuts(ctx context.Context, p capabilities.ShortcutsParams) (capabilities.ShortcutsResult, error) {
	c := call{method: "shortcuts", params: p, common: p.Common, indexed: true}
	shared := p
	shared.Paging, shared.Wait = capabilities.Paging{}, nil
	l := list{aggregate.Fingerprint(c.method, shared), p.After, pageSize(p.Limit, 200)}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.ShortcutsResult, error) {
		found, cursor, err := turn(ctx, s, r, l, func(ctx context.Context, limit int) (page[providers.Page], error) {
			var items []capabilities.Item
			source, err := r.sources.ByID(p.Source)
			if shortcutter, ok := source.(providers.Shortcutter); ok {
				items, err = shortcutter.Shortcuts(ctx)
			}
			return itemPages(providers.Paginate(items, limit), err)
		})
		return capabilities.ShortcutsResult{Items: found.Items, Cursor: cursor, Shared: r.fellBack}, err
	})
}

// Search implements [capabilities.Service].
func (s *Service) Search(ctx context.Context, p capabilities.SearchParams) (capabilities.SearchResult, error) {
	p.Mode = cmp.Or(p.Mode, capabilities.ModeQ)
	c := call{method: "search", params: p, common: p.Common, content: true, indexed: !p.IncludeIgnored}
	shared := p
	shared.Paging, shared.Wait = capabilities.Paging{}, nil
	l := list{aggregate.Fingerprint(c.method, shared), p.After, pageSize(p.Limit, 20)}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.SearchResult, error) {
		result, cursor, err := turn(ctx, s, r, l, func(ctx context.Context, limit int) (page[capabilities.SearchResult], error) {
			if _, err := r.files(); err != nil {
				return page[capabilities.SearchResult]{}, err
			}
			first, err := runSearch(ctx, r.view, p, limit)
			return paged(first, err, func(p searchPage) (capabilities.SearchResult, func(context.Context, int) (searchPage, error)) {
				return p.Result, p.Next
			})
		})
		result.Cursor, result.Truncated, result.Shared = cursor, cursor != "", r.fellBack
		return result, err
	})
}
