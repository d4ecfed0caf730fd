package query

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/outline"
)

func (e *Engine) def(ctx context.Context, q Query) (*listing, error) {
	v := e.view(q)
	s, err := e.definitionsOf(ctx, v, strings.TrimSpace(q.Text), true)
	if err != nil {
		return nil, err
	}
	return &listing{engine: e, sweep: s, relate: e.relater(v), about: Result{
		Progress: e.progress(filterStage),
		Hint:     "Nothing is defined under exactly that name: try mode sym for similar names, or find for the text.",
	}}, nil
}

// definitionsOf returns a sweep for the definitions of a name, which may be qualified.
func (e *Engine) definitionsOf(ctx context.Context, v *view, name string, caseSensitive bool) (*sweep, error) {
	_, own := splitName(name)
	pattern, err := compileText(own, grep.Options{CaseSensitive: caseSensitive})
	if err != nil {
		return nil, err
	}
	pick := func(symbols []outline.Symbol) (picked []scoredSymbol) {
		for _, s := range outline.Select(symbols, name) {
			if !caseSensitive || strings.HasSuffix(s.Name, own) {
				picked = append(picked, scoredSymbol{s, standing(s)})
			}
		}
		return picked
	}
	mayDefine := e.mayDefine(ctx, v, own)
	return &sweep{
		workers: e.workers, rest: v.byRank(), screen: v.screen(pattern),
		admits:  func(en *entry) bool { return v.mayMatch(en, pattern) && outline.Outlines(en.path) && mayDefine(en) },
		examine: func(ctx context.Context, en *entry) outcome { return e.definedIn(ctx, v, en, pattern, pick) },
	}, nil
}

// mayDefine returns a test that rules out the files that only use a name, if the index is in a state to tell.
func (e *Engine) mayDefine(ctx context.Context, v *view, name string) func(*entry) bool {
	var paths map[string]bool
	look := func(r *fulltext.Reader) (err error) {
		paths, err = r.MayDefine(ctx, strings.ToLower(name))
		return err
	}
	// Being fresh both before and after proves that what was read is no older than the view.
	if v.unverified || !e.fresh(symbolStage) || !e.read(e.cache.symbols, look) || !e.fresh(symbolStage) {
		return func(*entry) bool { return true }
	}
	return func(en *entry) bool { return paths[en.path] || !en.known || en.stamp.Size > mostSymbolBytes }
}

// standing is how much of a definition a symbol is, from 0 to 1.
func standing(s outline.Symbol) float64 {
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
func (e *Engine) definedIn(ctx context.Context, v *view, en *entry, pattern *grep.Pattern, pick func([]outline.Symbol) []scoredSymbol) outcome {
	var symbols []outline.Symbol
	var picked []scoredSymbol
	var stored bool
	if v.trusts(en) {
		symbols, stored = e.storedOutline(en.file())
	}
	mustMatch := []*grep.Pattern{pattern}
	if stored {
		if picked, mustMatch = pick(symbols), nil; len(picked) == 0 {
			return outcome{}
		}
	}
	return v.withCode(ctx, en, mustMatch, func(text []byte) (o outcome) {
		if !stored || grep.Checksum(text) != en.filter.Sum {
			symbols, o.parsed, o.failure = e.outline(ctx, en.path, text)
			picked = pick(symbols)
		}
		if len(picked) > 0 {
			o.match = matchOfSymbols(en, text, symbols, picked)
		}
		return o
	})
}

func matchOfSymbols(en *entry, text []byte, symbols []outline.Symbol, picked []scoredSymbol) *match {
	slices.SortStableFunc(picked, bestSymbolFirst)
	var marks []mark
	for _, s := range picked {
		marks = append(marks, markOf(s.Symbol))
	}
	m := &match{entry: en, outlined: true, symbols: picked, score: picked[0].score * placing(en)}
	m.hits, m.count = hitsOf(text, marks[:min(len(marks), mostHits)])
	if len(marks) > mostHits {
		_, m.count = hitsOf(text, marks)
	}
	setContext(m.hits, symbols)
	return m
}

func markOf(s outline.Symbol) mark {
	return mark{s.Line, Span{s.Column, s.Column + len(s.Name)}, tagsOf(tagDef, s.Heuristic)}
}

// placing is a file's part in a symbol's score. It decides between like names, and seldom more.
func placing(en *entry) float64 { return (0.7 + 0.3*en.role.weight()) * (0.8 + 0.2*shallowness(en)) }
