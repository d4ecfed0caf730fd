package outline

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// lineStarts holds the offset of each line of a text.
type lineStarts []int

func indexLines(text []byte) lineStarts {
	starts := make(lineStarts, 1, bytes.Count(text, []byte("\n"))+1)
	for at := lineEnd(text, 0); at < len(text); at = lineEnd(text, at+1) {
		starts = append(starts, at+1)
	}
	return starts
}

// position returns an offset's line, from 1, and byte column, from 0.
func (l lineStarts) position(offset int) (line, column int) {
	line, _ = slices.BinarySearch(l, offset+1)
	return line, offset - l[line-1]
}

func (l lineStarts) line(offset int) int {
	line, _ := l.position(offset)
	return line
}

// lineEnd returns the offset of the first newline from at on, or the text's length.
func lineEnd(text []byte, at int) int {
	if n := bytes.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}

// blank overwrites text with spaces and keeps its line breaks, so that no position moves.
func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isWord reports whether c can be part of an identifier; all that is not ASCII can.
func isWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= 0x80
}

// wordEnd returns the end of the run of identifier bytes, and bytes of extra, that starts at at.
func wordEnd(text []byte, at int, extra string) int {
	for at < len(text) && (isWord(text[at]) || strings.IndexByte(extra, text[at]) >= 0) {
		at++
	}
	return at
}

func skipSpace(text []byte, at int) int {
	for at < len(text) && isSpace(text[at]) {
		at++
	}
	return at
}

// isUpper reports whether name is spelled like a constant or a macro.
func isUpper(name string) bool {
	return !strings.ContainsFunc(name, unicode.IsLower) && strings.ContainsFunc(name, unicode.IsUpper)
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func hasAnyPrefix(text []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return hasPrefix(text, prefix) })
}

// listed reports whether word is one of the space-separated words of list.
func listed(list, word string) bool {
	for from := 0; word != ""; {
		n := strings.Index(list[from:], word)
		if n < 0 {
			break
		}
		start, end := from+n, from+n+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = end
	}
	return false
}

// occurrences yields the offsets at which name stands in text as a whole word.
func occurrences(text []byte, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		needle := []byte(name)
		// Masked code has spaces and quotes where the text has none, and no name has them.
		for from := 0; name != "" && !strings.ContainsAny(name, " \""); {
			n := bytes.Index(text[from:], needle)
			if n < 0 {
				return
			}
			start, end := from+n, from+n+len(name)
			whole := (start == 0 || !isWord(text[start-1])) && (end == len(text) || !isWord(text[end]))
			if whole && !yield(start) {
				return
			}
			from = end
		}
	}
}

// Occurs reports whether name stands in text as a whole word.
func Occurs(text []byte, name string) bool {
	for range occurrences(text, name) {
		return true
	}
	return false
}
