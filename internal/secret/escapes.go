package secret

import (
	"strconv"

	"github.com/mentionls/mentionls/internal/lazy"
)

// findThroughEscapes is [findPlain], with the secrets that only show once a line's escapes are undone, and its colour codes are dropped.
func findThroughEscapes(text []byte, syntax Syntax) []Span {
	spans := findPlain(text, syntax)
	for _, mark := range [...]string{`\`, "\x1b"} {
		done := 0
		for at := range offsetsOf(text, mark) {
			if at < done || !hidesText(text, at) {
				continue
			}
			start := done + inLine.runStart(text[done:], at-done)
			done = lineEnd(text, at)
			plain, from := unescape(text[start:done])
			for _, span := range findPlain(plain, min(syntax, Settings)) {
				last := from[span.End-1]
				_, length := escapeAt(text[start:done], last)
				spans = append(spans, Span{start + from[span.Start], start + last + length})
			}
		}
	}
	return spans
}

// hidesText reports whether the escape at an offset can hide a secret. Source is full of others, such as \n.
func hidesText(text []byte, at int) bool {
	next := byteAt(text, at+1)
	return text[at] != '\\' || next == '"' || next == '/' || hasAt(text, at, `\u00`) || colourLength(text[at:]) > 0
}

// unescape returns a line as it reads, and the offset in the line of each byte of that.
func unescape(line []byte) (plain []byte, from []int) {
	plain, from = make([]byte, 0, len(line)), make([]int, 0, len(line))
	for at := 0; at < len(line); {
		if length := colourLength(line[at:]); length > 0 {
			at += length
			continue
		}
		c, length := escapeAt(line, at)
		plain, from, at = append(plain, c), append(from, at), at+length
	}
	return plain, from
}

// escapeAt returns the byte that JSON means at an offset, and how many spell it.
func escapeAt(line []byte, at int) (c byte, length int) {
	if line[at] != '\\' {
		return line[at], 1
	}
	switch next := byteAt(line, at+1); next {
	case '"', '/', '\\':
		return next, 2
	case 'n':
		return '\n', 2
	case 'r':
		return '\r', 2
	case 't':
		return '\t', 2
	}
	if end := at + len(`\u0000`); hasAt(line, at, `\u00`) && end <= len(line) {
		if code, err := strconv.ParseUint(string(line[end-2:end]), 16, 8); err == nil {
			return byte(code), end - at
		}
	}
	return '\\', 1
}

// colour matches a terminal's code for a colour, as it is sent and as programs spell it.
var colour = lazy.Pattern(`^(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e))\[[\d;]*[mK]`)

// colourLength returns the length of the colour code that a text starts with, or 0.
func colourLength(text []byte) int {
	const maxLength = 32
	if next := byteAt(text, 1); text[0] != 0x1b && (text[0] != '\\' || next != 'u' && next != 'x' && next != '0' && next != 'e') {
		return 0
	}
	return len(colour().Find(text[:min(len(text), maxLength)]))
}
