package query

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/mentionls/mentionls/index/internal/fulltext"
)

// maxConcepts is how many of a text's words count. A line's are kept as the bits of one number.
const maxConcepts = 64

// chosen is the words of a question that count. Each list has an element for each of them.
type chosen struct {
	concepts []fulltext.Concept
	// neighbours has the bits of the words that stand next to a word somewhere, and phrases every three that stand in a row.
	neighbours []uint64
	phrases    map[[3]int]bool
	// rarity is what a word's rarity among the files makes it worth, and shares its part of the question. The parts add up to 1.
	rarity, shares []float64
	// scale turns a share into a strength. A longer text says more, by the root of its length.
	scale float64
}

// plainWorth is what one use of a word counts for.
func (q *question) plainWorth(w *word) float64 {
	if q.form != formName && isWeak(w.text) {
		return weakWorth
	}
	return 1
}

// inSubject is how far a word is in what the text is about: its first line, or the sentence at the cursor once it has turned to that.
func (q *question) inSubject(w *word) (share float64) {
	if w.inFirst {
		share += 1 - q.turned
	}
	if w.inCurrent {
		share += q.turned
	}
	return share
}

// worth is how much a word counts, whatever its rarity. It is 1 for a word that the subject has once, and each further use adds less.
func (q *question) worth(w *word) float64 {
	const subjectUses, faded = 2, 0.7
	uses := w.uses
	if !w.inCurrent {
		uses *= 1 - faded*q.turned
	}
	return q.plainWorth(w) * math.Pow((uses+subjectUses*q.inSubject(w))/(1+subjectUses), 0.6)
}

// keepBest keeps the words that are worth most by some measure, and none that is worth nothing.
func (q *question) keepBest(limit int, worth func(*word) float64) {
	worths := make(map[*word]float64, len(q.words))
	for _, w := range q.words {
		worths[w] = worth(w)
	}
	q.words = slices.DeleteFunc(q.words, func(w *word) bool { return worths[w] == 0 })
	slices.SortStableFunc(q.words, func(a, b *word) int { return cmp.Compare(worths[b], worths[a]) })
	q.words = q.words[:min(len(q.words), limit)]
}

// choose makes the concepts of the words that count, as if they were all equally rare.
func (q *question) choose() {
	q.keepBest(maxConcepts, q.worth)
	q.chosen = chosen{neighbours: make([]uint64, len(q.words)), phrases: map[[3]int]bool{}}
	places := make(map[*word]int, len(q.words))
	for i, w := range q.words {
		places[w], q.concepts = i, append(q.concepts, q.conceptOf(w))
	}
	var run []int
	for _, w := range q.sequence {
		place, counts := places[w]
		run = append(run, place)
		if !counts {
			run = run[:0]
		}
		if n := len(run); n >= 2 && run[n-2] != place {
			q.neighbours[place] |= 1 << run[n-2]
			q.neighbours[run[n-2]] |= 1 << place
		}
		if n := len(run); n >= 3 {
			q.phrases[[3]int(run[n-3:])] = true
		}
	}
	q.setRarity(slices.Repeat([]float64{1}, len(q.words)), slices.Repeat([]bool{true}, len(q.words)))
}

// conceptOf returns the ways to write a word.
func (q *question) conceptOf(w *word) fulltext.Concept {
	const maxJoined = 2
	concept := fulltext.Concept{{Stem: w.stem, Weight: 1}}
	add := func(term fulltext.Term) {
		if !slices.ContainsFunc(concept, func(t fulltext.Term) bool { return t.Stem == term.Stem }) {
			concept = append(concept, term)
		}
	}
	for _, joined := range w.joined[:min(len(w.joined), maxJoined)] {
		add(fulltext.Term{Stem: fulltext.Stem(joined), Weight: 1})
	}
	if q.form != formName && q.inSubject(w) > 0 {
		for _, other := range variants()[w.stem] {
			add(other)
		}
	}
	return concept
}

// setRarity shares the question out among its words. One that no file holds gets nothing, so noise does not water the rest down.
func (q *question) setRarity(rarity []float64, held []bool) {
	q.rarity, q.shares = rarity, make([]float64, len(rarity))
	total := 0.0
	for i, w := range q.words {
		if held[i] {
			q.shares[i] = rarity[i] * q.worth(w)
			total += q.shares[i]
		}
	}
	q.scale = total / lengthOf(q.shares)
	for i := range q.shares {
		q.shares[i] /= cmp.Or(total, 1)
	}
}

// lengthOf is the length of a vector of weights, and at least 1, so that a few weak words never make strong evidence.
func lengthOf(weights []float64) float64 {
	sum := 1.0
	for _, weight := range weights {
		sum += weight * weight
	}
	return math.Sqrt(sum)
}

// coverage is the share of the question that a set of concepts makes up.
func (q *question) coverage(concepts uint64) (share float64) {
	for ; concepts != 0; concepts &= concepts - 1 {
		share += q.shares[bits.TrailingZeros64(concepts)]
	}
	return share
}
