package query

import (
	"context"
	"slices"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/internal/ranking"
)

// This file turns mode q's ranking into matches, each with its best lines.

// bestLines is how many lines of words a file shows.
const bestLines = 5

// list ranks the files, and makes the matches of those that are read for it. The others are read when a page shows them.
func (in *asking) list(ctx context.Context) (*listing, error) {
	var mu sync.Mutex
	read := map[string]*match{} // guarded by mu; nil for a file that no longer matches
	in.sheet.Rank()
	err := in.readBest(ctx, func(file *ranking.File, s *spotter) reading {
		m, r := in.examine(ctx, file.Path, s)
		if in.unindexed[file.Path] {
			file.Add(ranking.Subject, r.overall, "")
		}
		if m != nil && in.form == formName && len(m.symbols) > 0 {
			file.Add(ranking.IsDefined, m.symbols[0].score*m.file.Role.Weight(), "")
		}
		mu.Lock()
		defer mu.Unlock()
		read[file.Path] = m
		return r
	})
	if err != nil {
		return nil, err
	}
	var matches []*match
	for _, file := range in.sheet.Files {
		m, isRead := read[file.Path]
		if !isRead {
			m = &match{file: in.view.Get(file.Path)}
			if exact := in.exactMatches[file.Path]; exact != nil {
				m.count, m.hits = exact.count, exact.hits
			}
		}
		if m != nil && file.Score > 0 {
			m.score, matches = file.Score, append(matches, m)
		}
	}
	slices.SortFunc(matches, bestFirst)
	if err := in.rerank(ctx, matches); err != nil {
		return nil, err
	}

	l := in.listOf(matches)
	l.about.Partial = in.cut || len(read) < len(in.sheet.Files)
	l.relate = in.relater(in.view)
	spotters := sync.Pool{New: func() any { return newSpotter(in.question) }}
	l.complete = func(ctx context.Context, m *match) *match {
		if m.size > 0 {
			return m // it has been read
		}
		s := spotters.Get().(*spotter)
		defer spotters.Put(s)
		read, _ := in.examine(ctx, m.file.Path, s)
		if read != nil {
			read.score = m.score
		}
		return read
	}
	return l, nil
}

// examine reads a file, and returns what it says and its best lines. The match is nil if the file no longer matches.
func (in *asking) examine(ctx context.Context, path string, s *spotter) (m *match, r reading) {
	file := in.view.Get(path)
	o := in.view.withText(file, indexer.MaxWordBytes, func(text []byte) outcome {
		symbols := in.outlineOf(ctx, path, text, true)
		r = s.read(path, text, symbols)
		return outcome{match: in.matchOf(file, s, r, text, symbols)}
	})
	if o.failure != nil && !indexer.IsAbsent(o.failure) && in.exactMatches[path] != nil {
		m = new(*in.exactMatches[path]) // too large to read whole
		m.hits = slices.Clone(m.hits)
		markSpans(m.hits, in.exact)
		return m, r
	}
	return o.match, r
}

func (in *asking) matchOf(file *indexer.File, s *spotter, r reading, text []byte, symbols []outline.Symbol) *match {
	m, exact := &match{file: file, outlined: true, symbols: in.defined(symbols)}, in.exactMatches[file.Path]
	var marks []mark
	for _, symbol := range m.symbols {
		marks = append(marks, markOf(symbol.Symbol))
	}
	if exact != nil {
		marks = append(marks, in.exactMarks(exact.hits, text)...)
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
	marks = append(marks, meaningMarks(in.near[file.Path], text)...)
	inPath := in.sheet.Get(file.Path).Strength(ranking.IsPath) > 0 || s.concepts(file.Path) != 0
	if marks == nil && !inPath {
		return nil
	}
	if marks == nil {
		marks = []mark{{line: 1}}
	}
	m.hits, m.count = hitsOf(text, marks)
	if exact != nil {
		m.count = max(m.count, exact.count)
	}
	if inPath {
		m.hits[0].tag(capabilities.Tag{Kind: tagPath})
	}
	setContext(m.hits, symbols)
	return m
}

// defined returns the symbols that the query names, best first.
func (in *asking) defined(symbols []outline.Symbol) (found []scoredSymbol) {
	const maxNames = 3
	for _, name := range in.names[:min(len(in.names), maxNames)] {
		_, own := splitName(name.text)
		for _, s := range outline.Select(symbols, name.text) {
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
			marks = append(marks, mark{h.Line, lineSpan{found[0], found[1]}, tagsOf(tagText, false)})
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
		s.each(text[line.start:line.end], func(start, end int, _ uint64) {
			marks = append(marks, mark{line.number, lineSpan{start, end}, tags})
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
