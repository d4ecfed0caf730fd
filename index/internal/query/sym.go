package query

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/outline"
)

// unindexedBudget is how much code that is not indexed yet a fuzzy search parses.
const unindexedBudget = 512 << 10

func bestSymbolFirst(a, b scoredSymbol) int { return cmp.Compare(b.score, a.score) }

func (e *Engine) sym(ctx context.Context, q Query) (*listing, error) {
	if err := e.prepareRanked(ctx, q.Wait); err != nil {
		return nil, err
	}
	progress, v, text := e.progress(symbolStage), e.view(q), strings.TrimSpace(q.Text)
	matches, complete, err := e.symbolsLike(ctx, v, text, max(60, 2*q.Limit), progress != Progress{} || q.Ignored != nil)
	if err != nil {
		return nil, err
	}
	l := e.listOf(matches)
	l.relate = e.relater(v)
	l.about = Result{Progress: progress, Partial: !complete, Hint: "No symbol has a name like that: try fewer letters, or mode q."}
	if e.cache.symbols.index.Load() == nil {
		l.about.Skipped = []string{"symbols"}
	}
	_, own := splitName(text)
	for _, m := range matches {
		for i := range m.hits {
			if s := m.symbolAt(m.hits[i].Line); s.Name != own {
				m.hits[i].tag(Tag{Kind: tagFuzzy, Score: rounded(s.score)})
			}
		}
	}
	return l, nil
}

func (m *match) symbolAt(line int) scoredSymbol {
	return m.symbols[slices.IndexFunc(m.symbols, func(s scoredSymbol) bool { return s.Line == line })]
}

// symbolsLike returns about count files with the symbols most like text, and whether those are all.
func (e *Engine) symbolsLike(ctx context.Context, v *view, text string, count int, behind bool) ([]*match, bool, error) {
	container, own := splitName(text)
	name := newNameQuery(own)
	pattern, err := grep.Compile(scattered(name.letters), grep.Options{})
	if err != nil {
		return nil, false, err
	}
	pick := picker(newNameQuery(text), newNameQuery(container), name)
	s := &sweep{
		workers: e.workers,
		admits:  func(en *entry) bool { return v.includes(en.path) && outline.Outlines(en.path) },
		examine: func(ctx context.Context, en *entry) outcome { return e.definedIn(ctx, v, en, pattern, pick) },
	}
	files := &fileSet{view: v, most: count}
	complete := e.read(e.cache.symbols, func(r *fulltext.Reader) error { return files.addLike(ctx, r, container, name) }) && !files.cut
	s.rest = files.entries
	matches, err := s.wave(ctx, new(tally), func(tally) bool { return false })
	if err != nil || !behind {
		return matches, complete, err
	}
	s.rest = slices.DeleteFunc(v.unindexed(e.cache.symbols), files.has)
	// The files that hold the very text are the likeliest, and the budget may not reach far.
	if whole, err := compileText(own, grep.Options{}); err == nil {
		s.rest = v.likeliestFirst(s.rest, whole)
	}
	more, err := s.wave(ctx, new(tally), func(t tally) bool { return t.parsed > unindexedBudget })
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

// picker chooses the symbols that are like a name, and in a container like the one given.
func picker(whole, container, name nameQuery) func([]outline.Symbol) []scoredSymbol {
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
				picked = append(picked, scoredSymbol{s, score * (0.7 + 0.3*standing(s))})
				best = max(best, score)
			}
		}
		// Beside a real match, letters that merely occur in order are noise.
		return slices.DeleteFunc(picked, func(s scoredSymbol) bool { return s.score < best/4 })
	}
}

// unindexed returns the files that a store does not hold as they are, best first.
func (v *view) unindexed(s *store) []*entry {
	index := s.index.Load()
	return slices.DeleteFunc(slices.Clone(v.byRank()), func(en *entry) bool {
		return en.known && (!hasWords(en) || index != nil && index.Holds(en.file()))
	})
}

func (v *view) likeliestFirst(entries []*entry, pattern *grep.Pattern) []*entry {
	var likely, others []*entry
	for _, en := range entries {
		if !en.known || en.filter.MayMatch(pattern) {
			likely = append(likely, en)
		} else {
			others = append(others, en)
		}
	}
	return append(likely, others...)
}
