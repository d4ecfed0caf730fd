package paths

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/internal/charset"
)

// Fold erases letter case, accents and Unicode normal form, and what tells a keyboard's characters from their typeset forms.
func Fold(text string) string {
	for i := range len(text) {
		if c := text[i]; c >= utf8.RuneSelf || isUpper(c) {
			return string(appendFolded(make([]byte, 0, len(text)), text))
		}
	}
	return text
}

func appendFolded(out []byte, text string) []byte {
	for i := 0; i < len(text); {
		if c := text[i]; c < utf8.RuneSelf {
			if isUpper(c) {
				c += 'a' - 'A'
			}
			out, i = append(out, c), i+1
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		for _, r := range norm.NFD.String(text[i : i+size]) {
			out = appendBase(out, unicode.ToLower(r))
		}
		i += size
	}
	return out
}

// appendBase drops an accent, and spells plainly the letters that do not decompose.
func appendBase(out []byte, r rune) []byte {
	switch r {
	case 'ß':
		return append(out, "ss"...)
	case 'ø':
		r = 'o'
	case 'ł':
		r = 'l'
	case 'đ':
		r = 'd'
	case 'ı':
		r = 'i'
	case 'ς':
		r = 'σ'
	}
	if unicode.Is(unicode.Mn, r) {
		return out
	}
	return utf8.AppendRune(out, charset.AsTyped(r))
}

func isUpper(c byte) bool { return c-'A' < 26 }
func isLower(c byte) bool { return c-'a' < 26 }
func isDigit(c byte) bool { return c-'0' < 10 }

// isSeparator accepts what naming styles put between words.
func isSeparator(c byte) bool { return c == '_' || c == '-' || c == '.' || c == ' ' }

func isContinuation(c byte) bool { return c&0xc0 == 0x80 }

// appendSqueezed appends text without its separators.
func appendSqueezed(out []byte, text string) []byte {
	for i := range len(text) {
		if !isSeparator(text[i]) {
			out = append(out, text[i])
		}
	}
	return out
}
