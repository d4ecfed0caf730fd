// Package providers defines a [Source]: somewhere that mentions come from.
// docs/sources.md shows how to write one, and providertest checks it.
package providers

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/paging"
)

// Source offers things to mention. It is safe for concurrent use, stops when
// its context is cancelled, and reports a failure as an error, never as an
// empty list. An error without a [capabilities.Code] is shown as source_failed.
//
// Further abilities are optional interfaces, such as [Searcher].
type Source interface {
	// Info describes the source. It is called often, so it does no I/O.
	Info() capabilities.SourceInfo
	// Complete lists the items that match, best first.
	Complete(ctx context.Context, query Query) (Page, error)
	// Children lists the entries of the item with that id, or the source's top level for "".
	Children(ctx context.Context, id string, list List) (Page, error)
	// Resolve finds what the text after "@PREFIX:" names. Finding nothing is a status, not an error.
	Resolve(ctx context.Context, text string) (capabilities.Resolution, error)
	// Read returns a window of the item's content. An item that is gone is not Present.
	Read(ctx context.Context, id string, window capabilities.Window) (capabilities.ReadResult, error)
	// Prepare checks that the item exists now, and gives it a URI that a consumer can read.
	Prepare(ctx context.Context, id string) (Prepared, error)
}

// Shortcutter is a [Source] with groups to show under its heading.
type Shortcutter interface {
	Shortcuts(ctx context.Context) ([]capabilities.Item, error)
}

// DirectoryCreator is a [Source] in which a folder can be made. Its capabilities say CreateDirectory.
type DirectoryCreator interface {
	// CreateDirectory makes a folder in the item with that id, and returns the new item.
	// It fails with already_exists if the name is taken.
	CreateDirectory(ctx context.Context, id, name string) (capabilities.Item, error)
}

// Searcher is a [Source] that answers mention/search when that names it.
type Searcher interface {
	// Search returns the first page. The parameters have their Mode, Limit and Wait set.
	// A mode that the source lacks is invalid_params.
	Search(ctx context.Context, params capabilities.SearchParams) (SearchPage, error)
}

// SearchPage is one page of a search: its Result, and a function Next that is nil on the last page.
type SearchPage = paging.Page[capabilities.SearchResult]

// List asks for the first page of a list. The source applies the filter before it cuts the page.
type List struct {
	capabilities.Filter
	// Limit is at least 1.
	Limit int
}

// Query asks for the first page of matches.
type Query struct {
	List
	// Text is what was typed, without the source's prefix and colon.
	Text string
	// Prompt is the end of what the user has written so far. It may rank the matches, and must not be stored or sent elsewhere.
	Prompt string
	// Conversation is the end of what was said before the prompt. The same holds for it.
	Conversation string
	// Open lists the files that are open in the editor, the latest used first.
	Open []string
	// Provenance is set only for a source whose capabilities say that it enforces it.
	Provenance     *capabilities.Provenance
	IncludeIgnored bool
	// Explain asks for each item's Explanation, where the source has one.
	Explain bool
}

// Page is a stretch of a list.
type Page struct {
	Items []capabilities.Item
	// Total counts the items of all pages. Only Children needs it.
	Total int
	// Freshness is fresh when left empty.
	Freshness capabilities.Freshness
	// Failure, if set, says that a part of the source did not answer. It is reported beside the items.
	Failure error
	// Next is nil exactly when there is no more. It returns up to limit further
	// items from the same snapshot, and the same ones if it is called again.
	Next func(ctx context.Context, limit int) (Page, error)
}

// Paginate serves a list that is already in memory, from its first page.
func Paginate(items []capabilities.Item, limit int) Page {
	return pageAt(items, 0, limit)
}

func pageAt(items []capabilities.Item, start, limit int) Page {
	end := min(start+limit, len(items))
	page := Page{Items: items[start:end:end], Total: len(items)}
	if end < len(items) {
		page.Next = func(_ context.Context, limit int) (Page, error) { return pageAt(items, end, limit), nil }
	}
	return page
}

// Prepared is a confirmed item.
type Prepared struct {
	Reference capabilities.Reference
	// Discard, if set, removes whatever Prepare made. It runs when another ref of the same request fails.
	Discard func()
}
