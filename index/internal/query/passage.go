package query

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/outline"
)

const (
	// passageLines is how far apart a question's words may be and still be about one thing.
	passageLines = 4
	// openingLines is how far into a file it tends to say what it is for.
	openingLines = 40
	// A symbol is described by commentLines above it and bodyLines from its name on.
	commentLines, bodyLines = 8, 40
	// pairGap is how many bytes may lie between two words that are neighbours: room for an "of the".
	pairGap = 8
)

// spotter finds a question's words in texts. It is for one goroutine.
type spotter struct {
	question *question
	byStem   map[string]uint32
	byWord   map[string]uint32
	// starts rules out most words by their first two bytes, which stemming leaves alone.
	starts [32][32]bool
}

func newSpotter(q *question) *spotter {
	s := &spotter{question: q, byStem: map[string]uint32{}, byWord: map[string]uint32{}}
	for i, concept := range q.concepts {
		for _, term := range concept {
			s.byStem[term.Stem] |= 1 << i
			if len(term.Stem) > 1 {
				s.starts[term.Stem[0]%32][term.Stem[1]%32] = true
			}
		}
	}
	return s
}

// each visits the words of text that stand for some concepts.
func (s *spotter) each(text []byte, visit func(start, end int, concepts uint32)) {
	fulltext.Split(text, func(start, end int) {
		if a, b := text[start], text[start+1]; a|b < 0x80 && !s.starts[a%32][b%32] {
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

func (s *spotter) concepts(text string) (all uint32) {
	s.each([]byte(text), func(_, _ int, concepts uint32) { all |= concepts })
	return all
}

// spottedLine is a line that has some of the question's words.
type spottedLine struct {
	number, start, end int
	concepts           uint32
	score              float64
	symbol             *outline.Symbol // defined on this line, with some of the words in its name
}

// reading is what a close look at one file found. Each measure is from 0 to 1.
type reading struct {
	lines []spottedLine
	// overall is like BM25, for a file that the index does not hold.
	overall float64
	// opening is how much of the question the file's first lines cover, and passage the most that any few lines do.
	opening, passage float64
	// body is the most that one symbol covers, with both its name and its comment and code.
	body float64
	// pairs is how far the words that are neighbours in the question are so in the text.
	pairs float64
}

func (s *spotter) read(text []byte, symbols []outline.Symbol) reading {
	var r reading
	counts := make([]float64, len(s.question.concepts))
	current := spottedLine{number: 1, end: -1}
	var previous, paired uint32 // paired has the second concept of each pair
	previousEnd := 0
	s.each(text, func(start, end int, concepts uint32) {
		if start-previousEnd <= pairGap {
			paired |= previous<<1&concepts | concepts<<1&previous
		}
		previous, previousEnd = concepts, end
		if start > current.end {
			current.number += bytes.Count(text[current.start:start], []byte{'\n'})
			current.start, current.end = bytes.LastIndexByte(text[:start], '\n')+1, len(text)
			if length := bytes.IndexByte(text[start:], '\n'); length >= 0 {
				current.end = start + length
			}
			r.lines = append(r.lines, current)
		}
		r.lines[len(r.lines)-1].concepts |= concepts
		for i := range counts {
			counts[i] += float64(concepts >> i & 1)
		}
	})
	for i, count := range counts {
		r.overall += s.question.rarity[i] * count / (count + 1 + float64(len(text))/10_000)
	}
	r.pairs = (s.question.coverage(paired) + s.question.coverage(paired>>1)) / 2
	r.opening = s.question.coverage(r.conceptsOf(1, openingLines))
	s.scorePassages(&r)
	s.scoreSymbols(&r, symbols)
	return r
}

// from returns the place of the first spotted line that is not before a number, and whether it is that line.
func (r *reading) from(number int) (int, bool) {
	return slices.BinarySearchFunc(r.lines, number, func(l spottedLine, number int) int { return l.number - number })
}

// conceptsOf returns the concepts of the lines from first to last.
func (r *reading) conceptsOf(first, last int) (concepts uint32) {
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
		var concepts uint32
		for _, later := range r.lines[i:] {
			if later.number >= line.number+passageLines {
				break
			}
			concepts |= later.concepts
		}
		passage := s.question.coverage(concepts)
		line.score = s.question.coverage(line.concepts) + passage/4
		r.passage = max(r.passage, passage)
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
		r.body = max(r.body, s.question.coverage(around)*math.Sqrt(s.question.coverage(own))*symbolWeight(*symbol))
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
