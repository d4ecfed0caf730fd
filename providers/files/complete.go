package files

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/internal/workspace/relevance"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

// Complete implements [providers.Source]. A query's marks are tried as part of a name first, and then for what else they may mean.
func (s source) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	if !strings.ContainsAny(query.Text, "#:(!*{") {
		return s.completeName(ctx, query, nil, nil)
	}
	if page, ok := s.completeSymbol(ctx, query); ok {
		return page, nil
	}
	if s.isInAName(ctx, query.Text) {
		return s.completeName(ctx, query, nil, nil)
	}
	text, excluded := withoutExclusions(query.Text)
	var lines *capabilities.Range
	query.Text = text
	isGlob := glob.HasWildcard(text)
	if !isGlob {
		query.Text, lines = resolve.CutLines(text)
	}
	keep := func(e view.Entry) bool {
		lower := strings.ToLower(e.Path)
		return (lines == nil || !e.Folder) && !slices.ContainsFunc(excluded, func(word string) bool { return strings.Contains(lower, word) })
	}
	if isGlob {
		return s.completeGlob(ctx, query, keep, excluded == nil)
	}
	return s.completeName(ctx, query, lines, keep)
}

// both returns the test that two make up. Either may be nil, which passes everything.
func both(a, b func(view.Entry) bool) func(view.Entry) bool {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return func(e view.Entry) bool { return a(e) && b(e) }
}

// completeGlob lists the files that match a glob, after the group that stands for them all. A glob with no slash matches at any depth.
func (s source) completeGlob(ctx context.Context, query providers.Query, also func(view.Entry) bool, withGroup bool) (providers.Page, error) {
	pattern := query.Text
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	place, inside := s.view.Follow(cmp.Or(s.view.Within, s.view.WritesFrom()), pattern)
	if !inside {
		return providers.Page{}, view.Outside(query.Text)
	}
	place.Path = place.Root.Literal(place.Path)
	// The group stands for its files also where they are not listed themselves.
	ofAnyKind := query
	ofAnyKind.Kinds = nil
	keep, err := s.filter(ctx, []*view.Root{place.Root}, ofAnyKind)
	if err != nil {
		return providers.Page{}, err
	}
	keep = both(keep, also)
	entries := slices.DeleteFunc(slices.Collect(place.Root.Included([]string{place.Path})), func(e view.Entry) bool { return !keep(e) })
	slices.SortFunc(entries, func(a, b view.Entry) int { return strings.Compare(a.Path, b.Path) })
	group, _ := s.view.GlobItem(place.Path)
	count := len(entries)
	if !query.AllowsKind(capabilities.KindFile) {
		entries = nil
	}
	// Only a glob of the current root can be mentioned. The zero entry stands for its group.
	if withGroup && place.Root == s.view.Current() && count > 1 && query.Provenance == nil && view.PassesKind(query.Filter, capabilities.KindGroup) {
		group.Detail, entries = fmt.Sprintf("%d files", count), slices.Insert(entries, 0, view.Entry{})
	}
	return view.Pager[view.Entry]{
		First: view.AllOf(entries),
		Item: func(e view.Entry) capabilities.Item {
			if e.Root == nil {
				return group
			}
			return s.view.Item(e, nil)
		},
		Freshness: s.view.PathFreshness(),
	}.Page(ctx, query.Limit)
}

// completeName answers a query that is a name or a path. With lines, each item mentions those.
func (s source) completeName(ctx context.Context, query providers.Query, lines *capabilities.Range, also func(view.Entry) bool) (providers.Page, error) {
	t, err := s.normalize(query.Text)
	if err != nil {
		return providers.Page{}, err
	}
	keep, err := s.filter(ctx, t.roots, query)
	if err != nil {
		return providers.Page{}, err
	}
	t.lines, keep = lines, both(keep, also)
	var entries []view.Entry
	switch {
	case t.slashed:
		entries, err = s.folderAndEntries(t)
		if entries == nil && err == nil {
			return s.ranked(ctx, t, query, func(e view.Entry) bool { return e.Folder && (keep == nil || keep(e)) })
		}
	case strings.TrimSpace(t.text) != "":
		return s.ranked(ctx, t, query, keep)
	case query.Types != nil || query.Provenance != nil:
		return s.ranked(ctx, t, query, func(e view.Entry) bool { return (query.IncludeIgnored || !e.Ignored) && (keep == nil || keep(e)) })
	default:
		return s.suggest(ctx, query, keep)
	}
	if err != nil {
		return providers.Page{}, err
	}
	if keep != nil {
		entries = slices.DeleteFunc(entries, func(e view.Entry) bool { return !keep(e) })
	}
	return s.view.PageOf(ctx, entries, lines, query.Limit)
}

// filter returns the test that a query's filters make up, or nil if it has none.
func (s source) filter(ctx context.Context, roots []*view.Root, query providers.Query) (func(view.Entry) bool, error) {
	var within func(view.Entry) bool
	if s.view.Within.Root != nil {
		within = s.view.IsWithin
	}
	p := query.Provenance
	if p == nil || p.Agents == nil && p.Members == nil {
		if query.Kinds == nil && query.Types == nil {
			return within, nil
		}
		return both(within, func(e view.Entry) bool { return view.Passes(query.Filter, e) }), nil
	}
	written := map[*view.Root]func(string) bool{}
	for _, root := range roots {
		var err error
		if written[root], err = root.WrittenBy(ctx, p.Agents, p.Members); err != nil {
			return nil, err
		}
	}
	return func(e view.Entry) bool {
		return !e.Folder && s.view.IsWithin(e) && view.Passes(query.Filter, e) && written[e.Root] != nil && written[e.Root](e.Path)
	}, nil
}

// folderAndEntries returns the folder that a query spells in each root, and its entries.
func (s source) folderAndEntries(t typed) ([]view.Entry, error) {
	var entries []view.Entry
	for _, root := range t.roots {
		folder, err := s.view.LookupLoosely(view.Place{Root: root, Path: t.text})
		if err != nil || !folder.Folder {
			continue
		}
		inside, err := s.list(folder)
		if err != nil {
			return nil, err
		}
		if t.text == "" {
			return append([]view.Entry{}, inside...), nil
		}
		entries = append(append(entries, folder), inside...)
	}
	return entries, nil
}

// suggest answers the empty query: the likeliest files, and then the entries of the top folder.
func (s source) suggest(ctx context.Context, query providers.Query, keep func(view.Entry) bool) (providers.Page, error) {
	// Without a prompt, past commits say little, so only a few of their files come before the top folder.
	const maxLikely, maxFromCommits = 200, 5
	top := cmp.Or(s.view.Within, view.Place{Root: s.view.Current()})
	listed, err := s.folderAndEntries(typed{roots: []*view.Root{top.Root}, text: top.Path})
	if err != nil {
		return providers.Page{}, err
	}
	scores := relevance.For(ctx, s.view, top.Root, query)
	var entries []view.Entry
	fromCommits := 0
	for path := range scores.Likeliest() {
		entry, err := top.Root.Lookup(path)
		// A restricted file cannot be attached, so it is no likely choice, however lately it has changed.
		if err != nil || entry.Restricted() || keep != nil && !keep(view.Entry{Root: top.Root, Entry: entry}) {
			continue
		}
		if !relevance.HasPrompt(query) && !scores.IsInUse(path) {
			fromCommits++
		}
		if len(entries) == maxLikely || fromCommits > maxFromCommits {
			break
		}
		entries = append(entries, view.Entry{Root: top.Root, Entry: entry})
	}
	// What the prompt mentions already goes last.
	listed = slices.DeleteFunc(listed, func(e view.Entry) bool { return keep != nil && !keep(e) })
	unmentioned := slices.DeleteFunc(slices.Clone(listed), func(e view.Entry) bool { return scores.IsSunk(e.Path) })
	entries = view.Distinct(slices.Concat(entries, unmentioned, listed), func(e view.Entry) string { return e.Path })
	return view.Pager[view.Entry]{
		First: view.AllOf(entries),
		Item: func(e view.Entry) capabilities.Item {
			item := s.view.Item(e, nil)
			giveReasons(&item, scores, query)
			return item
		},
		Freshness: s.view.PathFreshness(),
	}.Page(ctx, query.Limit)
}
