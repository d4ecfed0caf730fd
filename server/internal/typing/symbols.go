package typing

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/mentionls/mentionls/capabilities"
)

// maxSymbolRows limits the symbols that join a list of files.
const maxSymbolRows = 10

// withSymbols offers the symbol itself where a query names one, so that
// "@createThing" mentions the function and not the whole file that defines it.
//
// Text that can only be code, such as "createTh", may be the start of a symbol. A
// plain word may be a person, so it must be the exact name of a function or a type.
func (s Spot) withSymbols(ctx context.Context, params capabilities.CompleteParams, items []capabilities.Item) []capabilities.Item {
	query := params.Query
	isDefiner := func(item capabilities.Item) bool { return item.Via == capabilities.ViaSymbol }
	plain, at := isPlainWord(query), slices.IndexFunc(items, isDefiner)
	if at < 0 {
		if plain || !isIdentifier(query) || len(items) > 0 && isNamedFor(items[0], query) {
			return items
		}
		at = 0
	}
	params.Sources, params.Limit = []string{capabilities.SymbolsSource}, new(maxSymbolRows)
	found, err := s.Service.Complete(ctx, params)
	if err != nil {
		// The connection may have no symbols. The defining file is then the best there is.
		return slices.DeleteFunc(items, func(item capabilities.Item) bool { return plain && isDefiner(item) })
	}
	symbols := slices.DeleteFunc(found.Items, func(symbol capabilities.Item) bool {
		if plain {
			return symbol.Label != query || slices.Contains([]string{"variable", "constant", "property", "heading"}, symbol.SymbolKind)
		}
		return !strings.HasPrefix(folded(symbol.Label), folded(query[strings.LastIndexByte(query, '.')+1:]))
	})
	items = slices.Insert(items, at, symbols...)
	return slices.DeleteFunc(items, func(item capabilities.Item) bool { return isDefiner(item) && len(symbols) == 0 && plain })
}

func isIdentifier(text string) bool {
	const minLength = 3
	return len(text) >= minLength && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

// isNamedFor reports whether an item's name holds the query in some naming style, or does but for a typo.
func isNamedFor(item capabilities.Item, query string) bool {
	return item.Via == capabilities.ViaTypo || item.Via == "" && strings.Contains(folded(item.Label), folded(query))
}

// folded is a name without its case and separators.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
