package query

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/role"
)

const (
	// passageLines is how far apart a question's words may be and still be about one thing.
	passageLines = 4
	// A symbol is described by commentLines above it and bodyLines from its name on.
	commentLines, bodyLines = 8, 40
	// pairGap is how many bytes may lie between two words that are neighbours: room for an "of the".
	pairGap = 8
)

// spotter finds a question's words in texts. It is for one goroutine.
type spotter struct {
	question *question
	byStem   map[string]uint64
	byWord   map[string]uint64
	// starts rules out most words by their first three bytes, which stemming leaves alone but in a short stem. The third is a bit.
	starts [32][32]uint32
}

func newSpotter(q *question) *spotter {
	s := &spotter{question: q, byStem: map[string]uint64{}, byWord: map[string]uint64{}}
	for i, concept := range q.concepts {
		for _, term := range concept {
			s.byStem[term.Stem] |= 1 << i
			if stem := term.Stem; len(stem) > 3 {
				s.starts[stem[0]%32][stem[1]%32] |= 1 << (stem[2] % 32)
			} else if len(stem) > 1 {
				s.starts[stem[0]%32][stem[1]%32] = math.MaxUint32
			}
		}
	}
	return s
}

// each visits the words of text that stand for some concepts.
func (s *spotter) each(text []byte, visit func(start, end int, concepts uint64)) {
	fulltext.Split(text, func(start, end int) {
		if a, b, c := text[start], text[start+1], text[min(start+2, end-1)]; a|b|c < 0x80 && s.starts[a%32][b%32]>>(c%32)&1 == 0 {
			return
		}
		concepts, known := s.byWord[string(text[start:end])]
		if !known {
			word := string(text[start:end])
			concepts = s.byStem[fulltext.Stem(word)]
			s.byWord[word] = concepts
		}
		if concepts != 0 {
			visit(start, end, concepts)
		}
	})
}

func (s *spotter) concepts(text string) (all uint64) {
	s.each([]byte(text), func(_, _ int, concepts uint64) { all |= concepts })
	return all
}

// spottedLine is a line that has some of the question's words.
type spottedLine struct {
	number, start, end int
	concepts           uint64
	score              float64
	symbol             *outline.Symbol // defined on this line, with some of the words in its name
}

// reading is what a close look at one file found. Each measure is a share of the question.
type reading struct {
	lines []spottedLine
	// overall is like BM25, for a file that the index does not hold.
	overall float64
	// body is the most that one symbol covers, with both its name and its comment and code. The field below names that symbol.
	body   float64
	symbol string
	// pairs is covered by the words that have a neighbour of the question's in the text too, and phrases by those that have two.
	pairs, phrases float64
	// generated says that the text owns up to being generated, although its path does not.
	generated bool
}

func (s *spotter) read(path string, text []byte, symbols []outline.Symbol) reading {
	r := reading{generated: role.Of(path) != role.Generated && outline.Generated(path, text)}
	counts := make([]float64, len(s.question.concepts))
	current := spottedLine{number: 1, end: -1}
	var last [2]uint64 // the concepts of the two words before
	var paired, phrased uint64
	previousEnd := 0
	s.each(text, func(start, end int, concepts uint64) {
		if start-previousEnd > pairGap {
			last = [2]uint64{}
		}
		own := bits.TrailingZeros64(concepts)
		if neighbour := s.question.neighbours[own] & last[1]; neighbour != 0 {
			paired |= neighbour | 1<<own
			if s.question.phrases[[3]int{bits.TrailingZeros64(last[0]), bits.TrailingZeros64(neighbour), own}] {
				phrased |= last[0] | neighbour | 1<<own
			}
		}
		last, previousEnd = [2]uint64{last[1], concepts}, end
		if start > current.end {
			current.number += bytes.Count(text[current.start:start], []byte{'\n'})
			current.start, current.end = bytes.LastIndexByte(text[:start], '\n')+1, len(text)
			if length := bytes.IndexByte(text[start:], '\n'); length >= 0 {
				current.end = start + length
			}
			r.lines = append(r.lines, current)
		}
		r.lines[len(r.lines)-1].concepts |= concepts
		for ; concepts != 0; concepts &= concepts - 1 {
			counts[bits.TrailingZeros64(concepts)]++
		}
	})
	for i, count := range counts {
		r.overall += s.question.shares[i] * count / (count + 1 + float64(len(text))/10_000)
	}
	r.pairs, r.phrases = s.question.coverage(paired), s.question.coverage(phrased)
	s.scorePassages(&r)
	s.scoreSymbols(&r, symbols)
	return r
}

// from returns the place of the first spotted line that is not before a number, and whether it is that line.
func (r *reading) from(number int) (int, bool) {
	return slices.BinarySearchFunc(r.lines, number, func(l spottedLine, number int) int { return l.number - number })
}

// conceptsOf returns the concepts of the lines from first to last.
func (r *reading) conceptsOf(first, last int) (concepts uint64) {
	for at, _ := r.from(first); at < len(r.lines) && r.lines[at].number <= last; at++ {
		concepts |= r.lines[at].concepts
	}
	return concepts
}

func (s *spotter) scorePassages(r *reading) {
	// A minified line holds every word, and says nothing.
	const maxLineBytes = 400
	for i := range r.lines {
		line := &r.lines[i]
		if line.end-line.start > maxLineBytes {
			line.score = s.question.coverage(line.concepts) / 4
			continue
		}
		var concepts uint64
		for _, later := range r.lines[i:] {
			if later.number >= line.number+passageLines {
				break
			}
			concepts |= later.concepts
		}
		passage := s.question.coverage(concepts)
		line.score = s.question.coverage(line.concepts) + passage/4
	}
}

func (s *spotter) scoreSymbols(r *reading, symbols []outline.Symbol) {
	for i := range symbols {
		symbol := &symbols[i]
		at, found := r.from(symbol.Line)
		if !found {
			continue
		}
		own := s.concepts(symbol.Name)
		if own == 0 {
			continue
		}
		score := s.question.coverage(own|s.concepts(symbol.Container)) * symbolWeight(*symbol)
		around := r.conceptsOf(symbol.Line-commentLines, min(symbol.EndLine, symbol.Line+bodyLines))
		if body := s.question.coverage(around) * math.Sqrt(s.question.coverage(own)) * symbolWeight(*symbol); body > r.body {
			r.body, r.symbol = body, symbol.Name
		}
		if line := &r.lines[at]; line.symbol == nil {
			line.symbol, line.score = symbol, line.score+score/2
		}
	}
}

// best returns up to count lines that are not far behind the best one, best first.
func (r reading) best(count int) []spottedLine {
	lines := r.lines
	slices.SortStableFunc(lines, func(a, b spottedLine) int { return cmp.Compare(b.score, a.score) })
	for i := range lines {
		if i == count || lines[i].score < lines[0].score/2 {
			return lines[:i]
		}
	}
	return lines
}
