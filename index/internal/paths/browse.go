package paths

import (
	"cmp"
	"slices"
	"strings"
)

// SortForBrowsing puts folders first, then orders by name, ignoring case and taking numbers by value.
func SortForBrowsing(entries []Entry, isFolder func(Entry) bool) {
	type keyed struct {
		key string
		at  int
	}
	keys := make([]keyed, len(entries))
	var scratch []byte
	for i, e := range entries {
		scratch = append(scratch[:0], 1)
		if isFolder(e) {
			scratch[0] = 0
		}
		scratch = appendNatural(scratch, Fold(e.Name))
		keys[i] = keyed{string(scratch), i}
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if order := strings.Compare(a.key, b.key); order != 0 {
			return order
		}
		return cmp.Compare(entries[a.at].Name, entries[b.at].Name)
	})
	unsorted := slices.Clone(entries)
	for i, k := range keys {
		entries[i] = unsorted[k.at]
	}
}

// appendNatural writes each number with its length first, so that bytes sort as values do.
func appendNatural(key []byte, text string) []byte {
	for i := 0; i < len(text); {
		start := i
		for i < len(text) && isDigit(text[i]) {
			i++
		}
		if i == start {
			key, i = append(key, text[i]), i+1
			continue
		}
		digits := strings.TrimLeft(text[start:i], "0")
		key = append(append(key, '0', clampByte(len(digits))), digits...)
	}
	return key
}
