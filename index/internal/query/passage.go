package query

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/outline"
)

const (
	// passageLines is how far apart a question's words may be and still be about one thing.
	passageLines = 4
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
	// passage and symbol are the most of the question that one such covers.
	passage, symbol float64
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
	s.scorePassages(&r)
	s.scoreSymbols(&r, symbols)
	return r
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
		at, found := slices.BinarySearchFunc(r.lines, symbol.Line, func(l spottedLine, number int) int { return l.number - number })
		if !found {
			continue
		}
		own := s.concepts(symbol.Name)
		if own == 0 {
			continue
		}
		score := s.question.coverage(own|s.concepts(symbol.Container)) * symbolWeight(*symbol)
		r.symbol = max(r.symbol, score)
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
