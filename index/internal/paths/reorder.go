package paths

import (
	"math/bits"
	"strings"
)

const (
	// costReordered is for a name's words run together in another order. "listuser": list_all_users.go, user_list.go
	costReordered = 8
	// minReorderedWord is the length of the shortest word, or start of a last word, that counts.
	minReorderedWord = 3
	// maxReorderedWords bounds the search, which tries every order.
	maxReorderedWords = 6
)

// mayBeReordered reports whether a query is long enough to be two words run together.
func (p *plan) mayBeReordered() bool { return len(p.last.letters) >= 2*minReorderedWord }

// asReordered matches whole words of the stem, run together in any order: "supervisorbackend"
// for backend-supervisor.ts. The last word may be unfinished.
func (sc *scorer) asReordered(_ *folder, n name) score {
	if marks, unused := reorder(sc.last, n); marks != 0 {
		return score{tier: tierFuzzy, cost: costReordered + costTrailingWord*int32(unused)}
	}
	return score{}
}

// reorder returns the bytes of the name that spell the term in some order of its words, and how many words are left over.
func reorder(t *term, n name) (marks uint64, unused int) {
	stem := min(len(stemOf(n.folded)), alignWindow-1)
	s := n.shape()
	starts := s.starts & (1<<stem - 1)
	count := bits.OnesCount64(starts)
	if count < 2 || count > maxReorderedWords {
		return 0, 0
	}
	ends := starts | s.separators | 1<<stem
	var spell func(rest string, free uint64) uint64
	spell = func(rest string, free uint64) uint64 {
		for left := free; left != 0 && len(rest) >= minReorderedWord; left &= left - 1 {
			start := bits.TrailingZeros64(left)
			word := n.folded[start : start+1+bits.TrailingZeros64(ends>>(start+1))]
			if free != starts && strings.HasPrefix(word, rest) {
				return (1<<len(rest) - 1) << start
			}
			if after, ok := strings.CutPrefix(rest, word); ok {
				if more := spell(after, free&^(1<<start)); more != 0 {
					return more | (1<<len(word)-1)<<start
				}
			}
		}
		return 0
	}
	marks = spell(string(t.letters), starts)
	return marks, bits.OnesCount64(starts &^ marks)
}

func (w *worker) reordered(s *segment) {
	// The query ends in three letters of one word, so the name has their two pairs.
	set := w.all(0).and(s, initialColumn(w.last.letters[0]))
	if pairs := w.last.unbroken; len(w.last.letters) <= alignWindow {
		set.and(s, pairs[len(pairs)-2:]...)
	}
	for classes := w.last.letterMask; classes != 0; classes &= classes - 1 {
		set.and(s, bits.TrailingZeros64(classes))
	}
	w.offerBetween(set, 0, s.len(), matchRank(tierFuzzy, costReordered))
}
