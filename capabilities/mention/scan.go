package mention

import (
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/dialect"
)

// maxTokenBytes limits the length of a mention.
const maxTokenBytes = 16 << 10

// Token is a stretch of text, in bytes, that has the form of a mention. It
// includes any punctuation after it, which [Read] sorts out.
type Token struct{ Start, End int }

// Scan finds what has the form of a mention in Markdown or plain text, outside
// code spans and fenced blocks, in time linear in the text.
//
// Only the files on disk can tell where some mentions end, so tokens may overlap.
// "@a.go,@b.go" gives the whole word and then "@b.go". A quote that runs over
// a line's end gives a token too, although few files have such a name.
func Scan(text string) []Token {
	var tokens []Token
	for start, end := range paragraphs(text) {
		tokens = scanParagraph(tokens, text, start, end)
	}
	return tokens
}

func scanParagraph(tokens []Token, text string, at, end int) []Token {
	var ticks map[int][]int
	for at < end {
		next := strings.IndexAny(text[at:end], "@[`\\")
		if next < 0 {
			break
		}
		at += next
		rest := text[at:min(len(text), at+maxTokenBytes)]
		length := 1
		switch text[at] {
		case '\\':
			if len(rest) > 1 && strings.IndexByte("\\`", rest[1]) >= 0 {
				length = 2
			}
		case '`':
			if ticks == nil {
				ticks = tickRuns(text, at, end)
			}
			length = codeSpanLength(text[:end], at, ticks)
		case '[':
			if _, n, ok := cutLink(rest); ok {
				tokens, length = append(tokens, Token{at, at + n}), n
			}
		case '@':
			if n := mentionLength(text[:at], rest); n > 1 {
				tokens = append(tokens, Token{at, at + n})
				if !strings.ContainsAny(rest[:n], "\r\n") {
					tokens, length = appendInner(tokens, text, Token{at, at + n}), n
				}
			}
		}
		at += length
	}
	return tokens
}

// appendInner adds the mentions that may start within an unquoted token. Each runs up to the next one.
func appendInner(tokens []Token, text string, outer Token) []Token {
	if text[outer.Start+1] == '"' {
		return tokens
	}
	first := len(tokens)
	for at := outer.Start + 1; at < outer.End-1; at++ {
		if text[at] != '@' || !dialect.MayOpen(text[:at]) {
			continue
		}
		if len(tokens) > first {
			tokens[len(tokens)-1].End = at
		}
		end := outer.End
		if text[at+1] == '"' {
			end = at + mentionLength(text[:at], text[at:min(len(text), at+maxTokenBytes)])
		}
		if end > at+1 {
			tokens = append(tokens, Token{at, end})
		}
	}
	return tokens
}

// mentionLength measures the mention that starts rest with its @, or returns 0.
func mentionLength(before, rest string) int {
	if !dialect.MayOpen(before) {
		return 0
	}
	if !strings.HasPrefix(rest, `@"`) {
		return bareLength(rest)
	}
	end := closingQuote(rest[1:])
	// In `the "@" sign` the quote closes; it does not open.
	if end < 0 || strings.HasSuffix(before, `"`) {
		return 0
	}
	end += len(`@"`)
	if strings.HasPrefix(rest[end:], "#") || strings.HasPrefix(rest[end:], ":") {
		end += bareLength(rest[end:])
	}
	return end
}

// bareLength measures an unquoted mention.
func bareLength(text string) int {
	// macOS puts this space in the names of screenshots, and a terminal does not escape it when one is dragged in.
	const narrowNoBreakSpace = '\u202f'
	escaped := false
	for at, r := range text {
		switch {
		case escaped && r != '\n' && r != '\r', r == narrowNoBreakSpace:
		case dialect.EndsMention(r), strings.HasPrefix(text[at:], dialect.EndOfLabel):
			return at
		}
		escaped = r == '\\' && !escaped
	}
	return len(text)
}

func runLength(text string, c byte) int { return len(text) - len(strings.TrimLeft(text, string(c))) }

// tickRuns maps each length of a run of backticks to where such runs start.
func tickRuns(text string, at, end int) map[int][]int {
	runs := map[int][]int{}
	for {
		next := strings.IndexByte(text[at:end], '`')
		if next < 0 {
			return runs
		}
		at += next
		n := runLength(text[at:end], '`')
		runs[n], at = append(runs[n], at), at+n
	}
}

// codeSpanLength measures the code span at text[at], or its backticks alone if nothing closes it.
func codeSpanLength(text string, at int, runs map[int][]int) int {
	n := runLength(text[at:], '`')
	if i, _ := slices.BinarySearch(runs[n], at+n); i < len(runs[n]) {
		return runs[n][i] + n - at
	}
	return n
}
