package mention

import (
	"strings"
	"unicode/utf8"

	"github.com/mentionls/mentionls/internal/dialect"
)

// trimPunctuation drops one mark of a sentence from the end of text. A run of
// dots is one mark, so that an ellipsis never leaves "..".
func trimPunctuation(text string) string {
	for _, possessive := range [...]string{"'s", "’s"} {
		if rest, ok := strings.CutSuffix(text, possessive); ok {
			return rest
		}
	}
	r, size := utf8.DecodeLastRuneInString(text)
	switch {
	case r == '.':
		return strings.TrimRight(text, ".")
	case strings.ContainsRune(",;:!?…—|~"+dialect.Closers, r), dialect.IsCJKPunctuation(r):
		return text[:len(text)-size]
	}
	return text
}

func trimAllPunctuation(text string) string {
	for {
		shorter := trimPunctuation(text)
		if shorter == text {
			return text
		}
		text = shorter
	}
}
