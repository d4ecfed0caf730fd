package expand

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
)

// This file cuts a text down to a number of tokens. Lines are kept in this order of need:
// those that were mentioned, the definitions and uses that the prompt speaks of, every signature
// from the outermost in, the types with their members, whole bodies, and last the top of the file.
// Each gap is marked with its lines, so that the agent can ask for it.

const gapNote = "each … marks lines that did not fit the budget"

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
		inside := slices.DeleteFunc(symbols(), func(symbol index.Symbol) bool { return symbol.StartLine < p.first || symbol.StartLine > s.Last() })
		if len(inside) > 1 {
			shown.status = capabilities.StatusOutline
			s.keepSymbols(inside)
		}
	}
	s.keepUses(0)
	s.keepStart(p.first, s.Last())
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
	excerpt.Lines
	kept []bool
	// left counts the tokens that are not spent, and gapCost those of one gap's mark.
	left, gapCost int
}

func newSelection(p passage, limit int) *selection {
	s := &selection{passage: p, Lines: excerpt.Lines{All: excerpt.Split(p.text).All, First: p.first}}
	s.kept, s.gapCost = make([]bool, len(s.All)), tokens.Count(gapMark(s.Last(), s.Last()+1))
	s.left = limit - s.gapCost
	return s
}

func gapMark(first, last int) string {
	if first == last {
		return fmt.Sprintf("… line %d\n", first)
	}
	return fmt.Sprintf("… lines %d-%d\n", first, last)
}

// keep adds some lines, with the blank ones after them, if they all fit and leave so many tokens.
func (s *selection) keep(first, last, reserve int) bool {
	from, to := max(first-s.first, 0), min(last-s.first+1, len(s.All))
	for to > from && to < len(s.All) && strings.TrimSpace(s.All[to]) == "" {
		to++
	}
	size, cost := 0, 0
	for i := from; i <= min(to, len(s.All)-1); i++ {
		// A gap that starts here goes away, and one starts after the last line.
		startsGap := !s.kept[i] && (i == 0 || s.kept[i-1])
		switch {
		case i < to && startsGap:
			cost -= s.gapCost
		case i == to && to > from && !s.kept[i] && !startsGap:
			cost += s.gapCost
		}
		if i < to && !s.kept[i] {
			size += len(s.All[i])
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
	if i > 0 && strings.TrimSpace(s.All[i]) == "" && strings.TrimSpace(s.All[i-1]) != "" {
		return tokens.Count(s.All[i-1]+s.All[i]) - tokens.Count(s.All[i-1])
	}
	return tokens.Count(s.All[i])
}

// keepStart keeps lines from the first for as long as they fit. Of a very long line it keeps the start.
func (s *selection) keepStart(first, last int) {
	const minUseful = 40
	for number := max(first, s.first); number <= min(last, s.Last()); number++ {
		if s.keep(number, number, 0) {
			continue
		}
		if room := s.left - 2*s.gapCost; room >= minUseful {
			s.All[number-s.first] = startOf(s.At(number), room-2) + "…\n"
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
		s.keep(symbol.StartLine-symbol.Preface, symbol.EndLine, reserve)
	}
	s.keepUses(reserve)
	outermostFirst := slices.Clone(symbols)
	slices.SortStableFunc(outermostFirst, func(a, b index.Symbol) int { return a.Depth - b.Depth })
	for _, symbol := range outermostFirst {
		if s.left < 2*s.gapCost {
			break
		}
		end := s.SignatureEnd(symbol)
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
		s.keep(symbol.StartLine-symbol.Preface, symbol.EndLine, 0)
	}
	// A body that the prompt speaks of, and that is too long to show whole, still shows its start.
	for _, symbol := range spoken {
		s.keepStart(symbol.StartLine, symbol.EndLine)
	}
}

// keepUses keeps the lines around each use of a name that the prompt writes as code.
func (s *selection) keepUses(reserve int) {
	const around = 2
	names := codeNames(s.words)
	for i, line := range s.All {
		if s.left > reserve && holdsAny(line, names) {
			s.keep(s.first+i-around, s.first+i+around, reserve)
		}
	}
}

// String writes the kept lines, and a mark for each gap.
func (s *selection) String() string {
	var out strings.Builder
	for i := 0; i < len(s.All); i++ {
		if s.kept[i] {
			out.WriteString(s.All[i])
			continue
		}
		start := i
		for i+1 < len(s.All) && !s.kept[i+1] {
			i++
		}
		if s.unfinished && i+1 == len(s.All) {
			return out.String() + fmt.Sprintf("… lines %d-end\n", s.first+start)
		}
		out.WriteString(gapMark(s.first+start, s.first+i))
	}
	return out.String()
}
