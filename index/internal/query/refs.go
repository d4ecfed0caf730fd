package query

import (
	"context"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
)

func (e *Searcher) refs(ctx context.Context, q Query) (*listing, error) {
	v := e.view(q)
	_, name := splitName(strings.TrimSpace(q.Query))
	pattern, err := compileText(name, grep.Options{CaseSensitive: true, Word: isIdentifier(name)})
	if err != nil {
		return nil, err
	}
	examine := func(ctx context.Context, file *indexer.File) outcome {
		return v.withCode(ctx, file, []*grep.Pattern{pattern}, func(text []byte) outcome {
			uses, err := e.parser.Uses(ctx, file.Path, text, name)
			marks := make([]mark, len(uses))
			for i, use := range uses {
				marks[i] = mark{use.Line, lineSpan{use.Column, use.Column + use.Length}, tagsOf(use.Kind, use.Heuristic)}
			}
			return outcome{match: matchOfMarks(file, text, marks), parsed: len(text), failure: err}
		})
	}
	s := &sweep{workers: e.workers, rest: e.candidates(ctx, v, pattern, v.ByRank()), examine: examine, admits: func(file *indexer.File) bool { return v.mayMatch(file, pattern) }}
	return &listing{
		searcher: e, relate: func(ctx context.Context, _ *match) []capabilities.Related { return e.related(ctx, v, name, false) },
		extend: s.extend,
		about: capabilities.SearchResult{
			Freshness: e.index.Progress(indexer.Filters).Freshness(),
			Hint:      "No code uses exactly that name: try mode find, which also searches comments and strings.",
		},
	}, nil
}

func matchOfMarks(file *indexer.File, text []byte, marks []mark) *match {
	if len(marks) == 0 {
		return nil
	}
	m := &match{file: file}
	m.hits, m.count = hitsOf(text, marks)
	m.score = scoreOfCount(file, m.count)
	return m
}
