package view

import (
	"context"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/providers"
)

// Pager serves a list whose items are costly, by making only those of the page asked for.
type Pager[T any] struct {
	// First returns the first so many rows, or more, or all there are. A longer list starts with the shorter one.
	First     func(ctx context.Context, count int) ([]T, error)
	Item      func(T) capabilities.Item
	Freshness capabilities.Freshness
}

// AllOf returns the First function of a list that is in memory already.
func AllOf[T any](rows []T) func(context.Context, int) ([]T, error) {
	return func(ctx context.Context, _ int) ([]T, error) { return rows, ctx.Err() }
}

// Page returns the first page.
func (p Pager[T]) Page(ctx context.Context, limit int) (providers.Page, error) {
	return p.pageAt(ctx, 0, limit)
}

func (p Pager[T]) pageAt(ctx context.Context, start, limit int) (providers.Page, error) {
	rows, err := p.First(ctx, start+limit+1)
	if err != nil {
		return providers.Page{}, err
	}
	end := min(start+limit, len(rows))
	page := providers.Page{Items: make([]capabilities.Item, 0, limit), Total: len(rows), Freshness: p.Freshness}
	for _, row := range rows[min(start, end):end] {
		page.Items = append(page.Items, p.Item(row))
	}
	if end < len(rows) {
		page.Next = func(ctx context.Context, limit int) (providers.Page, error) { return p.pageAt(ctx, end, limit) }
	}
	return page, nil
}

// PageOf returns the first page of a list of entries. With lines, each item mentions those.
func (v *View) PageOf(ctx context.Context, entries []Entry, lines *capabilities.Range, limit int) (providers.Page, error) {
	return Pager[Entry]{
		First:     AllOf(entries),
		Item:      func(e Entry) capabilities.Item { return v.Item(e, lines) },
		Freshness: v.PathFreshness(),
	}.Page(ctx, limit)
}

// PageOfMembers returns the first page of those of a group's paths that exist in the current root and pass the filter.
func (v *View) PageOfMembers(ctx context.Context, paths []string, list providers.List) (providers.Page, error) {
	return v.PageOf(ctx, slices.DeleteFunc(v.Existing(paths), func(e Entry) bool { return !Passes(list.Filter, e) }), nil, list.Limit)
}

// Existing returns the entries that the current root has at those paths.
func (v *View) Existing(paths []string) []Entry {
	var entries []Entry
	root := v.Current()
	for _, path := range paths {
		if !root.Has(path) {
			continue
		}
		if entry, err := root.Lookup(path); err == nil {
			entries = append(entries, Entry{root, entry})
		}
	}
	return entries
}

// PageOfItems returns the first page of those items, none of them files, that pass the filter.
func PageOfItems(ctx context.Context, items []capabilities.Item, list providers.List) (providers.Page, error) {
	items = slices.DeleteFunc(items, func(item capabilities.Item) bool { return !PassesKind(list.Filter, item.Kind) })
	return providers.Paginate(items, list.Limit), ctx.Err()
}

// Changed lists the paths in the current root that differ from HEAD, or only those that are staged.
func (v *View) Changed(ctx context.Context, staged bool) ([]string, error) {
	changes, err := v.Current().Changes(ctx, v.Wait)
	var paths []string
	for _, change := range changes {
		if change.Staged || !staged {
			paths = append(paths, change.Path)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), err
}

// Distinct drops each element whose key an earlier one had.
func Distinct[T any](list []T, key func(T) string) []T {
	seen := make(map[string]struct{}, len(list))
	return slices.DeleteFunc(list, func(element T) bool {
		count := len(seen)
		seen[key(element)] = struct{}{}
		return len(seen) == count
	})
}

// Rewritten returns a search whose pages have all been through a function, which may change them in place.
func Rewritten(page providers.SearchPage, rewrite func(*capabilities.SearchResult)) providers.SearchPage {
	page.Result.Groups = append([]capabilities.Group{}, page.Result.Groups...)
	rewrite(&page.Result)
	if next := page.Next; next != nil {
		page.Next = func(ctx context.Context, limit int) (providers.SearchPage, error) {
			later, err := next(ctx, limit)
			return Rewritten(later, rewrite), err
		}
	}
	return page
}
