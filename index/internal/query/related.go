package query

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/role"
)

const (
	// maxRelated is how many definitions, and how many callers, are named.
	maxRelated = 5
	// maxUnverified is how many files are worth going over again for them without trusted filters.
	maxUnverified = 5000
)

// relater returns what finds the definitions and callers of a match's chief symbol.
func (e *Searcher) relater(v *view) func(context.Context, *match) []capabilities.Related {
	return func(ctx context.Context, m *match) []capabilities.Related {
		if len(m.symbols) == 0 || m.symbols[0].Kind == outline.KindHeading {
			return nil
		}
		return e.related(ctx, v, m.symbols[0].Name, true)
	}
}

// related is an extra, so it settles for what it can find quickly, and a failure only leaves it short.
func (e *Searcher) related(ctx context.Context, v *view, name string, withCallers bool) []capabilities.Related {
	if v.Unverified && v.Len() > maxUnverified {
		return nil
	}
	var related []capabilities.Related
	s, err := e.definitionsOf(ctx, v, name, true)
	if err != nil {
		return nil
	}
	if definers, ok := e.definers(ctx, v, name); ok && e.index.Fresh(indexer.Symbols) {
		s.rest = definers
	}
	defining, _ := s.wave(ctx, new(tally), func(t tally) bool { return t.files >= 4*maxRelated || t.parsed > 4*maxContextBytes })
	for _, m := range defining[:min(len(defining), maxRelated)] {
		related = append(related, capabilities.Related{Kind: tagDef, Name: name, Path: m.file.Path, Line: m.symbols[0].Line})
	}
	if withCallers {
		related = append(related, e.callers(ctx, v, name)...)
	}
	return related
}

// definers returns the files that the index knows to have a symbol of that name, ignoring case.
func (e *Searcher) definers(ctx context.Context, v *view, name string) (files []*indexer.File, ok bool) {
	const limit = 200
	ok = e.index.Read(indexer.Symbols, func(r *fulltext.Reader) error {
		found, err := r.Definers(ctx, strings.ToLower(name), limit, v.keeps)
		for _, d := range found {
			files = append(files, v.Get(d.Path))
		}
		return err
	})
	return indexer.SortByRank(files), ok
}

// callers goes by the look of a line, since to parse each file would cost more than the search did.
func (e *Searcher) callers(ctx context.Context, v *view, name string) (related []capabilities.Related) {
	pattern, err := grep.Compile(`\b`+regexp.QuoteMeta(name)+`\(`, grep.Options{CaseSensitive: true})
	if err != nil {
		return nil
	}
	s := e.grep(ctx, v, pattern, v.ByRank())
	s.admits = func(file *indexer.File) bool {
		return file.Role != role.Prose && v.mayMatch(file, pattern) && outline.Outlines(file.Path)
	}
	calling, _ := s.wave(ctx, new(tally), func(t tally) bool { return t.files > maxRelated })
	parse := affordable(calling)
	for i, m := range calling {
		symbols := e.cheapOutline(ctx, m, i < parse)
		at := slices.IndexFunc(m.hits, func(h hit) bool {
			return symbols != nil && isCode(h.Text, pattern) &&
				!slices.ContainsFunc(symbols, func(s outline.Symbol) bool { return s.Line == h.Line && s.Name == name })
		})
		if at >= 0 && len(related) < maxRelated {
			related = append(related, capabilities.Related{Kind: outline.UseCall, Name: name, Path: m.file.Path, Line: m.hits[at].Line})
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
