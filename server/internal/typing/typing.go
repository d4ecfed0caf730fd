// Package typing holds the rules for a mention that is being typed, which every editor and the web picker share:
// what the popup lists, whether Enter may take its first row, and what an accepted row replaces.
// The pickers and mention/complete are not filtered.
package typing

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

// Service is the part of a [capabilities.Service] that the rules ask.
type Service interface {
	text.Parser
	Complete(context.Context, capabilities.CompleteParams) (capabilities.CompleteResult, error)
	Resolve(context.Context, capabilities.ResolveParams) (capabilities.Resolution, error)
}

// Spot is a mention that is being typed in a document.
type Spot struct {
	Service Service
	Doc     text.Document
	text.Partial
}

// Offer returns the rows for the mention, and how a popup that opens by itself shows them. params holds the filters and the paging.
func (s Spot) Offer(ctx context.Context, params capabilities.CompleteParams) (capabilities.CompleteResult, capabilities.Popup, error) {
	params.Query, params.From, params.Context = s.Query, s.Doc.From, s.Doc.Around(s.Range)
	result, err := s.Service.Complete(ctx, params)
	if rest, ok := strings.CutPrefix(params.Query, "/"); ok && capabilities.CodeOf(err) == capabilities.OutsideWorkspace {
		params.Query = rest // In a mention, a leading slash may mean the root.
		result, err = s.Service.Complete(ctx, params)
	}
	// Half a query may well lead outside. That is no reason for an error to pop up.
	if capabilities.CodeOf(err) == capabilities.OutsideWorkspace {
		return capabilities.CompleteResult{Items: []capabilities.Item{}, Freshness: capabilities.Freshness{State: capabilities.Fresh}}, capabilities.PopupClosed, nil
	} else if err != nil {
		return result, capabilities.PopupClosed, err
	}
	items := slices.Clone(result.Items)
	if params.After == "" && params.Kinds == nil && params.Sources == nil {
		items = s.withSymbols(ctx, params, items)
	}
	// Several words are a deliberate search. A single one may be a person's handle.
	if !strings.ContainsRune(s.Query, ' ') {
		items = slices.DeleteFunc(items, func(item capabilities.Item) bool { return item.Via == capabilities.ViaContent })
	}
	items, popup := s.judge(ctx, items)
	// What is dropped ranks below what is kept, so the list ends with the first page that loses its end.
	if len(result.Items) > 0 && (len(items) == 0 || items[len(items)-1].Ref != result.Items[len(result.Items)-1].Ref) {
		result.Cursor = ""
	}
	result.Items = items
	return result, popup, nil
}
