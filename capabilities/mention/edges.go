package mention

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mentionls/mentionls/internal/dialect"
)

// Gaps returns the space, if any, that a mention needs on each side so that it and its neighbours stay what they are.
// It needs none inside brackets, quotes or emphasis, after CJK text, or before a sentence's punctuation.
func Gaps(before, text, after string) (lead, tail string) {
	if !opensAfter(before, text) {
		lead = " "
	}
	if !endsBefore(text, after) {
		tail = " "
	}
	return lead, tail
}

func opensAfter(before, text string) bool {
	// A quote or a star opens only where it starts a word. In `"a"` and `**a**` the last one closes.
	outer := strings.TrimRight(before, `"'*`)
	last, _ := utf8.DecodeLastRuneInString(outer)
	switch {
	case strings.HasSuffix(before, `\`), strings.HasSuffix(before, `"`) && strings.Contains(text, `"`):
		return false
	case outer == "" || unicode.IsSpace(last):
		return true
	}
	// Without its @, a path needs more than CJK text to set it off. A bracket right after another mention would be read as part of that.
	word := outer[strings.LastIndexFunc(outer, unicode.IsSpace)+1:]
	return dialect.Opens(outer) && (!dialect.IsCJK(last) || strings.HasPrefix(text, "@")) && (dialect.EndsMention(last) || !strings.Contains(word, "@"))
}

func endsBefore(text, after string) bool {
	clinging := after
	if end := strings.IndexFunc(after, dialect.EndsMention); end >= 0 {
		clinging = after[:end]
	}
	// The last three would make a glob, a revision and a parent folder.
	return trimAllPunctuation(clinging) == "" && !strings.HasPrefix(clinging, "~") &&
		(!strings.HasSuffix(text, "/") || !strings.HasPrefix(clinging, "*") && !strings.HasPrefix(clinging, ".."))
}
