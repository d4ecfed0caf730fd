package query

import (
	"strings"
	"unicode"
)

// The scores of the ways in which a name can match. The gaps between them are
// wider than what a symbol's kind and file can make up, at the top.
const (
	scoreExact      = 1.0
	scoreAnyCase    = 0.9
	scorePrefix     = 0.55
	scoreWordInside = 0.42
	scoreInside     = 0.3
	scoreScattered  = 0.1
	// scoreLength is added in the share that the query has of the name.
	scoreLength = 0.1
)

// nameQuery scores names by how like one they are.
type nameQuery struct {
	text, lower string
	// letters is lower without what separates words.
	letters string
}

func newNameQuery(text string) nameQuery {
	lower := strings.ToLower(text)
	letters := strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return r
	}, lower)
	if letters == "" {
		letters = lower
	}
	return nameQuery{text, lower, letters}
}

func isSeparator(r rune) bool { return r == '_' || r == '-' || r == ' ' }

// score is 0 unless the name has the query's letters in order.
func (q nameQuery) score(name string) float64 {
	if !holdsInOrder(name, q.letters) {
		return 0
	}
	lower := strings.ToLower(name)
	share := scoreLength * float64(len(q.letters)) / float64(len(lower))
	at := strings.Index(lower, q.lower)
	switch {
	case name == q.text:
		return scoreExact
	case lower == q.lower:
		return scoreAnyCase
	case at == 0:
		return scorePrefix + share
	case at > 0 && len(lower) == len(name) && startsWord(name, at):
		return scoreWordInside + share
	case at > 0:
		return scoreInside + share
	}
	if len(lower) != len(name) {
		name = lower // the two no longer line up
	}
	return q.scoreScattered(name, lower) + share
}

// scoreScattered counts the letters that start a word or follow the one before.
func (q nameQuery) scoreScattered(name, lower string) float64 {
	natural, at := 0, 0
	for i := range len(q.letters) {
		next := at + strings.IndexByte(lower[at:], q.letters[i])
		// A later start of a word is the better reading, if the rest still fits after it.
		for later := next; next > at && later < len(lower); later++ {
			if lower[later] == q.letters[i] && startsWord(name, later) && holdsInOrder(lower[later:], q.letters[i:]) {
				next = later
				break
			}
		}
		if next == at || startsWord(name, next) {
			natural++
		}
		at = next + 1
	}
	if natural == len(q.letters) && len(q.letters) == len(newNameQuery(lower).letters) {
		return scoreAnyCase - 2*scoreLength // the same name in another style
	}
	share := float64(natural) / float64(len(q.letters))
	return scoreScattered + (scoreWordInside-scoreScattered-scoreLength)*share*share
}

func startsWord(name string, at int) bool {
	if at == 0 {
		return true
	}
	previous, c := rune(name[at-1]), rune(name[at])
	return isSeparator(previous) || previous == '.' || 'A' <= c && c <= 'Z' && unicode.IsLower(previous)
}

// holdsInOrder reports whether name, in lower case, has the bytes of letters in order.
func holdsInOrder(name, letters string) bool {
	at, lowered := 0, false
	for i := 0; i < len(name) && at < len(letters); i++ {
		c := name[i]
		if c > unicode.MaxASCII && !lowered {
			name, lowered = name[:i]+strings.ToLower(name[i:]), true
			c = name[i]
		}
		if c == letters[at] || c-'A' < 26 && c|0x20 == letters[at] {
			at++
		}
	}
	return at == len(letters)
}

// isIdentifier reports whether text is one name in most languages.
func isIdentifier(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// splitName takes Type.method and Type::method apart. The container may be empty.
func splitName(name string) (container, own string) {
	if at := strings.LastIndexAny(name, ".:"); at > 0 && at < len(name)-1 && !strings.ContainsAny(name, " \t") {
		return strings.TrimRight(name[:at], ":"), name[at+1:]
	}
	return "", name
}
