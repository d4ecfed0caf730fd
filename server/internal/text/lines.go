package text

import (
	"strings"
	"unicode"
)

// WithLF returns a text whose lines all end in LF.
func WithLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Printable replaces each character that could command a terminal, break a line or reorder one, other than those kept.
func Printable(text, kept string) string {
	return strings.Map(func(r rune) rune {
		// The ranges hold Unicode's line and paragraph separators, and its embeddings, overrides and isolates of direction.
		isUnsafe := unicode.IsControl(r) || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069
		if isUnsafe && !strings.ContainsRune(kept, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// OneLine makes any text safe to show on one line.
func OneLine(text string) string { return Printable(text, "") }
