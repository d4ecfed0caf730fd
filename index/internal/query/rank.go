package query

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/role"
	"github.com/mentionls/mentionls/internal/cores"
)

// What each kind of evidence is worth beside BM25 over words, which is worth 1.
// bench/recall measures the effect of a change.
const (
	weightSymbols   = 0.17
	weightDefines   = 3.0
	weightNamed     = 1.0
	weightExact     = 1.0
	weightSpelled   = 0.45
	weightDescribed = 0.26
	weightSubstance = 0.32
	weightMeaning   = 0.38
	// These are known only once a file is read.
	weightPairs   = 0.55
	weightPassage = 0.18
	weightOpening = 0.1
	weightBody    = 0.25
	// stubShare is what is left of the score of a file that only passes on what others define.
	stubShare = 0.8
)

const (
	// maxRead is how many of the best files are read before they are ranked for good.
	maxRead = 20
	// bestLines is how many lines of words a file shows.
	bestLines = 5
)

// rank orders the files by their evidence, and the best of them by what they say.
func (in *asking) rank(ctx context.Context) (*listing, error) {
	var matches []*match
	for _, e := range in.files {
		m := &match{file: e.file, score: in.score(e, reading{}, e.defines)}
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
		return in.examine(ctx, in.files[m.file.Path], s)
	}
	top := matches[:min(len(matches), maxRead)]
	unread := matches[len(top):]
	err := cores.Each(ctx, in.workers, len(top), func(_, i int) error {
		top[i] = examine(ctx, top[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	top = slices.DeleteFunc(top, func(m *match) bool { return m == nil })
	slices.SortFunc(top, bestFirst)
	if err := in.rerank(ctx, top); err != nil {
		return nil, err
	}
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
			return nil
		}
		read.score = m.score
		return read
	}
	return l, nil
}

func (in *asking) score(e *evidence, r reading, defines float64) float64 {
	words := e.words
	if e.unindexed && r.lines != nil {
		words = r.overall
	}
	score := words + weightSymbols*e.symbols + weightMeaning*e.meaning +
		weightSpelled*e.spelled + weightDescribed*e.described + weightSubstance*substance(e.file) +
		weightPassage*r.passage + weightPairs*r.pairs + weightOpening*r.opening + weightBody*r.body
	// In a question, a name or a phrase is one clue among others.
	clue := 1.0
	if in.form != formName {
		clue = 0.25
	}
	score += clue * (weightDefines*defines + weightNamed*e.named)
	if e.exact != nil {
		// A longer phrase is less likely to be there by chance.
		certainty := max(clue, min(1, float64(len(in.concepts)-1)/3))
		score += weightExact * certainty * (0.8 + 0.2*math.Log1p(float64(min(e.exact.count, maxHits)))/math.Log1p(maxHits))
	}
	return score * in.weight(e.file.Role)
}

// substance grows from 0 to 1 with a file's size. BM25 favours short files, but a short file is more often an interface or a constant than the answer.
func substance(f *indexer.File) float64 {
	const least, full = 256, 128 << 10
	return min(math.Log(float64(max(f.Stamp.Size, least))/least)/math.Log(full/least), 1)
}

// isStub reports whether a file of source defines nothing, as one that only imports and re-exports does.
func isStub(f *indexer.File, symbols []outline.Symbol) bool {
	return f.Role == role.Source && outline.Outlines(f.Path) && f.Stamp.Size <= maxContextBytes &&
		!slices.ContainsFunc(symbols, func(s outline.Symbol) bool { return !s.Declaration })
}

// examine reads a file, and returns its final score and best lines, or nil if it no longer matches.
func (in *asking) examine(ctx context.Context, e *evidence, s *spotter) *match {
	o := in.view.withText(e.file, indexer.MaxWordBytes, func(text []byte) outcome {
		symbols, stored := in.index.StoredOutline(fulltext.File{Path: e.file.Path, Sum: grep.Checksum(text)})
		if !stored && len(text) <= maxContextBytes && outline.Outlines(e.file.Path) {
			symbols, _ = in.parser.Outline(ctx, e.file.Path, text) // words do without
		}
		return outcome{match: in.judge(e, s, text, symbols)}
	})
	if o.failure != nil && !indexer.IsAbsent(o.failure) && e.exact != nil {
		m := new(*e.exact) // too large to read whole
		m.hits, m.score = slices.Clone(m.hits), in.score(e, reading{}, 0)
		markSpans(m.hits, in.exact)
		return m
	}
	return o.match
}

func (in *asking) judge(e *evidence, s *spotter, text []byte, symbols []outline.Symbol) *match {
	r := s.read(text, symbols)
	m := &match{file: e.file, outlined: true, symbols: in.defined(symbols)}
	defines := 0.0
	var marks []mark
	for _, symbol := range m.symbols {
		defines = max(defines, symbol.score)
		marks = append(marks, markOf(symbol.Symbol))
	}
	if m.score = in.score(e, r, defines); e.file.Role != role.Generated && outline.Generated(e.file.Path, text) {
		m.score *= in.weight(role.Generated)
	} else if isStub(e.file, symbols) {
		m.score *= stubShare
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
	marks = append(marks, meaningMarks(e, text)...)
	inPath := e.named > 0 || s.concepts(e.file.Path) != 0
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
		m.hits[0].tag(capabilities.Tag{Kind: tagPath})
	}
	setContext(m.hits, symbols)
	return m
}

// defined returns the symbols that the query names, best first.
func (in *asking) defined(symbols []outline.Symbol) (found []scoredSymbol) {
	for _, name := range in.names {
		_, own := splitName(name)
		for _, s := range outline.Select(symbols, name) {
			score := symbolWeight(s)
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
func (in *asking) exactMarks(hits []hit, text []byte) (marks []mark) {
	lines := lineCursor{text: text}
	for _, h := range hits {
		for _, found := range in.exact.Spans(string(lines.seek(h.Line))) {
			marks = append(marks, mark{h.Line, span{found[0], found[1]}, tagsOf(tagText, false)})
		}
	}
	return marks
}

func wordMarks(s *spotter, text []byte, lines []spottedLine) (marks []mark) {
	for _, line := range lines {
		tags := []capabilities.Tag{{Kind: tagBM25, Score: rounded(line.score)}}
		if line.symbol != nil {
			tags = append(tags, tagsOf(tagDef, line.symbol.Heuristic)...)
		}
		s.each(text[line.start:line.end], func(start, end int, _ uint32) {
			marks = append(marks, mark{line.number, span{start, end}, tags})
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
