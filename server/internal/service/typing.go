package service

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
	"github.com/mentionls/mentionls/server/internal/typing"
)

// Offer implements [capabilities.Service].
func (s *Service) Offer(ctx context.Context, p capabilities.OfferParams) (capabilities.OfferResult, error) {
	result := capabilities.OfferResult{Popup: capabilities.PopupClosed}
	result.Items, result.Freshness.State = []capabilities.Item{}, capabilities.Fresh
	if err := p.Validate(); err != nil {
		return result, err
	}
	doc, err := s.typedIn(p.Common, p.Text, p.From)
	if err != nil {
		return result, err
	}
	caret := doc.RangeOfSpan(capabilities.Span{Start: p.Caret, End: p.Caret}).End
	partial, ok := doc.PartialAt(caret)
	if !ok || doc.InFence(caret.Line) {
		return result, nil
	}
	result.Typed, result.Query = new(doc.Span(text.Range{Start: partial.Range.Start, End: caret})), partial.Query
	params := capabilities.CompleteParams{Common: p.Common, Filter: p.Filter, Paging: p.Paging, Sources: p.Sources, Provenance: p.Provenance}
	result.CompleteResult, result.Popup, err = typing.Spot{Service: s, Doc: doc, Partial: partial}.Offer(ctx, params)
	return result, err
}

// Place implements [capabilities.Service].
func (s *Service) Place(ctx context.Context, p capabilities.PlaceParams) (capabilities.PlaceResult, error) {
	if err := p.Validate(); err != nil {
		return capabilities.PlaceResult{}, err
	}
	doc, err := s.typedIn(p.Common, p.Text, "")
	if err != nil {
		return capabilities.PlaceResult{}, err
	}
	edit := typing.Place(ctx, s, doc, doc.RangeOfSpan(p.Span), p.Insert)
	return capabilities.PlaceResult{Span: doc.Span(edit.Range), Text: edit.Text}, nil
}

// typedIn returns the document that a request's text is.
func (s *Service) typedIn(common capabilities.Common, content, from string) (text.Document, error) {
	roots, err := s.rootsFrom(common.Root)
	if err != nil {
		return text.Document{}, err
	}
	doc := text.Document{Text: text.New(content), Root: roots[0].Path(), Scope: common.Scope, From: from, Base: common.Base, Dialect: common.Dialect, Wait: s.waits(common)}
	return doc, nil
}
