package query

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
)

func (e *Searcher) def(ctx context.Context, q Query) (*listing, error) {
	v := e.view(q)
	s, err := e.definitionsOf(ctx, v, strings.TrimSpace(q.Query), true)
	if err != nil {
		return nil, err
	}
	return &listing{searcher: e, extend: s.extend, relate: e.relater(v), about: capabilities.SearchResult{
		Freshness: e.index.Progress(indexer.Filters).Freshness(),
		Hint:      "No file that was searched defines exactly that name: try mode sym for similar names, or find for the text.",
	}}, nil
}

// definitionsOf returns a sweep for the definitions of a name, which may be qualified.
func (e *Searcher) definitionsOf(ctx context.Context, v *view, name string, caseSensitive bool) (*sweep, error) {
	_, own := splitName(name)
	pattern, err := compileText(own, grep.Options{CaseSensitive: caseSensitive})
	if err != nil {
		return nil, err
	}
	pick := func(symbols []outline.Symbol) (picked []scoredSymbol) {
		for _, s := range outline.Select(symbols, name) {
			if !caseSensitive || strings.HasSuffix(s.Name, own) {
				picked = append(picked, scoredSymbol{s, symbolWeight(s)})
			}
		}
		return picked
	}
	mayDefine := e.mayDefine(ctx, v, own)
	return &sweep{
		workers: e.workers, rest: e.candidates(ctx, v, pattern, v.ByRank()),
		admits: func(file *indexer.File) bool {
			return v.mayMatch(file, pattern) && outline.Outlines(file.Path) && mayDefine(file)
		},
		examine: func(ctx context.Context, file *indexer.File) outcome { return e.definedIn(ctx, v, file, pattern, pick) },
	}, nil
}

// mayDefine returns a test that rules out the files that only use a name, if the index is in a state to tell.
func (e *Searcher) mayDefine(ctx context.Context, v *view, name string) func(*indexer.File) bool {
	var paths map[string]bool
	look := func(r *fulltext.Reader) (err error) {
		paths, err = r.MayDefine(ctx, strings.ToLower(name))
		return err
	}
	// Being fresh both before and after proves that what was read is no older than the view.
	if v.Unverified || !e.index.Fresh(indexer.Symbols) || !e.index.Read(indexer.Symbols, look) || !e.index.Fresh(indexer.Symbols) {
		return func(*indexer.File) bool { return true }
	}
	return func(file *indexer.File) bool {
		return paths[file.Path] || !file.Known || file.Stamp.Size > indexer.MaxSymbolBytes
	}
}

// symbolWeight is how much of a definition a symbol is, from 0 to 1.
func symbolWeight(s outline.Symbol) float64 {
	switch {
	case s.Declaration, s.Kind == outline.KindHeading:
		return 0.55
	case s.Kind == outline.KindVariable, s.Kind == outline.KindProperty:
		return 0.85
	case s.Kind == outline.KindMethod, s.Kind == outline.KindMacro, s.Kind == outline.KindConstant:
		return 0.95
	}
	return 1
}

// definedIn examines a file for the symbols that pick chooses, whose names all match pattern.
func (e *Searcher) definedIn(ctx context.Context, v *view, file *indexer.File, pattern *grep.Pattern, pick func([]outline.Symbol) []scoredSymbol) outcome {
	var symbols []outline.Symbol
	var picked []scoredSymbol
	var stored bool
	if v.trusts(file) {
		symbols, stored = e.index.StoredOutline(file.State())
	}
	mustMatch := []*grep.Pattern{pattern}
	if stored {
		picked, mustMatch = pick(symbols), nil
		if len(picked) == 0 {
			return outcome{}
		}
	}
	return v.withCode(ctx, file, mustMatch, func(text []byte) (o outcome) {
		if !stored || grep.Checksum(text) != file.Filter.Sum {
			symbols, o.parsed, o.failure = e.outline(ctx, file.Path, text)
			picked = pick(symbols)
		}
		if len(picked) > 0 {
			o.match = matchOfSymbols(file, text, symbols, picked)
		}
		return o
	})
}

func matchOfSymbols(file *indexer.File, text []byte, symbols []outline.Symbol, picked []scoredSymbol) *match {
	slices.SortStableFunc(picked, bestSymbolFirst)
	var marks []mark
	for _, s := range picked {
		marks = append(marks, markOf(s.Symbol))
	}
	m := &match{file: file, outlined: true, symbols: picked, score: picked[0].score * fileWeight(file)}
	m.hits, m.count = hitsOf(text, marks[:min(len(marks), maxHits)])
	if len(marks) > maxHits {
		_, m.count = hitsOf(text, marks)
	}
	setContext(m.hits, symbols)
	return m
}

func markOf(s outline.Symbol) mark {
	return mark{s.Line, lineSpan{s.Column, s.Column + len(s.Name)}, tagsOf(tagDef, s.Heuristic)}
}

// fileWeight is a file's part in a symbol's score. It decides between like names, and seldom more.
func fileWeight(file *indexer.File) float64 {
	return (0.7 + 0.3*file.Role.Weight()) * (0.8 + 0.2*shallowness(file))
}
