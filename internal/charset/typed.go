package charset

import "unicode"

// AsTyped returns the character that a keyboard has for a typeset space, quote or dash. It returns any other as it is.
// For example, macOS puts U+202F before "PM" in the name of a screenshot, and a word processor curls the apostrophe of a title.
func AsTyped(r rune) rune {
	switch r {
	case '‘', '’', 'ʼ':
		return '\''
	case '“', '”':
		return '"'
	case '‐', '‑', '–', '—':
		return '-'
	}
	if unicode.Is(unicode.Zs, r) {
		return ' '
	}
	return r
}
