package outline

import (
	"bytes"
	"slices"
)

// maxPrefaceLines limits the comment of one definition.
const maxPrefaceLines = 300

// withPrefaces gives each symbol the comments and attributes that stand right above it. A blank line ends them.
func withPrefaces(lang language, code []byte, symbols []Symbol) []Symbol {
	if len(symbols) == 0 {
		return symbols
	}
	r := prefaceReader{heuristicsOf(lang).lexicon, code, indexLines(code)}
	for i := range symbols {
		s := &symbols[i]
		// Of several definitions that start on one line, the comment is the first one's.
		if i > 0 && symbols[i-1].StartLine == s.StartLine || s.StartLine > len(r.lines) {
			continue
		}
		top, start := max(s.StartLine-maxPrefaceLines, 1), s.StartLine
		if i > 0 {
			top = max(top, symbols[i-1].Line+1)
		}
		for above := r.startAbove(start, top); above > 0; above = r.startAbove(start, top) {
			start = above
		}
		s.Preface = s.StartLine - start
	}
	return symbols
}

type prefaceReader struct {
	lexicon
	code  []byte
	lines lineStarts
}

// line returns a line without the space around it, and the width of its indentation.
func (r prefaceReader) line(number int) (text []byte, indent int) {
	start := r.lines[number-1]
	whole := r.code[start:lineEnd(r.code, start)]
	return bytes.TrimSpace(whole), skipSpace(whole, 0)
}

// startAbove returns the first line of the comment or attribute that ends right above a line, or 0. It looks no higher than top.
func (r prefaceReader) startAbove(below, top int) int {
	if below <= top {
		return 0
	}
	last, _ := r.line(below - 1)
	if len(last) == 0 || below == 2 && hasPrefix(last, "#!") {
		return 0
	}
	for _, s := range r.spans {
		// Elixir documents a function with a string of several lines.
		if s.close != "" && (!s.isString && bytes.HasSuffix(last, []byte(s.close)) || len(s.close) > 1 && string(last) == s.close) {
			if start := r.startOfBlock(s, below-1, top); start > 0 {
				return start
			}
		}
	}
	if slices.ContainsFunc(r.spans, func(s span) bool { return !s.isString && s.close == "" && hasPrefix(last, s.open) }) {
		return below - 1
	}
	// An attribute may go on in lines that are indented further, or that close its brackets.
	_, indent := r.line(below)
	for number := below - 1; number >= top; number-- {
		switch text, own := r.line(number); {
		case own == indent && isAttribute(text):
			return number
		case len(text) == 0, own < indent, own == indent && !hasAnyPrefix(text, ")", "]", "})"):
			return 0
		}
	}
	return 0
}

// startOfBlock returns the line that opens a span which ends on the line last, unless code comes before it there.
func (r prefaceReader) startOfBlock(s span, last, top int) int {
	for number := last; number >= top; number-- {
		text, _ := r.line(number)
		if number == last {
			text = text[:len(text)-len(s.close)]
		}
		switch {
		case !s.isString && hasPrefix(text, s.open), s.isString && isAttribute(text) && bytes.HasSuffix(text, []byte(s.open)):
			return number
		// Within a comment, a line such as " * Matches src/*" opens nothing.
		case bytes.Contains(text, []byte(s.open)) && !hasPrefix(text, "*"):
			return 0
		}
	}
	return 0
}

// isAttribute knows the attributes that a grammar or the heuristics leave outside their definition.
func isAttribute(line []byte) bool {
	return hasAnyPrefix(line, "@", "#[", "context(", "sig {", "template<", "template <", "__attribute__") && !hasAnyPrefix(line, "@moduledoc", "@end")
}
