package mention

import (
	"strings"
	"unicode/utf8"

	"github.com/mentionls/mentionls/internal/dialect"
)

// This file finds the ends of quotes and links, and says what a backslash escapes.

// closingQuote returns the index of the quote that closes the one at the start of text, or -1.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return -1
}

func escapesInQuotes(rest string) bool { return rest[0] == '"' || rest[0] == '\\' }

// escapesOutsideQuotes accepts what a shell or Gemini CLI escapes. A dot counts only
// at the end, so that the Windows path src\.env keeps its backslash.
func escapesOutsideQuotes(rest string) bool {
	r, _ := utf8.DecodeRuneInString(rest)
	return rest == "." || dialect.EndsMention(r) || strings.ContainsRune("()[]{},;|*?$`'\"#&<>!~\\", r)
}

// cutLink splits the [@label](target) at the start of text.
func cutLink(text string) (target string, length int, ok bool) {
	if !strings.HasPrefix(text, "[@") {
		return "", 0, false
	}
	label := closingBracket(text, '[', ']')
	if label < 0 || !strings.HasPrefix(text[label:], dialect.EndOfLabel) {
		return "", 0, false
	}
	rest := text[label+1:]
	end := closingBracket(rest, '(', ')')
	if end < 0 {
		return "", 0, false
	}
	target = strings.TrimSpace(rest[1:end])
	if inner, angled := strings.CutPrefix(target, "<"); angled {
		target, _, _ = strings.Cut(inner, ">")
	} else {
		target, _, _ = strings.Cut(target, ` "`)
	}
	return target, label + 1 + end + 1, true
}

// closingBracket returns the index of the bracket that closes the one at the
// start of text, on the same line, or -1. Giving up on deep nesting keeps a
// scan of nothing but opening brackets linear.
func closingBracket(text string, opening, closing byte) int {
	const maxDepth = 8
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n', '\r':
			return -1
		case opening:
			depth++
		case closing:
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}
