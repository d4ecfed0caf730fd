package view

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
)

// Outline is a file's symbols.
type Outline struct {
	File    Entry
	Symbols []index.Symbol
}

// Outline parses a file as it is now.
func (v *View) Outline(ctx context.Context, e Entry) (Outline, error) {
	symbols, err := crossing(v, e.Place(), func(at Place) ([]index.Symbol, error) { return at.Root.Outline(ctx, at.Path) })
	return Outline{e, symbols}, err
}

// Lines returns the range that a symbol spans.
func Lines(symbol index.Symbol) *capabilities.Range {
	return &capabilities.Range{StartLine: symbol.StartLine, EndLine: symbol.EndLine}
}

// Documented returns the range of a symbol with its comment.
func Documented(symbol index.Symbol) *capabilities.Range {
	return &capabilities.Range{StartLine: symbol.StartLine - symbol.Preface, EndLine: symbol.EndLine}
}

// Meant returns the definitions that a name stands for in one file, the likeliest first. A name that the file
// defines twice means both. Of headings with one text it means the first, as a link does.
func Meant(symbols []index.Symbol, name string) (meant []index.Symbol) {
	const maxMeant = 20
	for _, s := range index.SelectSymbols(symbols, name) {
		isHeld := func(outer index.Symbol) bool { return outer.StartLine <= s.StartLine && s.EndLine <= outer.EndLine }
		if meant == nil || s.Kind != "heading" && s.Kind != "export" && len(meant) < maxMeant && !slices.ContainsFunc(meant, isHeld) {
			meant = append(meant, s)
		}
	}
	return meant
}

// FullyNamed is [View.SymbolItem] with the name of the symbol's container in its label, to tell it from its namesakes.
func (v *View) FullyNamed(file Entry, symbol index.Symbol) capabilities.Item {
	item := v.SymbolItem(file, symbol)
	if symbol.Kind != "heading" {
		item.Label, item.Detail = symbol.Qualified(), v.detail(file.Place())
	}
	return item
}

// SymbolID names a symbol as FILE#LINE:NAME. The line tells namesakes apart;
// the name finds the symbol again once an edit has moved it.
func SymbolID(file Place, symbol index.Symbol) string {
	return fmt.Sprintf("%s#%d:%s", file.ID(), symbol.Line, strings.ReplaceAll(symbol.Qualified(), "#", ""))
}

// SymbolItem returns the item of a symbol, which is mentioned as its file and lines.
func (v *View) SymbolItem(file Entry, symbol index.Symbol) capabilities.Item {
	item := capabilities.Item{
		Ref: capabilities.Ref{Source: Symbols, ID: SymbolID(file.Place(), symbol)}, Kind: capabilities.KindSymbol,
		Label: symbol.Name, Detail: v.detail(file.Place()),
		Path: file.Path, Range: Lines(symbol), Ignored: file.Ignored, SymbolKind: symbol.Kind,
	}
	item.InsertText, item.Warning = v.mention(file, item.Range)
	if symbol.Container != "" {
		item.Detail = symbol.Container + " · " + item.Detail
	}
	if v.isOther(file.Root) {
		item.Root = file.Root.Shown
	}
	return item
}

// Matching returns the items of the symbols that match a text, best first, or of all in source order for "".
func (v *View) Matching(ctx context.Context, outline Outline, text string) ([]capabilities.Item, error) {
	names := make([]string, len(outline.Symbols))
	for i, symbol := range outline.Symbols {
		names[i] = symbol.Name
		if strings.Contains(text, ".") {
			names[i] = symbol.Qualified()
		}
	}
	order, err := index.MatchNames(ctx, names, text)
	items := make([]capabilities.Item, len(order))
	for i, at := range order {
		items[i] = v.SymbolItem(outline.File, outline.Symbols[at])
	}
	return items, err
}
