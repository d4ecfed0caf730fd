package dialect

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file says where mentionls itself starts and ends a mention, in every dialect.
// The readers use it, and so do the writers: what they write must be read back whole.

const (
	// Openers are the quotes and brackets that may stand before a mention.
	Openers = "([{<\"'`*“‘«"
	// Closers has the partner of each opener at the same offset.
	Closers = ")]}>\"'`*”’»"
	// EndOfLabel ends a mention that stands in the label of an ordinary link.
	EndOfLabel = "]("
)

// IsCJK reports whether r is a letter of Chinese, Japanese or Korean, which put no space around a file's name.
func IsCJK(r rune) bool {
	const firstCJK, prolongedSound = 0x1100, 'ー'
	return r >= firstCJK && (r == prolongedSound || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

// IsCJKPunctuation reports whether r is a mark of Chinese, Japanese or Korean text.
func IsCJKPunctuation(r rune) bool {
	inBlock := 0x3000 <= r && r <= 0x303f || 0xfe30 <= r && r <= 0xfe4f || 0xff00 <= r && r <= 0xff65
	return inBlock && unicode.IsPunct(r)
}

// Opens reports whether an @ that follows a text starts a mention, even of a file that is missing.
// It does at the start, and after white space, an opening quote or bracket, or CJK text.
func Opens(before string) bool {
	r, size := utf8.DecodeLastRuneInString(before)
	return size == 0 || r == '\ufeff' || EndsMention(r) || IsCJK(r) || r != '`' && strings.ContainsRune(Openers, r)
}

// MayOpen also accepts the punctuation after which an @ starts a mention only of something that exists, as in "Files:@a.go".
func MayOpen(before string) bool {
	r, _ := utf8.DecodeLastRuneInString(before)
	return Opens(before) || (unicode.IsPunct(r) || unicode.IsSymbol(r)) && !strings.ContainsRune("/.-+\\@`", r)
}

// EndsMention reports whether an unquoted mention ends before r, unless a backslash escapes r.
func EndsMention(r rune) bool { return unicode.IsSpace(r) || IsCJKPunctuation(r) }

// BreaksBare reports whether an unquoted mention would end within text.
func BreaksBare(text string) bool {
	return strings.ContainsFunc(text, EndsMention) || strings.Contains(text, EndOfLabel)
}
