package query

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/outline"
)

// What each kind of evidence is worth beside BM25 over words, which is worth 1.
// bench/recall measures the effect of a change.
const (
	worthSymbols = 0.4
	worthDefines = 3.0
	worthNamed   = 1.0
	worthExact   = 1.0
	// These are known only once a file is read.
	worthPairs   = 0.3
	worthPassage = 0.15
	worthSymbol  = 0.1
)

const (
	// closelyRead is how many of the best files are read before they are ranked for good.
	closelyRead = 20
	// bestLines is how many lines of words a file shows.
	bestLines = 5
)

// rank orders the files by their evidence, and the best of them by what they say.
func (in *inquiry) rank(ctx context.Context) (*listing, error) {
	var matches []*match
	for _, e := range in.files {
		m := &match{entry: e.entry, score: in.score(e, reading{}, e.defines)}
		if e.exact != nil {
			m.count, m.hits = e.exact.count, e.exact.hits
		}
		matches = append(matches, m)
	}
	slices.SortFunc(matches, bestFirst)
	spotters := sync.Pool{New: func() any { return newSpotter(in.question) }}
	examine := func(ctx context.Context, m *match) *match {
		s := spotters.Get().(*spotter)
		defer spotters.Put(s)
		return in.examine(ctx, in.files[m.entry.path], s)
	}
	top := matches[:min(len(matches), closelyRead)]
	unread := matches[len(top):]
	err := inParallel(ctx, in.workers, len(top), func(_, i int) error {
		top[i] = examine(ctx, top[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	top = slices.DeleteFunc(top, func(m *match) bool { return m == nil })
	slices.SortFunc(top, bestFirst)
	for _, m := range unread {
		if len(top) > 0 {
			m.score = min(m.score, top[len(top)-1].score)
		}
	}

	l := in.listOf(slices.Concat(top, unread))
	l.about.Partial = in.cut || len(unread) > 0
	l.relate = in.relater(in.view)
	l.complete = func(ctx context.Context, m *match) *match {
		if m.size > 0 {
			return m // it has been read
		}
		read := examine(ctx, m)
		if read == nil {
			return &match{entry: m.entry, score: m.score}
		}
		read.score = m.score
		return read
	}
	return l, nil
}

func (in *inquiry) score(e *evidence, r reading, defines float64) float64 {
	words := e.words
	if e.unindexed && r.lines != nil {
		words = r.overall
	}
	score := words + worthSymbols*e.symbols + worthPassage*r.passage + worthPairs*r.pairs + worthSymbol*r.symbol
	// In a question, a name or a phrase is one clue among others.
	clue := 1.0
	if in.form != formName {
		clue = 0.25
	}
	score += clue * (worthDefines*defines + worthNamed*e.named)
	if e.exact != nil {
		// A longer phrase is less likely to be there by chance.
		certainty := max(clue, min(1, float64(len(in.concepts)-1)/3))
		score += worthExact * certainty * (0.8 + 0.2*math.Log1p(float64(min(e.exact.count, mostHits)))/math.Log1p(mostHits))
	}
	return score * in.weight(e.entry.role)
}

// examine reads a file, and returns its final score and best lines, or nil if it no longer matches.
func (in *inquiry) examine(ctx context.Context, e *evidence, s *spotter) *match {
	o := in.view.withText(e.entry, mostWordBytes, func(text []byte) outcome {
		symbols, stored := in.storedOutline(fulltext.File{Path: e.entry.path, Sum: grep.Checksum(text)})
		if !stored && len(text) <= contextBudget && outline.Outlines(e.entry.path) {
			symbols, _ = in.options.Parser.Outline(ctx, e.entry.path, text) // words do without
		}
		return outcome{match: in.judge(e, s, text, symbols)}
	})
	if o.failure != nil && !isAbsent(o.failure) && e.exact != nil {
		m := new(*e.exact) // too large to read whole
		m.hits, m.score = slices.Clone(m.hits), in.score(e, reading{}, 0)
		markSpans(m.hits, in.exact)
		return m
	}
	return o.match
}

func (in *inquiry) judge(e *evidence, s *spotter, text []byte, symbols []outline.Symbol) *match {
	r := s.read(text, symbols)
	m := &match{entry: e.entry, outlined: true, symbols: in.defined(symbols)}
	defines := 0.0
	var marks []mark
	for _, symbol := range m.symbols {
		defines = max(defines, symbol.score)
		marks = append(marks, markOf(symbol.Symbol))
	}
	if m.score = in.score(e, r, defines); e.entry.role != generated && outline.Generated(e.entry.path, text) {
		m.score *= in.weight(generated)
	}
	if e.exact != nil {
		marks = append(marks, in.exactMarks(e.exact.hits, text)...)
	}
	if in.form != formName || marks == nil {
		best := r.best(bestLines)
		marks = append(marks, wordMarks(s, text, best)...)
		if len(best) > 0 && m.symbols == nil {
			if symbol, ok := subjectOf(best[0], symbols); ok {
				m.symbols = []scoredSymbol{{Symbol: symbol}}
			}
		}
	}
	inPath := e.named > 0 || s.concepts(e.entry.path) != 0
	if marks == nil && !inPath {
		return nil
	}
	if marks == nil {
		marks = []mark{{line: 1}}
	}
	if m.hits, m.count = hitsOf(text, marks); e.exact != nil {
		m.count = max(m.count, e.exact.count)
	}
	if inPath {
		m.hits[0].tag(Tag{Kind: tagPath})
	}
	setContext(m.hits, symbols)
	return m
}

// defined returns the symbols that the query names, best first.
func (in *inquiry) defined(symbols []outline.Symbol) (found []scoredSymbol) {
	for _, name := range in.names {
		_, own := splitName(name)
		for _, s := range outline.Select(symbols, name) {
			score := standing(s)
			if s.Name != own {
				score *= 0.6
			}
			if s.Name == own || !in.query.CaseSensitive {
				found = append(found, scoredSymbol{s, score})
			}
		}
	}
	slices.SortStableFunc(found, bestSymbolFirst)
	return found
}

// exactMarks finds the query again in the lines that held it, as the text has them now.
func (in *inquiry) exactMarks(hits []Hit, text []byte) (marks []mark) {
	lines := lineCursor{text: text}
	for _, hit := range hits {
		for _, span := range in.exact.Spans(string(lines.seek(hit.Line))) {
			marks = append(marks, mark{hit.Line, Span{span[0], span[1]}, tagsOf(tagText, false)})
		}
	}
	return marks
}

func wordMarks(s *spotter, text []byte, lines []spottedLine) (marks []mark) {
	for _, line := range lines {
		tags := []Tag{{Kind: tagBM25, Score: rounded(line.score)}}
		if line.symbol != nil {
			tags = append(tags, tagsOf(tagDef, line.symbol.Heuristic)...)
		}
		s.each(text[line.start:line.end], func(start, end int, _ uint32) {
			marks = append(marks, mark{line.number, Span{start, end}, tags})
		})
	}
	return marks
}

// subjectOf returns the symbol that a line defines or is part of.
func subjectOf(line spottedLine, symbols []outline.Symbol) (outline.Symbol, bool) {
	if line.symbol != nil {
		return *line.symbol, true
	}
	return outline.Enclosing(symbols, line.number)
}
