package elsewhere

import (
	"cmp"
	"strings"
	"unicode/utf16"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// topItem returns the item of a tree's top folder.
func topItem(prefix string, t *Tree) capabilities.Item {
	item := capabilities.Item{Kind: capabilities.KindDirectory, Label: cmp.Or(t.Name, prefix), Detail: t.Detail}
	return view.Identified(item, prefix, cmp.Or(t.Name, ".")+"/")
}

func (s *Source) treeItems(trees []*Tree) []capabilities.Item {
	items := make([]capabilities.Item, len(trees))
	for i, t := range trees {
		items[i] = topItem(s.id, t)
	}
	return items
}

// item turns an item of the tree's root into the source's. That has no path, since a path is one in the workspace.
func (t *tree) item(item capabilities.Item) capabilities.Item {
	id := view.Join(t.Name, item.Path)
	switch item.Kind {
	case capabilities.KindGroup:
		pattern, _ := view.GlobOf(item.Ref.ID)
		id = view.Join(t.Name, pattern)
	case capabilities.KindDirectory:
		if item.Path == "" {
			return topItem(t.prefix, t.Tree)
		}
		id, item.Detail = id+"/", view.Join(t.Name, item.Detail)
	case capabilities.KindSymbol:
		item.Detail, item.Language = strings.TrimSuffix(item.Detail, item.Path)+id, filetype.Of(item.Path).Language
	default:
		item.Detail, item.Language = view.Join(t.Name, item.Detail), filetype.Of(item.Path).Language
	}
	item.Matches, item.Path, item.Warning = matchesInLabel(item), "", ""
	return view.Identified(item, t.prefix, id)
}

func (t *tree) items(inner []capabilities.Item) (items []capabilities.Item) {
	for _, item := range inner {
		items = append(items, t.item(item))
	}
	return items
}

// matchesInLabel moves an item's matches from its path to its label, which ends the path.
func matchesInLabel(item capabilities.Item) (spans []capabilities.Span) {
	start := len(utf16.Encode([]rune(strings.TrimSuffix(item.Path, item.Label))))
	for _, span := range item.Matches {
		if span.End > start {
			spans = append(spans, capabilities.Span{Start: max(span.Start-start, 0), End: span.End - start})
		}
	}
	return spans
}
