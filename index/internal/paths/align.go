package paths

import "math/bits"

// An abbreviation starts at a word, and from each letter goes on in that word or to the start of
// a later one. Its cost is the sum of its jumps. Each constant is there to order a pair of names,
// best first, for the query beside it.
const (
	costFirstLaterWord = 3 // "ed": editor.go, panel_editor.go
	costNextWord       = 2 // "pe": pen.go, panel_editor.go
	costSkippedWord    = 3 // "pt": panel_toolbar.go, panel_editor_toolbar.go
	costWithinWord     = 4 // "pt": panel_toolbar.go, part.go
	costSkippedVowels  = 1 // "strg": storage.py, stirring.py
	costNextFolder     = 2 // "nettcp": net/x/tcp.c, ne/t/tcp.c
	costUnfinishedWord = 1 // "pnl": panel.go, panels.go
	costTrailingWord   = 2 // "pe": panel_editor.go, panel_editor_toolbar.go

	// weakCost is where a match stops being one that a person would have meant.
	weakCost = 16
	// noMatch is the cost of what does not match. Sums of a few of them still fit.
	noMatch = 1 << 20
	// alignWindow is how many bytes of a name, and of a pattern, an alignment covers.
	alignWindow = 64
)

// pattern is text to find as a subsequence.
type pattern struct {
	text string
	// slot maps a byte to 1 + the index of its first use in text, or 0.
	slot [256]uint8
}

func newPattern(text string) *pattern {
	p := &pattern{text: text}
	for i := min(len(text), alignWindow) - 1; i >= 0; i-- {
		p.slot[text[i]] = uint8(i + 1)
	}
	return p
}

// alignment is a way to match a pattern up to some byte.
type alignment struct {
	cost int32
	// split is how many bytes of the pattern matched before this name.
	split uint8
	marks uint64 // the bytes of the name that matched
}

func (a alignment) last() int { return bits.Len64(a.marks) - 1 }

// aligner finds the cheapest way to read a pattern as an abbreviation of a name, by
// dynamic programming. Row j holds, for each place where the pattern's byte j occurs in
// the name, the cheapest alignment that ends there. Places are the bits of one word, so
// only a name's first 64 bytes count. It is scratch memory, and each worker has its own.
type aligner struct {
	name name
	shape
	occurs [alignWindow + 1]uint64
	rows   [2][alignWindow]alignment
}

func (a *aligner) load(p *pattern, n name) {
	clear(a.occurs[:len(p.text)+1])
	for i := range min(len(n.folded), alignWindow) {
		a.occurs[p.slot[n.folded[i]]] |= 1 << i
	}
	a.name, a.shape = n, n.shape()
}

func (a *aligner) entryCost(at int) int32 {
	switch bit := uint64(1) << at; {
	case (a.starts|a.separators)&bit == 0:
		return noMatch
	case a.starts&(bit-1) == 0:
		return 0
	}
	return costFirstLaterWord
}

func (a *aligner) jumpCost(from, to int) int32 {
	bit := uint64(1) << to
	between := (bit - 1) &^ (uint64(2)<<from - 1)
	switch {
	case between&^a.separators == 0:
		return 0
	case between&^(a.vowels|a.separators) == 0:
		return costSkippedVowels
	case (a.starts|a.separators)&bit != 0:
		return costNextWord + costSkippedWord*int32(min(bits.OnesCount64(between&a.starts), 2))
	case between&a.starts == 0:
		return costWithinWord
	}
	return noMatch
}

// exitCost charges for what is left of the stem after the last match.
func (a *aligner) exitCost(at, stem int) int32 {
	var cost int32
	if at+1 < len(a.name.folded) && (a.starts|a.separators)&(2<<at) == 0 {
		cost = costUnfinishedWord
	}
	rest := a.starts &^ (uint64(2)<<at - 1) & (uint64(1)<<stem - 1)
	return cost + costTrailingWord*int32(min(bits.OnesCount64(rest), 3))
}

// run aligns the pattern with a name. before[j] is the cost of having matched
// its first j bytes in the folders above, for j from first on. If reached is set, reached[j] is
// lowered to the cost of having matched j bytes by the end of this name. The
// result is the cheapest way to end the pattern here.
func (a *aligner) run(p *pattern, n name, before []int32, first int, reached []int32) alignment {
	best := alignment{cost: noMatch}
	if len(p.text) > alignWindow {
		return best
	}
	a.load(p, n)
	stem := len(stemOf(n.folded))
	var previous []alignment
	for j := range len(p.text) {
		seed := int32(noMatch)
		if j >= first && j < len(before) && !isContinuation(p.text[j]) {
			seed = before[j]
			if reached != nil && j > 0 {
				seed += costNextFolder
			}
		}
		previous = a.step(a.rows[j&1][:0], previous, p, j, seed)
		if len(previous) == 0 && j+1 >= len(before) {
			return best
		}
		if reached == nil && j+1 < len(p.text) {
			continue
		}
		best = alignment{cost: noMatch}
		for _, each := range previous {
			each.cost += a.exitCost(each.last(), stem)
			if each.cost < best.cost {
				best = each
			}
		}
		if reached != nil {
			reached[j+1] = min(reached[j+1], best.cost)
		}
	}
	return best
}

// step extends the alignments of the pattern's first j bytes by one more.
func (a *aligner) step(row, previous []alignment, p *pattern, j int, seed int32) []alignment {
	if len(previous) == 0 && seed >= noMatch {
		return row
	}
	// The bytes of one character must stay together.
	glued := isContinuation(p.text[j])
	for places := a.occurs[p.slot[p.text[j]]]; places != 0; places &= places - 1 {
		at := bits.TrailingZeros64(places)
		best := alignment{cost: seed + a.entryCost(at), split: uint8(j)}
		for _, each := range previous {
			from := each.last()
			if from >= at {
				break
			}
			each.cost += a.jumpCost(from, at)
			if each.cost < best.cost && (!glued || from+1 == at) {
				best = each
			}
		}
		if best.cost < noMatch {
			best.marks |= 1 << at
			row = append(row, best)
		}
	}
	return row
}

// abbreviated aligns the whole pattern with one name.
func (a *aligner) abbreviated(p *pattern, n name) alignment {
	if !holdsInOrder(n.folded, p.text) {
		return alignment{cost: noMatch}
	}
	return a.run(p, n, []int32{0}, 0, nil)
}

// within aligns the pattern with a name as an abbreviation or, if that costs less, as scattered letters.
func (a *aligner) within(p *pattern, n name) alignment {
	s := scatter(n.folded, p.text)
	if s.found < len(p.text) {
		return alignment{cost: noMatch}
	}
	if best := a.run(p, n, []int32{0}, 0, nil); best.cost < s.cost() {
		return best
	}
	return alignment{cost: s.cost(), marks: s.marks}
}
