package view

import (
	"context"
	"fmt"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/providers"
)

// Group returns the item of a lazy group. With no mention of its own, it is mentioned by its URI.
func Group(ref capabilities.Ref, label, detail, insertText string) capabilities.Item {
	if insertText == "" {
		insertText = "@" + mention.GroupURI(ref)
	}
	return capabilities.Item{Ref: ref, Kind: capabilities.KindGroup, Label: label, Detail: detail, InsertText: insertText}
}

// Members returns the item of a group that has no content of its own, and stands for its entries.
func Members(ref capabilities.Ref, label, detail, insertText string) capabilities.Item {
	item := Group(ref, label, detail, insertText)
	item.Members = true
	return item
}

// RankItems returns the items whose labels match a text, best first and otherwise in their own order.
func RankItems(ctx context.Context, items []capabilities.Item, text string) ([]capabilities.Item, error) {
	return RankItemsBy(ctx, items, text, func(item capabilities.Item) string { return item.Label })
}

// RankItemsBy is [RankItems] for another name than the label.
func RankItemsBy(ctx context.Context, items []capabilities.Item, text string, nameOf func(capabilities.Item) string) ([]capabilities.Item, error) {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
	}
	order, err := index.MatchNames(ctx, names, text)
	ranked := make([]capabilities.Item, len(order))
	for i, at := range order {
		ranked[i] = items[at]
	}
	return ranked, err
}

// Resolution turns the outcome of looking for an item by its name into a resolution.
func Resolution(item capabilities.Item, err error) (capabilities.Resolution, error) {
	if capabilities.CodeOf(err) == capabilities.NotFound {
		return capabilities.Resolution{Status: capabilities.StatusMissing, Reason: err.Error()}, nil
	} else if err != nil {
		return capabilities.Resolution{}, err
	}
	return capabilities.Resolution{Status: capabilities.StatusResolved, Exact: true, Item: &item}, nil
}

// Lazy turns the same outcome into a reference that is read only when it is expanded.
func Lazy(item capabilities.Item, err error) (providers.Prepared, error) {
	return providers.Prepared{Reference: capabilities.Reference{Item: item, URI: mention.GroupURI(item.Ref)}}, err
}

// Identified gives the item of a source an id, with its lines added if it has any, and the mention that spells that id.
// The source's id is its prefix too.
func Identified(item capabilities.Item, source, id string) capabilities.Item {
	id = WithLines(id, item.Range)
	item.Ref, item.InsertText = capabilities.Ref{Source: source, ID: id}, mention.FormatSource(source, id)
	return item
}

// WithLines returns a path with the lines after it, as every source writes them. They may be nil.
func WithLines(path string, lines *capabilities.Range) string {
	if lines == nil {
		return path
	}
	return fmt.Sprintf("%s#L%d-%d", path, lines.StartLine, lines.EndLine)
}
