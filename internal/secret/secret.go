// Package secret finds and masks the secrets that cannot be mistaken for anything else:
// tokens with a known prefix, private key blocks, and the password in a URL.
//
// Masking turns each byte of a secret into "*" and keeps the line ends, so offsets and line
// numbers still hold. The package reads ASCII only, and so works on any charset that extends ASCII.
package secret

import (
	"cmp"
	"slices"
)

// Version changes whenever other text is masked than before. Stored indexes depend on it.
const Version = "1"

// Reach is how many bytes on each side of a stretch of text [Find] must see to find every secret in
// the stretch, unless [MayStartInside] says that it must see further back.
const Reach = 2048

// Span is the place of one secret, in bytes.
type Span struct{ Start, End int }

// Find returns the secrets in a text, in order. They do not overlap.
func Find(text []byte) []Span {
	spans := findPasswords(text, findKeys(text, findTokens(text, nil)))
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start < merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// MayStartInside reports whether a text may start in the middle of a secret that is longer than [Reach].
func MayStartInside(text []byte) bool {
	_, found := nextKeyLine(text, 0, maxKeyHeader)
	return found
}

// Mask masks the secrets of a text in place, and counts them.
func Mask(text []byte) int {
	spans := Find(text)
	for _, span := range spans {
		Blank(text[span.Start:span.End])
	}
	return len(spans)
}

// MaskString returns a text with its secrets masked, and counts them.
func MaskString(text string) (string, int) {
	masked := []byte(text)
	if count := Mask(masked); count > 0 {
		return string(masked), count
	}
	return text, 0
}

// Blank masks the bytes of one secret in place.
func Blank(secret []byte) {
	for i, c := range secret {
		if c != '\n' && c != '\r' {
			secret[i] = '*'
		}
	}
}

// alphabet is a set of bytes.
type alphabet [256]bool

func alphabetOf(characters string) *alphabet {
	var a alphabet
	for _, c := range []byte(characters) {
		a[c] = true
	}
	return &a
}

// runEnd returns the offset of the first byte at or after from that is not in the alphabet.
func (a *alphabet) runEnd(text []byte, from int) int {
	for from < len(text) && a[text[from]] {
		from++
	}
	return from
}

const (
	digits       = "0123456789"
	upperLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lowerLetters = "abcdefghijklmnopqrstuvwxyz"
)

var (
	hex          = alphabetOf(digits + "abcdefABCDEF")
	base32       = alphabetOf(digits + upperLetters)
	alphanumeric = alphabetOf(digits + upperLetters + lowerLetters)
	base64       = alphabetOf(digits + upperLetters + lowerLetters + "+/=")
	base64URL    = alphabetOf(digits + upperLetters + lowerLetters + "-_")
	dotted       = alphabetOf(digits + upperLetters + lowerLetters + "-_.")
)
