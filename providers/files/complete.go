package files

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/resolve"
	"github.com/mentionls/mentionls/internal/view"
	"github.com/mentionls/mentionls/providers"
)

// Complete implements [providers.Source].
func (s source) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	if page, ok := s.completePlace(ctx, query); ok {
		return page, nil
	}
	t, err := s.normalize(query.Text)
	if err != nil {
		return providers.Page{}, err
	}
	keep, err := s.filter(ctx, t.roots, query)
	if err != nil {
		return providers.Page{}, err
	}
	var entries []view.Entry
	switch {
	case t.slashed:
		if entries, err = s.folderAndEntries(t); entries == nil && err == nil {
			return s.ranked(ctx, t, query, func(e view.Entry) bool { return e.Folder && (keep == nil || keep(e)) })
		}
	case strings.TrimSpace(t.text) != "":
		return s.ranked(ctx, t, query, keep)
	case query.Types != nil || query.Provenance != nil:
		return s.ranked(ctx, t, query, func(e view.Entry) bool { return (query.IncludeIgnored || !e.Ignored) && (keep == nil || keep(e)) })
	default:
		entries, err = s.suggestions(ctx)
	}
	if err != nil {
		return providers.Page{}, err
	}
	if keep != nil {
		entries = slices.DeleteFunc(entries, func(e view.Entry) bool { return !keep(e) })
	}
	return s.view.PageOf(ctx, entries, query.Limit)
}

// completePlace answers FILE#part, if FILE is a file and the part names something in it.
func (s source) completePlace(ctx context.Context, query providers.Query) (providers.Page, bool) {
	hash := strings.LastIndexByte(query.Text, '#')
	if hash <= 0 || strings.Contains(query.Text[hash:], "/") || query.Provenance != nil {
		return providers.Page{}, false
	}
	file, ok := resolve.New(s.view, nil).File(ctx, query.Text[:hash])
	if !ok {
		return providers.Page{}, false
	}
	if lines := resolve.LinesOf(query.Text[hash:]); lines != nil && view.Passes(query.Filter, file) {
		return providers.Paginate([]capabilities.Item{s.view.Item(file, lines)}, query.Limit), true
	}
	// A file that cannot be outlined has no symbols to offer, and its name may yet match.
	page, _ := s.symbolsOf(ctx, file, query.Text[hash+1:], query.List)
	return page, len(page.Items) > 0
}

// filter returns the test that a query's filters make up, or nil if it has none.
func (s source) filter(ctx context.Context, roots []*view.Root, query providers.Query) (func(view.Entry) bool, error) {
	p := query.Provenance
	if p == nil || p.Agents == nil && p.Members == nil {
		if query.Kinds == nil && query.Types == nil {
			return nil, nil
		}
		return func(e view.Entry) bool { return view.Passes(query.Filter, e) }, nil
	}
	written := map[*view.Root]func(string) bool{}
	for _, root := range roots {
		var err error
		if written[root], err = root.WrittenBy(ctx, p.Agents, p.Members); err != nil {
			return nil, err
		}
	}
	return func(e view.Entry) bool {
		return !e.Folder && view.Passes(query.Filter, e) && written[e.Root] != nil && written[e.Root](e.Path)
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

// suggestions answers the empty query.
func (s source) suggestions(ctx context.Context) ([]view.Entry, error) {
	used, _ := s.members(ctx, recent)
	// A repository that git cannot read still has its files to offer; the Changed group reports the failure.
	modified, _ := s.members(ctx, changed)
	top, err := s.folderAndEntries(typed{roots: s.view.Roots[:1]})
	return view.Distinct(append(s.view.Existing(slices.Concat(used, modified)), top...), func(e view.Entry) string { return e.Path }), err
}
