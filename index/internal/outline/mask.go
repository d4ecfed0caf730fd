package outline

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// span is a kind of comment or string.
type span struct {
	open, close string // close is empty for a span that runs to the end of its line
	isString    bool
	escapes     bool // a backslash protects the next byte
	oneLine     bool // it ends with its line even if it is not closed
	nests       bool
}

// lexicon is how a language writes what is not code.
type lexicon struct {
	spans    []span // of two with the same start, the longer opener comes first
	chars    bool   // ' opens a literal of one character only, and otherwise is code
	regexps  bool   // /.../ where an operand is due
	heredocs bool
}

// mask returns code with its comments blanked and each string reduced to a pair
// of quotes around blanks. Every position stays, and the time taken is linear.
func (l lexicon) mask(code []byte) []byte {
	var starts [256]bool
	for _, s := range l.spans {
		starts[s.open[0]] = true
	}
	for _, c := range []byte("'/<\n\\") {
		starts[c] = true
	}
	out := bytes.Clone(code)
	heredoc := ""
	for at := 0; at < len(out); at++ {
		switch c := out[at]; {
		case !starts[c]:
		case c == '\\':
			if at+1 < len(out) && !isSpace(out[at+1]) {
				at++
			}
		case c == '\n' && heredoc != "":
			end := heredocEnd(out, at+1, heredoc)
			blank(out[at:end])
			at, heredoc = end-1, ""
		case c == '<' && l.heredocs && hasPrefix(out[at:], "<<"):
			heredoc = heredocWord(out[at+len("<<"):])
			at++
		default:
			if end, isString := l.spanAt(out, at); end > at {
				blank(out[at:end])
				if isString {
					markString(out[at:end])
				}
				at = end - 1
			}
		}
	}
	return out
}

func markString(blanks []byte) {
	blanks[0] = '"'
	if last := len(blanks) - 1; blanks[last] != '\n' {
		blanks[last] = '"'
	}
}

// spanAt returns the end of the comment or string that starts at at, or at if none does.
func (l lexicon) spanAt(text []byte, at int) (end int, isString bool) {
	for _, s := range l.spans {
		if hasPrefix(text[at:], s.open) && !continuesCode(text, at) {
			return s.end(text, at+len(s.open)), s.isString
		}
	}
	switch {
	case l.chars && text[at] == '\'':
		return charEnd(text, at), true
	case l.regexps && text[at] == '/' && operandIsDue(text[:at]) && !hasPrefix(text[at:], "/>"):
		return span{close: "/", escapes: true, oneLine: true}.end(text, at+1), true
	}
	return at, false
}

// continuesCode spots an opener that is the tail of something else: $#, ${#a}, a#b or the r of bar"".
func continuesCode(text []byte, at int) bool {
	if at == 0 {
		return false
	}
	before := text[at-1]
	if text[at] == '#' {
		return isWord(before) || before == '$' || before == '{'
	}
	return isWord(text[at]) && isWord(before) && before != 'b'
}

// end returns the offset after a span whose content starts at at.
func (s span) end(text []byte, at int) int {
	if s.close == "" {
		return lineEnd(text, at)
	}
	for depth := 1; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\' && s.escapes:
			at++
			if hasPrefix(text[at:], "\r\n") {
				at++
			}
		case c == '\n' && s.oneLine:
			return at
		case c == s.close[0] && hasPrefix(text[at:], s.close):
			depth--
			if depth == 0 {
				return at + len(s.close)
			}
			at += len(s.close) - 1
		case s.nests && hasPrefix(text[at:], s.open):
			depth++
			at += len(s.open) - 1
		}
	}
	return len(text)
}

// charEnd tells 'x' and '\n' from a lifetime or a primed name.
func charEnd(text []byte, at int) int {
	rest := text[at+1:]
	_, size := utf8.DecodeRune(rest)
	if len(rest) > 2 && rest[0] == '\\' {
		size = min(wordEnd(rest[:min(len(rest), len(`\u{10FFFF}`))], 2, "{}"), len(rest))
	}
	if size > 0 && rest[0] != '\n' && hasPrefix(rest[size:], "'") {
		return at + size + len("''")
	}
	return at
}

func operandIsDue(before []byte) bool {
	before = bytes.TrimRight(before, " \t")
	return len(before) > 0 && strings.IndexByte("(,=:[!&|?;~", before[len(before)-1]) >= 0 || bytes.HasSuffix(before, []byte("return"))
}

// heredocWord returns the word that will end a here-document, given what follows "<<".
// Only capitals count, which tells it from a shift or an append.
func heredocWord(rest []byte) string {
	rest = bytes.TrimLeft(rest[:min(len(rest), maxName)], `<-~ '"\`)
	if word := string(rest[:wordEnd(rest, 0, "")]); isUpper(word) {
		return word
	}
	return ""
}

// heredocEnd returns the offset after the word that ends a here-document.
func heredocEnd(text []byte, at int, word string) int {
	for at < len(text) {
		at = skipSpace(text, at)
		if end := wordEnd(text, at, ""); string(text[at:end]) == word {
			return end
		}
		at = lineEnd(text, at)
	}
	return len(text)
}

// directiveEnd returns the end of a preprocessor line, which a backslash or a comment can carry on.
func (l lexicon) directiveEnd(text []byte, at int) int {
	for ; at < len(text) && text[at] != '\n'; at++ {
		switch text[at] {
		case '\\':
			at++
			if hasPrefix(text[at:], "\r\n") {
				at++
			}
		case '/', '"', '\'':
			end, _ := l.spanAt(text, at)
			at = max(at, end-1)
		}
	}
	return min(at, len(text))
}
