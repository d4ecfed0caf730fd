package expand

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/tokens"
)

// This file cuts a text down to a number of tokens. Lines are kept in this order of need:
// those that were mentioned, the definitions and uses that the prompt speaks of, every signature
// from the outermost in, the types with their members, whole bodies, and last the top of the file.
// Each gap is marked with its lines, so that the agent can ask for it.

const (
	gapNote = "each … marks lines that did not fit the budget"
	// maxSignatureLines limits a signature with one parameter on each line.
	maxSignatureLines = 12
)

// passage is some lines of a text.
type passage struct {
	text string
	// first is the number of its first line, and unfinished says that more follows its end.
	first      int
	unfinished bool
	focus      []capabilities.Range
	// words are those of the prompt.
	words map[string]bool
}

// fit returns as much of the passage as fits. symbols, which may be nil, is called only if not all does.
func (p passage) fit(limit int, symbols func() []index.Symbol) content {
	if !p.unfinished && fits(p.text, limit) {
		return content{status: capabilities.StatusFull, text: p.text}
	}
	s := newSelection(p, limit)
	shown := content{status: capabilities.StatusTruncated, note: gapNote, cut: true}
	for _, lines := range p.focus {
		s.keepStart(lines.StartLine, lines.EndLine)
	}
	if symbols != nil {
		inside := slices.DeleteFunc(symbols(), func(symbol index.Symbol) bool { return symbol.StartLine < p.first || symbol.StartLine > s.last() })
		if len(inside) > 1 {
			shown.status = capabilities.StatusOutline
			s.keepSymbols(inside)
		}
	}
	s.keepUses(0)
	s.keepStart(p.first, s.last())
	shown.text = s.String()
	return shown
}

// fits counts no more of a text than it must.
func fits(text string, limit int) bool {
	return len(text) <= maxBytesPerToken*limit && tokens.Fits(text, limit)
}

// selection is the lines of a passage that are kept so far.
type selection struct {
	passage
	lines []string
	kept  []bool
	// left counts the tokens that are not spent, and gapCost those of one gap's mark.
	left, gapCost int
}

func newSelection(p passage, limit int) *selection {
	text := p.text
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	s := &selection{passage: p, lines: slices.Collect(strings.Lines(text))}
	s.kept, s.gapCost = make([]bool, len(s.lines)), tokens.Count(gapMark(s.last(), s.last()+1))
	s.left = limit - s.gapCost
	return s
}

func gapMark(first, last int) string {
	if first == last {
		return fmt.Sprintf("… line %d\n", first)
	}
	return fmt.Sprintf("… lines %d-%d\n", first, last)
}

func (s *selection) last() int { return s.first + len(s.lines) - 1 }

func (s *selection) line(number int) string { return s.lines[number-s.first] }

// keep adds some lines, with the blank ones after them, if they all fit and leave so many tokens.
func (s *selection) keep(first, last, reserve int) bool {
	from, to := max(first-s.first, 0), min(last-s.first+1, len(s.lines))
	for to > from && to < len(s.lines) && strings.TrimSpace(s.lines[to]) == "" {
		to++
	}
	size, cost := 0, 0
	for i := from; i <= min(to, len(s.lines)-1); i++ {
		// A gap that starts here goes away, and one starts after the last line.
		startsGap := !s.kept[i] && (i == 0 || s.kept[i-1])
		switch {
		case i < to && startsGap:
			cost -= s.gapCost
		case i == to && to > from && !s.kept[i] && !startsGap:
			cost += s.gapCost
		}
		if i < to && !s.kept[i] {
			size += len(s.lines[i])
		}
	}
	if size > (s.left-reserve-cost)*maxBytesPerToken/2 {
		return false
	}
	for i := from; i < to && cost <= s.left-reserve; i++ {
		if !s.kept[i] {
			cost += s.costOf(i)
		}
	}
	if cost > s.left-reserve {
		return false
	}
	for i := from; i < to; i++ {
		s.kept[i] = true
	}
	s.left -= cost
	return true
}

// costOf counts a line's tokens. A blank line joins the token that ends the line before it.
func (s *selection) costOf(i int) int {
	if i > 0 && strings.TrimSpace(s.lines[i]) == "" && strings.TrimSpace(s.lines[i-1]) != "" {
		return tokens.Count(s.lines[i-1]+s.lines[i]) - tokens.Count(s.lines[i-1])
	}
	return tokens.Count(s.lines[i])
}

// keepStart keeps lines from the first for as long as they fit. Of a very long line it keeps the start.
func (s *selection) keepStart(first, last int) {
	const minUseful = 40
	for number := max(first, s.first); number <= min(last, s.last()); number++ {
		if s.keep(number, number, 0) {
			continue
		}
		if room := s.left - 2*s.gapCost; room >= minUseful {
			s.lines[number-s.first] = startOf(s.line(number), room-2) + "…\n"
			s.keep(number, number, 0)
		}
		return
	}
}

// startOf returns the longest start of a line that has at most so many tokens.
func startOf(line string, limit int) string {
	line = line[:min(len(line), limit*maxBytesPerToken/2)]
	length := sort.Search(len(line), func(n int) bool { return tokens.Count(line[:n+1]) > limit })
	return strings.ToValidUTF8(line[:length], "")
}

func (s *selection) keepSymbols(symbols []index.Symbol) {
	// What the prompt speaks of may take half of the share before the signatures have theirs.
	spoken := s.spokenOf(symbols)
	reserve := s.left / 2
	for _, symbol := range spoken {
		s.keep(s.commentStart(symbol), symbol.EndLine, reserve)
	}
	s.keepUses(reserve)
	outermostFirst := slices.Clone(symbols)
	slices.SortStableFunc(outermostFirst, func(a, b index.Symbol) int { return a.Depth - b.Depth })
	for _, symbol := range outermostFirst {
		if s.left < 2*s.gapCost {
			break
		}
		end := s.signatureEnd(symbol)
		// The mark of a gap costs as much as a short body.
		if symbol.EndLine-end > 2 || !s.keep(symbol.StartLine, symbol.EndLine, 0) {
			s.keep(symbol.Line, end, 0)
		}
	}
	types := slices.DeleteFunc(slices.Clone(symbols), func(symbol index.Symbol) bool {
		return !slices.Contains([]string{"struct", "interface", "enum", "type", "trait"}, symbol.Kind)
	})
	for _, symbol := range slices.Concat(spoken, types, symbols) {
		if s.left < s.gapCost {
			break
		}
		s.keep(s.commentStart(symbol), symbol.EndLine, 0)
	}
	// A body that the prompt speaks of, and that is too long to show whole, still shows its start.
	for _, symbol := range spoken {
		s.keepStart(symbol.StartLine, symbol.EndLine)
	}
}

// keepUses keeps the lines around each use of a name that the prompt writes as code, such as parseURL or max_size.
func (s *selection) keepUses(reserve int) {
	const around, maxNames = 2, 20
	var names []string
	for word := range s.words {
		if len(word) > 3 && word != strings.ToUpper(word) && (strings.Contains(word, "_") || word[1:] != strings.ToLower(word[1:])) {
			names = append(names, word)
		}
	}
	// A pasted log is full of names, and means none in particular.
	if len(names) == 0 || len(names) > maxNames {
		return
	}
	for i, line := range s.lines {
		if s.left > reserve && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(line, name) }) {
			s.keep(s.first+i-around, s.first+i+around, reserve)
		}
	}
}

// signatureEnd returns the line on which the brackets that a definition's first line opens are closed.
func (s *selection) signatureEnd(symbol index.Symbol) int {
	open := 0
	for number := symbol.Line; number <= min(symbol.EndLine, s.last(), symbol.Line+maxSignatureLines); number++ {
		line := s.line(number)
		if open += strings.Count(line, "(") - strings.Count(line, ")"); open <= 0 || strings.HasSuffix(strings.TrimSpace(line), "=> {") {
			return number
		}
	}
	return symbol.Line
}

// commentStart returns the first line of the comment above a definition, or else the definition's own.
func (s *selection) commentStart(symbol index.Symbol) int {
	start := symbol.StartLine
	for ; start > s.first && symbol.Kind != "heading"; start-- {
		if above := strings.TrimSpace(s.line(start - 1)); above == "" || !strings.ContainsAny(above[:1], "/*#-") {
			break
		}
	}
	return start
}

// String writes the kept lines, and a mark for each gap.
func (s *selection) String() string {
	var out strings.Builder
	for i := 0; i < len(s.lines); i++ {
		if s.kept[i] {
			out.WriteString(s.lines[i])
			continue
		}
		start := i
		for i+1 < len(s.lines) && !s.kept[i+1] {
			i++
		}
		if s.unfinished && i+1 == len(s.lines) {
			return out.String() + fmt.Sprintf("… lines %d-end\n", s.first+start)
		}
		out.WriteString(gapMark(s.first+start, s.first+i))
	}
	return out.String()
}
