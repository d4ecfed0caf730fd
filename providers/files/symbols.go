package files

import (
	"context"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

// completeSymbol answers FILE#part and FILE::part, if the part names a symbol. FILE may be any query: its first few matches are looked into.
func (s source) completeSymbol(ctx context.Context, query providers.Query) (providers.Page, bool) {
	const maxFiles = 8
	if file, test, isTestID := strings.Cut(query.Text, "::"); isTestID && !s.isInAName(ctx, query.Text) {
		query.Text = file + "#" + strings.ReplaceAll(test, "::", ".")
	}
	hash := strings.LastIndexByte(query.Text, '#')
	if _, lines := resolve.CutLines(query.Text); lines != nil || hash <= 0 || strings.Contains(query.Text[hash:], "/") || query.Provenance != nil {
		return providers.Page{}, false
	}
	name, part := query.Text[:hash], query.Text[hash+1:]
	var files []view.Entry
	if file, ok := resolve.New(s.view, nil).File(ctx, name); ok {
		files = append(files, file)
	}
	// A path that is spelled out means that file alone, unless it has no such symbol. A name such as "c#sharp.md" is no place at all.
	if len(files) == 0 && s.isInAName(ctx, query.Text) {
		return providers.Page{}, false
	}
	items := s.symbolsIn(ctx, files, part)
	if len(items) == 0 && !s.isInAName(ctx, query.Text) {
		isFile := func(e view.Entry) bool { return !e.Folder }
		forFiles := providers.Query{List: providers.List{Limit: maxFiles}, Text: name, Prompt: query.Prompt, Conversation: query.Conversation, Open: query.Open}
		page, _ := s.completeName(ctx, forFiles, nil, isFile) // The plain query then reports a failure.
		files = nil
		for _, item := range page.Items {
			if file, err := s.entry(item.Ref.ID); err == nil && item.Via != capabilities.ViaContent {
				files = append(files, file)
			}
		}
		items = s.symbolsIn(ctx, files, part)
	}
	page, _ := view.PageOfItems(ctx, items, query.List)
	return page, len(page.Items) > 0
}

// symbolsIn returns the symbols of some files that match a text: the best matches first, and among equals those of the earlier file.
func (s source) symbolsIn(ctx context.Context, files []view.Entry, text string) (items []capabilities.Item) {
	for _, file := range files {
		// A file that cannot be outlined has no symbols to offer.
		outline, _ := s.view.Outline(ctx, file)
		found, _ := s.view.Matching(ctx, outline, text)
		items = append(items, found...)
		if text == "" && len(items) > 0 {
			break
		}
	}
	if ranked, err := view.RankItems(ctx, items, text); err == nil && len(files) > 1 && len(ranked) == len(items) {
		return ranked
	}
	return items
}
