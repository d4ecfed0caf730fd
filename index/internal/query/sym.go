package query

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
)

// maxUnindexedBytes is how much code that is not indexed yet a fuzzy search parses.
const maxUnindexedBytes = 512 << 10

func bestSymbolFirst(a, b scoredSymbol) int { return cmp.Compare(b.score, a.score) }

func (e *Searcher) sym(ctx context.Context, q Query) (*listing, error) {
	if err := e.prepare(ctx, q); err != nil {
		return nil, err
	}
	progress, v, text := e.index.Progress(indexer.Symbols), e.view(q), strings.TrimSpace(q.Query)
	matches, complete, err := e.symbolsLike(ctx, v, text, max(60, 2*q.limit()), progress != indexer.Progress{} || q.Ignored != nil)
	if err != nil {
		return nil, err
	}
	l := e.listOf(matches)
	l.relate = e.relater(v)
	l.about = capabilities.SearchResult{Freshness: progress.Freshness(), Partial: !complete, Hint: "No symbol has a name like that: try fewer letters, or mode q."}
	if !e.index.IsOpen(indexer.Symbols) {
		l.about.Features = []string{"symbols"}
	}
	_, own := splitName(text)
	for _, m := range matches {
		for i := range m.hits {
			if s := m.symbolAt(m.hits[i].Line); s.Name != own {
				m.hits[i].tag(capabilities.Tag{Kind: tagFuzzy, Score: rounded(s.score)})
			}
		}
	}
	return l, nil
}

func (m *match) symbolAt(line int) scoredSymbol {
	return m.symbols[slices.IndexFunc(m.symbols, func(s scoredSymbol) bool { return s.Line == line })]
}

// symbolsLike returns about count files with the symbols most like text, and whether those are all.
func (e *Searcher) symbolsLike(ctx context.Context, v *view, text string, count int, behind bool) ([]*match, bool, error) {
	container, own := splitName(text)
	name := newNameQuery(own)
	pattern, err := grep.Compile(scattered(name.letters), grep.Options{})
	if err != nil {
		return nil, false, err
	}
	pick := symbolPicker(newNameQuery(text), newNameQuery(container), name)
	s := &sweep{
		workers: e.workers,
		admits:  func(file *indexer.File) bool { return v.includes(file.Path) && outline.Outlines(file.Path) },
		examine: func(ctx context.Context, file *indexer.File) outcome { return e.definedIn(ctx, v, file, pattern, pick) },
	}
	files := &fileSet{view: v, limit: count}
	complete := e.index.Read(indexer.Symbols, func(r *fulltext.Reader) error { return files.addLike(ctx, r, container, name) }) && !files.cut
	s.rest = files.files
	matches, err := s.wave(ctx, new(tally), func(tally) bool { return false })
	if err != nil || !behind {
		return matches, complete, err
	}
	s.rest = slices.DeleteFunc(e.index.Unindexed(v.View, indexer.Symbols), files.has)
	// The files that hold the very text are the likeliest, and the budget may not reach far.
	if whole, err := compileText(own, grep.Options{}); err == nil {
		s.rest = putFirst(s.rest, func(file *indexer.File) bool { return !file.Known || file.Filter.MayMatch(whole) })
	}
	more, err := s.wave(ctx, new(tally), func(t tally) bool { return t.parsed > maxUnindexedBytes })
	matches = append(matches, more...)
	slices.SortFunc(matches, bestFirst)
	return matches, !files.cut && len(s.rest) == 0, err
}

// scattered is a pattern for the lines that may define a name with these letters.
func scattered(letters string) string {
	var parts []string
	for _, r := range letters {
		parts = append(parts, regexp.QuoteMeta(string(r)))
	}
	return strings.Join(parts, ".*")
}

// symbolPicker chooses the symbols that are like a name, and in a container like the one given.
func symbolPicker(whole, container, name nameQuery) func([]outline.Symbol) []scoredSymbol {
	return func(symbols []outline.Symbol) (picked []scoredSymbol) {
		best := 0.0
		for _, s := range symbols {
			score := name.score(s.Name)
			if score > 0 && container.text != "" {
				_, inner := splitName(container.text)
				score = max(score*newNameQuery(inner).score(s.Container), whole.score(s.Name))
			}
			if score > 0 {
				// The kind only decides between names that match alike.
				picked = append(picked, scoredSymbol{s, score * (0.7 + 0.3*symbolWeight(s))})
				best = max(best, score)
			}
		}
		// Beside a real match, letters that merely occur in order are noise.
		return slices.DeleteFunc(picked, func(s scoredSymbol) bool { return s.score < best/4 })
	}
}
