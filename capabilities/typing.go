package capabilities

import "unicode/utf16"

// OfferParams are the parameters of mention/offer.
type OfferParams struct {
	Common
	Filter
	Paging
	// Text is the whole prompt or document, and Caret the offset in it, in UTF-16 code units, at which the user types.
	Text       string      `json:"text"`
	Caret      int         `json:"caret"`
	Sources    []string    `json:"sources,omitempty"`
	Provenance *Provenance `json:"provenance,omitempty"`
	// From is the path of the document being written.
	From string `json:"from,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p OfferParams) Validate() error {
	return first(p.Common.Validate(), atMost("text", len(p.Text), maxText, "bytes"), inText("caret", Span{p.Caret, p.Caret}, p.Text))
}

// Popup says how a list that opens by itself is shown, and so what Enter does.
type Popup string

// The ways to show a list.
const (
	// PopupSelected has its first row selected, and Enter takes that.
	PopupSelected Popup = "selected"
	// PopupUnselected has no row selected, so Enter is a new line until the user moves to one.
	PopupUnselected Popup = "unselected"
	// PopupClosed is not shown unless the user asks for it.
	PopupClosed Popup = "closed"
)

// OfferResult is a page of what a popup may show at the caret.
type OfferResult struct {
	CompleteResult
	Popup Popup `json:"popup"`
	// Typed runs from the @ of the mention that is being typed to the caret. It is absent if there is none, as in code.
	Typed *Span `json:"typed,omitempty"`
	// Query is that mention without its @, quotes and escapes.
	Query string `json:"query"`
}

// PlaceParams are the parameters of mention/place.
type PlaceParams struct {
	Common
	// Text is the prompt or document. The line of Span is enough.
	Text string `json:"text"`
	// Span is the selection, the caret, or what mention/offer gave as typed.
	Span Span `json:"span"`
	// Insert is the mention to put there, or several with spaces between them.
	Insert string `json:"insert"`
}

// Validate reports the first parameter that is out of its range.
func (p PlaceParams) Validate() error {
	return first(p.Common.Validate(), atMost("text", len(p.Text), maxText, "bytes"), inText("span", p.Span, p.Text))
}

// PlaceResult is the edit to make: Text takes the place of Span.
type PlaceResult struct {
	Span Span   `json:"span"`
	Text string `json:"text"`
}

func inText(name string, span Span, text string) error {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	if span.Start < 0 || span.End < span.Start || span.End > units {
		return Errorf(InvalidParams, "%s must lie within the text, which has %d UTF-16 code units", name, units)
	}
	return nil
}
