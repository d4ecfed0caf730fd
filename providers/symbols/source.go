// Package symbols is the source of the definitions and headings in a workspace's files.
package symbols

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

const (
	// minListed is how many matches the first page fetches, so that later pages come from the same moment.
	minListed = 200
	// minListedWithin is higher, because only the matches below one folder are kept.
	minListedWithin = 5000
	maxCandidates   = 50
)

// source is the symbols that a view sees.
type source struct{ view *view.View }

// New returns the symbols of a view.
func New(v *view.View) providers.Source { return source{v} }

// Info implements [providers.Source].
func (source) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: view.Symbols, Label: "Symbols", Prefix: "sym", Capabilities: capabilities.SourceCapabilities{Search: true, Read: true}}
}

// RestsOnContent marks a source that needs the content index. A request that waits then also waits for the latest writes.
func (source) RestsOnContent() {}

// definition is a symbol in a file.
type definition struct {
	file   view.Entry
	symbol index.Symbol
}

func (s source) item(d definition) capabilities.Item { return s.view.SymbolItem(d.file, d.symbol) }

func (s source) find(ctx context.Context, name string, exact bool, limit int) ([]definition, capabilities.Freshness, error) {
	var all []definition
	freshness := s.view.PathFreshness()
	for _, root := range s.view.Roots {
		found, progress, err := root.Definitions(ctx, name, exact, s.view.Wait, limit)
		if err != nil {
			return nil, freshness, err
		}
		if freshness.State == capabilities.Fresh {
			freshness = progress.Freshness()
		}
		for _, d := range found {
			if entry, err := root.Lookup(d.Path); err == nil && s.view.IsWithin(view.Entry{Root: root, Entry: entry}) {
				all = append(all, definition{view.Entry{Root: root, Entry: entry}, d.Symbol})
			}
		}
	}
	return view.Distinct(all, func(d definition) string { return view.SymbolID(d.file.Place(), d.symbol) }), freshness, ctx.Err()
}

// Complete implements [providers.Source]. A page past what the first one fetched asks the index again.
func (s source) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	if !view.PassesKind(query.Filter, capabilities.KindSymbol) {
		return providers.Page{}, ctx.Err()
	}
	if query.Text == "" {
		return s.suggest(ctx, query)
	}
	asked := max(query.Limit+1, minListed)
	if s.view.Within.Root != nil {
		asked = max(asked, minListedWithin)
	}
	settled, freshness, err := s.find(ctx, query.Text, false, asked)
	if err != nil {
		return providers.Page{}, err
	}
	first := func(ctx context.Context, count int) ([]definition, error) {
		if count <= len(settled) || len(settled) < asked {
			return settled, ctx.Err()
		}
		more, _, err := s.find(ctx, query.Text, false, count)
		return view.Distinct(slices.Concat(settled, more), func(d definition) string { return view.SymbolID(d.file.Place(), d.symbol) }), err
	}
	return view.Pager[definition]{First: first, Item: s.item, Freshness: freshness}.Page(ctx, query.Limit)
}

// Resolve implements [providers.Source].
func (s source) Resolve(ctx context.Context, name string) (capabilities.Resolution, error) {
	found, _, err := s.find(ctx, name, true, maxCandidates)
	// A prototype is no rival to its definition.
	if slices.ContainsFunc(found, func(d definition) bool { return !d.symbol.Declaration }) {
		found = slices.DeleteFunc(found, func(d definition) bool { return d.symbol.Declaration })
	}
	resolution := capabilities.Resolution{Status: capabilities.StatusAmbiguous}
	switch {
	case err != nil:
		return capabilities.Resolution{}, err
	case len(found) == 1:
		item := s.item(found[0])
		return capabilities.Resolution{Status: capabilities.StatusResolved, Exact: true, Item: &item, Range: item.Range}, nil
	case len(found) == 0:
		const maxNearest = 5
		noWait := *s.view
		noWait.Wait = false
		resolution.Status = capabilities.StatusMissing
		if s.view.Current().WithholdsCode() {
			resolution.Reason = "no readable file defines it; restricted files were left out"
		}
		found, _, err = source{&noWait}.find(ctx, name, false, maxNearest)
	}
	for _, d := range found {
		resolution.Candidates = append(resolution.Candidates, s.view.FullyNamed(d.file, d.symbol))
	}
	return resolution, err
}

// current finds the symbol that an id names in its file as it is now, and the file's outline.
func (s source) current(ctx context.Context, id string) (definition, []index.Symbol, error) {
	hash := strings.LastIndexByte(id, '#')
	place, err := s.view.Place(id[:max(hash, 0)])
	if err != nil {
		return definition{}, nil, err
	}
	lineText, name, _ := strings.Cut(id[hash+1:], ":")
	line, _ := strconv.Atoi(lineText)
	gone := capabilities.Errorf(capabilities.NotFound, "the symbol %.200q is not in %q", name, place.Path)
	entry, err := s.view.Lookup(place)
	var outline view.Outline
	if err == nil && !entry.Folder {
		outline, err = s.view.Outline(ctx, entry)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return definition{}, nil, view.Refusal(place.Path, err)
	}
	namesakes := slices.DeleteFunc(slices.Clone(outline.Symbols), func(symbol index.Symbol) bool {
		return strings.ReplaceAll(symbol.Qualified(), "#", "") != name
	})
	if len(namesakes) == 0 {
		return definition{}, nil, gone
	}
	distance := func(symbol index.Symbol) int { return max(symbol.Line-line, line-symbol.Line) }
	nearest := slices.MinFunc(namesakes, func(a, b index.Symbol) int { return distance(a) - distance(b) })
	return definition{entry, nearest}, outline.Symbols, nil
}

// Children implements [providers.Source]. A symbol's entries are those inside it.
func (s source) Children(ctx context.Context, id string, list providers.List) (providers.Page, error) {
	if id == "" {
		return providers.Page{}, capabilities.Errorf(capabilities.InvalidParams, "symbols are not browsed from the top; complete a name, or ask for a file's children")
	}
	parent, outline, err := s.current(ctx, id)
	if err != nil {
		return providers.Page{}, err
	}
	var items []capabilities.Item
	for _, symbol := range outline {
		if symbol.Depth > parent.symbol.Depth && parent.symbol.StartLine <= symbol.StartLine && symbol.EndLine <= parent.symbol.EndLine {
			items = append(items, s.view.SymbolItem(parent.file, symbol))
		}
	}
	return view.PageOfItems(ctx, items, list)
}

// Read implements [providers.Source]. Unless the window says otherwise, it returns the symbol's lines.
func (s source) Read(ctx context.Context, id string, window capabilities.Window) (capabilities.ReadResult, error) {
	found, _, err := s.current(ctx, id)
	if capabilities.CodeOf(err) == capabilities.NotFound {
		return capabilities.ReadResult{}, nil
	} else if err != nil {
		return capabilities.ReadResult{}, err
	}
	if window.Range == nil && window.Offset == 0 {
		window.Range = view.Lines(found.symbol)
	}
	return s.view.Read(ctx, found.file.Place(), window)
}

// Prepare implements [providers.Source].
func (s source) Prepare(ctx context.Context, id string) (providers.Prepared, error) {
	found, _, err := s.current(ctx, id)
	if err != nil {
		return providers.Prepared{}, err
	}
	return providers.Prepared{Reference: capabilities.Reference{Item: s.item(found), URI: dialect.URI(found.file.Place().Abs())}}, nil
}
