package query

import (
	"bytes"
	"context"
	"errors"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
)

func (e *Searcher) ast(_ context.Context, q Query) (*listing, error) {
	v := e.view(q)
	var patterns []*grep.Pattern
	for _, word := range outline.ShapeLiterals(q.Query) {
		pattern, err := compileText(word, grep.Options{CaseSensitive: true})
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, pattern)
	}
	examine := func(ctx context.Context, file *indexer.File) outcome {
		return v.withCode(ctx, file, patterns, func(text []byte) outcome {
			shapes, err := e.parser.MatchShape(ctx, file.Path, text, q.Query)
			if errors.Is(err, outline.ErrBadPattern) {
				return outcome{} // it may well be code in the next file's language
			}
			return outcome{match: matchOfMarks(file, text, marksOfShapes(text, shapes)), parsed: len(text), failure: err}
		})
	}
	admits := func(file *indexer.File) bool { return v.mayMatch(file, patterns...) && outline.HasGrammar(file.Path) }
	s := &sweep{workers: e.workers, rest: v.ByRank(), admits: admits, examine: examine}
	l := &listing{searcher: e, extend: s.extend, about: capabilities.SearchResult{
		Freshness: e.index.Progress(indexer.Filters).Freshness(),
		Hint:      "No code has that shape. Write a whole expression or statement, with $X for one node and $$$ for any number.",
	}}
	if lacks := outline.Lacks(); lacks != "" {
		l.about.Note, l.about.Features = lacks, []string{"ast"}
	}
	return l, nil
}

func marksOfShapes(text []byte, shapes []outline.Match) []mark {
	marks := make([]mark, len(shapes))
	line, lineStart := 1, 0
	for i, shape := range shapes {
		if shape.Line != line {
			line, lineStart = shape.Line, bytes.LastIndexByte(text[:shape.Start], '\n')+1
		}
		marks[i] = mark{line, lineSpan{shape.Start - lineStart, shape.End - lineStart}, tagsOf(tagText, false)}
	}
	return marks
}
