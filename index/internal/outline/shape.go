//go:build cgo

package outline

import (
	"bytes"
	"cmp"
	"slices"
)

// extent is a range of byte offsets, or of tokens.
type extent struct{ start, end int }

// candidate is a node that a pattern may match, in tokens.
type candidate struct {
	extent
	// starts and ends are where a match of it may start and end.
	starts, ends []int
}

// matcher compares a pattern's text with a file's tokens. The tree decides
// what a hole may stand for, and where a match may start and end.
type matcher struct {
	pattern
	code   []byte
	tokens []extent
	// nodeEnds has, for each token, the ends of the named nodes that start with it, the innermost first.
	nodeEnds   map[int][]int
	candidates []candidate
	// current is being matched, and end is where the match ended.
	current candidate
	end     int
	bound   map[string]extent
}

func (e *engine) matches(lang language, code []byte, p pattern) []Match {
	t := e.parse(lang, code)
	defer t.close()
	m := matcher{pattern: p, code: code, nodeEnds: map[int][]int{}, bound: map[string]extent{}}
	m.read(t)

	lines := indexLines(code)
	var found []Match
	for _, c := range m.candidates {
		m.current = c
		for _, start := range c.starts {
			if m.match(0, start) && m.end > start {
				from := m.tokens[start].start
				found = append(found, Match{Start: from, End: m.tokens[m.end-1].end, Line: lines.line(from)})
			}
		}
	}
	slices.SortFunc(found, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return slices.Compact(found)
}

func (m *matcher) token(i int) []byte {
	if i >= m.current.end {
		return nil
	}
	return m.code[m.tokens[i].start:m.tokens[i].end]
}

// match reports whether the pattern from offset at on matches the tokens from i on.
func (m *matcher) match(at, i int) bool {
	for at = skipSpace(m.text, at); at < len(m.text); at = skipSpace(m.text, at) {
		if end := holeEnd(m.text, at); end > at {
			if hasPrefix(m.text[at:], "$$$") {
				return m.matchMany(string(m.text[at:end]), end, i)
			}
			return m.matchOne(string(m.text[at:end]), end, i)
		}
		token := m.token(i)
		switch end := at + len(token); {
		case token != nil && bytes.HasPrefix(m.text[at:], token) && (end == len(m.text) || !isWord(m.text[end]) || !isWord(m.text[end-1])):
			at, i = end, i+1
		case m.isOptional(i):
			i++
		case m.text[at] == ';' && m.endsStatement(i):
			at++
		case m.text[at] == ',' && hasPrefix(m.text[skipSpace(m.text, at+1):], "$$$") && isClosing(token):
			at++ // f(a, $$$) matches f(a)
		default:
			return m.matchQuoted(at, i)
		}
	}
	if string(m.token(i)) == ";" && m.endsAt(i+1) {
		return true
	}
	return m.endsAt(i)
}

func (m *matcher) endsAt(i int) bool {
	_, ok := slices.BinarySearch(m.current.ends, i)
	m.end = i
	return ok
}

func isClosing(token []byte) bool { return len(token) == 1 && bracketBalance(token) < 0 }

// isOptional reports whether token i is a comma that ends a list or a semicolon that ends a statement.
func (m *matcher) isOptional(i int) bool {
	token := string(m.token(i))
	return token == "," && isClosing(m.token(i+1)) || token == ";" && m.endsStatement(i+1)
}

// endsStatement reports whether a line or a block ends before token i.
func (m *matcher) endsStatement(i int) bool {
	return m.token(i) == nil || string(m.token(i)) == "}" || i > 0 && slices.Contains(m.code[m.tokens[i-1].end:m.tokens[i].start], '\n')
}

func (m *matcher) matchOne(name string, rest, i int) bool {
	for _, end := range m.nodeEnds[i] {
		if end <= m.current.end && m.bind(name, extent{i, end}, rest) {
			return true
		}
	}
	return false
}

// matchQuoted lets "$X" stand for any string in those quotes.
func (m *matcher) matchQuoted(at, i int) bool {
	quote := m.text[at : at+1]
	if !bytes.ContainsAny(quote, "\"'`") || at+1 == len(m.text) || !bytes.HasPrefix(m.token(i), quote) {
		return false
	}
	end := holeEnd(m.text, at+1)
	return end > at+1 && bytes.HasPrefix(m.text[end:], quote) && m.bind(string(m.text[at+1:end]), extent{i, i + 1}, end+1)
}

// matchMany tries each run of tokens from i on whose brackets balance.
func (m *matcher) matchMany(name string, rest, i int) bool {
	if skipSpace(m.text, rest) == len(m.text) && m.bind(name, extent{i, m.current.end}, rest) {
		return true
	}
	// With nothing in its place, f($$$, a) matches f(a).
	if next := skipSpace(m.text, rest); hasPrefix(m.text[next:], ",") && m.bind(name, extent{i, i}, next+1) {
		return true
	}
	for end, depth := i, 0; depth >= 0 && end <= m.current.end; end++ {
		if depth == 0 && m.bind(name, extent{i, end}, rest) {
			return true
		}
		if token := m.token(end); len(token) <= len("${") {
			depth += bracketBalance(token)
		}
	}
	return false
}

// bind lets a hole stand for some tokens, and matches the rest of the pattern after them.
func (m *matcher) bind(name string, tokens extent, rest int) bool {
	if earlier, ok := m.bound[name]; ok {
		sameText := func(a, b extent) bool { return bytes.Equal(m.code[a.start:a.end], m.code[b.start:b.end]) }
		return slices.EqualFunc(m.tokens[earlier.start:earlier.end], m.tokens[tokens.start:tokens.end], sameText) && m.match(rest, tokens.end)
	}
	if name != "$_" && name != "$$$" {
		m.bound[name] = tokens
		defer delete(m.bound, name)
	}
	return m.match(rest, tokens.end)
}
