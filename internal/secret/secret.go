// Package secret finds and masks secrets in text, and knows the names of the files that hold nothing else.
//
// A secret gives itself away by its shape or by its name. The shapes are tokens with a known prefix (tokens.go), private
// keys (keys.go) and the password in a URL (urls.go). For the rest, labels.go says what a name promises, values.go what a
// value looks like, and [Syntax] how much of both it takes in each kind of file. entries.go and blocks.go find the pairs.
//
// Masking turns each byte of a secret into "*" and keeps the line ends, so offsets and line
// numbers still hold. The package reads ASCII only, and so works on any charset that extends ASCII.
package secret

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
)

// Version changes whenever other text is masked than before. Stored indexes depend on it.
const Version = "2"

// Span is the place of one secret, in bytes.
type Span struct{ Start, End int }

func (s Span) in(text []byte) []byte { return text[s.Start:s.End] }

// Find returns the secrets in a text, in order. They do not overlap.
func Find(text []byte, syntax Syntax) []Span {
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	spans := findThroughEscapes(text, syntax)
	if syntax == Prose {
		spans = findInSavedPatch(text, spans)
	}
	return merge(spans)
}

// findPlain returns the secrets that no escape or mark of a diff hides, in no order.
func findPlain(text []byte, syntax Syntax) []Span {
	f := finder{text: text, syntax: syntax, spans: findInURLs(text, findKeys(text, findTokens(text, nil)))}
	f.findAssignments()
	f.findLiterals()
	f.findInCommands()
	if syntax == Store {
		f.findInStore()
	}
	return f.spans
}

// merge sorts spans, and joins those that overlap.
func merge(spans []Span) []Span {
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

// MayStartInside reports whether a text may start in the middle of a secret that is longer than [Syntax.Reach].
func MayStartInside(text []byte) bool {
	_, found := nextKeyLine(text, 0, maxKeyHeader)
	return found
}

// Mask masks the secrets of a text in place, and counts them.
func Mask(text []byte, syntax Syntax) int {
	spans := Find(text, syntax)
	for _, span := range spans {
		Blank(span.in(text))
	}
	return len(spans)
}

// MaskString returns a text with its secrets masked, and counts them.
func MaskString(text string, syntax Syntax) (string, int) {
	masked := []byte(text)
	if count := Mask(masked, syntax); count > 0 {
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

// runStart returns the offset at which the run of the alphabet's bytes that ends at to begins.
func (a *alphabet) runStart(text []byte, to int) int {
	for to > 0 && a[text[to-1]] {
		to--
	}
	return to
}

// holdsAll reports whether a text has only bytes of the alphabet.
func (a *alphabet) holdsAll(text []byte) bool { return a.runEnd(text, 0) == len(text) }

// allBut returns the alphabet of every byte except some.
func allBut(characters string) *alphabet {
	a := alphabetOf(characters)
	for c := range a {
		a[c] = !a[c]
	}
	return a
}

// offsetsOf yields each place at which a part starts in a text.
func offsetsOf(text []byte, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			found := bytes.Index(text[at:], []byte(part))
			at += found
			if found < 0 || !yield(at) {
				return
			}
		}
	}
}

// byteAt returns the byte at an offset, or a line end outside the text.
func byteAt(text []byte, at int) byte {
	if at < 0 || at >= len(text) {
		return '\n'
	}
	return text[at]
}

// hasAt reports whether a part stands at an offset.
func hasAt(text []byte, at int, part string) bool {
	return at >= 0 && at+len(part) <= len(text) && string(text[at:at+len(part)]) == part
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
	decimal      = alphabetOf(digits)
	letters      = alphabetOf(upperLetters + lowerLetters)
	capitalized  = alphabetOf(digits + upperLetters + "_")
	blanks       = alphabetOf(" \t")
	inLine       = allBut("\r\n")
	inWord       = allBut(" \t\r\n\x00\x1b")
)
