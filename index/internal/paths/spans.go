package paths

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// Spans returns the start and end, in bytes, of each stretch of the path that matched, in order.
func (m Match) Spans() [][2]int {
	p := m.plan
	h := highlighter{path: name{m.Path, Fold(m.Path)}}
	h.marked = make([]bool, len(h.path.folded))
	nameAt := strings.LastIndexByte(h.path.folded, '/') + 1
	switch t := m.rank.tier(); {
	case p.dirPart != "" && strings.HasPrefix(h.path.folded, p.text):
		h.mark(0, len(p.text))
	case t == tierPrefix && m.split > 0:
		h.markBest(p.last, nameAt-1)
	case p.words != nil && t < tierIgnoredExact:
		for _, word := range p.words {
			h.markBest(word, len(h.marked))
		}
	case m.split > 0:
		h.markBest(termToPlace(p.spread.text[:m.split]), nameAt-1)
		h.markIn(termToPlace(p.spread.text[m.split:]), nameAt, len(h.marked))
	default:
		if !h.markIn(p.last, nameAt, len(h.marked)) && !h.markReordered(p.last, nameAt) {
			h.mark(nameAt, nameAt+len(stemOf(h.path.folded[nameAt:])))
		}
		for i, end := len(p.segments)-1, nameAt; i >= 0 && end > 0; i-- {
			end = h.markBest(p.segments[i], end-1)
		}
	}
	return h.spans()
}

type highlighter struct {
	path   name
	marked []bool // for each folded byte
}

func (h *highlighter) mark(start, end int) {
	for i := start; i < end; i++ {
		h.marked[i] = true
	}
}

func (h *highlighter) part(start, end int) name {
	if len(h.path.spelled) != len(h.path.folded) {
		return name{folded: h.path.folded[start:end]}
	}
	return name{h.path.spelled[start:end], h.path.folded[start:end]}
}

// markIn marks a term in the segment from start to end, and reports whether it is there.
func (h *highlighter) markIn(t *term, start, end int) bool {
	if t.text == "" {
		return true
	}
	n := h.part(start, end)
	at := 0
	if !strings.HasPrefix(n.folded, t.text) {
		at, _ = t.find(n)
	}
	if at >= 0 {
		h.mark(start+at, start+at+len(t.text))
		return true
	}
	var a aligner
	best := a.within(t.fuzzy, n)
	h.markBits(start, best.marks)
	return best.cost < noMatch
}

// markReordered marks the words of the name that spell a term in another order, and reports whether there are any.
func (h *highlighter) markReordered(t *term, nameAt int) bool {
	marks, _ := reorder(t, h.part(nameAt, len(h.marked)))
	h.markBits(nameAt, marks)
	return marks != 0
}

func (h *highlighter) markBits(start int, marks uint64) {
	for ; marks != 0; marks &= marks - 1 {
		h.marked[start+bits.TrailingZeros64(marks)] = true
	}
}

// markBest marks a term in the segment before end that suits it best, or else
// scattered over them, and returns where that segment starts.
func (h *highlighter) markBest(t *term, end int) int {
	var a aligner
	bestStart, bestEnd, bestCost := 0, 0, int32(noMatch)
	for stop := end; stop > 0 && bestCost > 0; {
		start := strings.LastIndexByte(h.path.folded[:stop], '/') + 1
		if cost := t.wordCost(&a, h.part(start, stop)); cost < bestCost {
			bestStart, bestEnd, bestCost = start, stop, cost
		}
		stop = start - 1
	}
	if bestCost < noMatch {
		h.markIn(t, bestStart, bestEnd)
		return bestStart
	}
	if text := t.fuzzy.text; end > 0 && holdsInOrder(h.path.folded[:end], text) {
		from := 0
		for _, r := range text {
			from += strings.IndexRune(h.path.folded[from:], r)
			h.marked[from] = true
			from++
		}
	}
	return 0
}

// spans maps the marks back to the path as it is spelled. An accent goes with the letter before it.
func (h *highlighter) spans() [][2]int {
	var spans [][2]int
	var scratch []byte
	folded, marked := 0, false
	for at, r := range h.path.spelled {
		end, width := at+utf8.RuneLen(r), 1
		if r >= utf8.RuneSelf {
			scratch = appendFolded(scratch[:0], h.path.spelled[at:end])
			width = len(scratch)
		}
		if width > 0 {
			marked = h.marked[folded]
		}
		folded += width
		switch last := len(spans) - 1; {
		case marked && last >= 0 && spans[last][1] == at:
			spans[last][1] = end
		case marked:
			spans = append(spans, [2]int{at, end})
		}
	}
	return spans
}
