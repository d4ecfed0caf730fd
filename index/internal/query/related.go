package query

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/outline"
)

const (
	// mostRelated is how many definitions, and how many callers, are named.
	mostRelated = 5
	// mostUnverified is how many files are worth going over again for them without trusted filters.
	mostUnverified = 5000
)

// relater returns what finds the definitions and callers of a match's chief symbol.
func (e *Engine) relater(v *view) func(context.Context, *match) []Related {
	return func(ctx context.Context, m *match) []Related {
		if len(m.symbols) == 0 || m.symbols[0].Kind == outline.KindHeading {
			return nil
		}
		return e.related(ctx, v, m.symbols[0].Name, true)
	}
}

// related is an extra, so it settles for what it can find quickly, and a failure only leaves it short.
func (e *Engine) related(ctx context.Context, v *view, name string, withCallers bool) []Related {
	if v.unverified && len(v.byPath) > mostUnverified {
		return nil
	}
	var related []Related
	s, err := e.definitionsOf(ctx, v, name, true)
	if err != nil {
		return nil
	}
	if definers, ok := e.definers(ctx, v, name); ok && e.fresh(symbolStage) {
		s.rest = definers
	}
	defining, _ := s.wave(ctx, new(tally), func(t tally) bool { return t.files >= 4*mostRelated || t.parsed > 4*contextBudget })
	for _, m := range defining[:min(len(defining), mostRelated)] {
		related = append(related, Related{Kind: tagDef, Name: name, Path: m.entry.path, Line: m.symbols[0].Line})
	}
	if withCallers {
		related = append(related, e.callers(ctx, v, name)...)
	}
	return related
}

// definers returns the files that the index knows to have a symbol of that name, ignoring case.
func (e *Engine) definers(ctx context.Context, v *view, name string) (entries []*entry, ok bool) {
	const most = 200
	ok = e.read(e.cache.symbols, func(r *fulltext.Reader) error {
		found, err := r.Definers(ctx, strings.ToLower(name), most, v.keeps)
		for _, d := range found {
			entries = append(entries, v.get(d.Path))
		}
		return err
	})
	return sortByRank(entries), ok
}

// keeps reports whether a file that the content index names is one to search.
func (v *view) keeps(file fulltext.File) bool {
	return v.get(file.Path) != nil && v.includes(file.Path) && !v.disk.Restricted(file.Path)
}

// callers goes by the look of a line, since to parse each file would cost more than the search did.
func (e *Engine) callers(ctx context.Context, v *view, name string) (related []Related) {
	pattern, err := grep.Compile(`\b`+regexp.QuoteMeta(name)+`\(`, grep.Options{CaseSensitive: true})
	if err != nil {
		return nil
	}
	s := e.grep(v, pattern, v.byRank())
	s.admits = func(en *entry) bool { return en.role != prose && v.mayMatch(en, pattern) && outline.Outlines(en.path) }
	calling, _ := s.wave(ctx, new(tally), func(t tally) bool { return t.files > mostRelated })
	parse := affordable(calling)
	for i, m := range calling {
		symbols := e.cheapOutline(ctx, m, i < parse)
		at := slices.IndexFunc(m.hits, func(h Hit) bool {
			return symbols != nil && isCode(h.Text, pattern) &&
				!slices.ContainsFunc(symbols, func(s outline.Symbol) bool { return s.Line == h.Line && s.Name == name })
		})
		if at >= 0 && len(related) < mostRelated {
			related = append(related, Related{Kind: outline.UseCall, Name: name, Path: m.entry.path, Line: m.hits[at].Line})
		}
	}
	return related
}

// isCode reports whether a line's first match seems to be in no comment and no string.
func isCode(line string, pattern *grep.Pattern) bool {
	spans := pattern.Spans(line)
	if len(spans) == 0 {
		return false
	}
	before := strings.TrimSpace(line[:spans[0][0]])
	return !strings.HasPrefix(before, "*") && !strings.HasPrefix(before, "#") && !strings.Contains(before, "//") &&
		!strings.Contains(before, "/*") && strings.Count(before, `"`)%2 == 0 && strings.Count(before, "'")%2 == 0
}
