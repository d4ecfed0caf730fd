package symbols

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/files"
)

// These limits keep the empty query quick, since it parses files on a keystroke.
const (
	maxSuggestedFiles = 12
	maxSuggestedBytes = 256 << 10
	maxSuggestions    = 50
)

// suggest answers the empty query with the symbols of the likeliest files. It
// takes the code that a bare @ offers, then other code, and headings only if there is no code.
func (s source) suggest(ctx context.Context, query providers.Query) (providers.Page, error) {
	var items []capabilities.Item
	parsed := map[view.Place]bool{}
	for _, types := range [][]capabilities.FileType{nil, {capabilities.TypeCode}, {capabilities.TypeDocument}} {
		wanted := capabilities.TypeCode
		if types != nil {
			wanted = types[0]
		}
		if len(items) >= maxSuggestions || len(items) > 0 && wanted == capabilities.TypeDocument {
			break
		}
		forFiles := query
		forFiles.List = providers.List{Filter: capabilities.Filter{Types: types}, Limit: maxSuggestedFiles}
		page, err := files.New(s.view).Complete(ctx, forFiles)
		if err != nil {
			return providers.Page{}, err
		}
		for _, file := range page.Items {
			place, err := s.view.Place(file.Ref.ID)
			if err != nil || parsed[place] || len(items) >= maxSuggestions || !isSmallFile(file, wanted) {
				continue
			}
			parsed[place] = true
			items = append(items, s.outlineItems(ctx, place)...)
		}
	}
	page := providers.Paginate(items[:min(len(items), maxSuggestions)], query.Limit)
	page.Freshness = s.view.PathFreshness()
	return page, ctx.Err()
}

func isSmallFile(item capabilities.Item, fileType capabilities.FileType) bool {
	return item.Kind == capabilities.KindFile && view.TypeOf(item.Path) == fileType && item.Size != nil && *item.Size <= maxSuggestedBytes
}

// outlineItems returns a file's top-level symbols. A file that is restricted, gone or unreadable has none to suggest.
func (s source) outlineItems(ctx context.Context, place view.Place) []capabilities.Item {
	entry, err := s.view.Lookup(place)
	if err != nil {
		return nil
	}
	outline, _ := s.view.Outline(ctx, entry)
	var items []capabilities.Item
	for _, symbol := range outline.Symbols {
		if symbol.Depth == 0 {
			items = append(items, s.view.SymbolItem(entry, symbol))
		}
	}
	return items
}
