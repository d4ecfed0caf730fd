package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/role"
)

// Lead is a file that the content index suggests for a completion query.
type Lead struct {
	Path string
	// Defines says that the file defines the query as a symbol. Otherwise it holds all its words.
	Defines bool
}

// Definition is a symbol, and the file that it is in.
type Definition struct {
	Path string
	outline.Symbol
}

// Leads returns the files that define the query as a symbol, then those whose
// text holds all its words. It reads no file, and answers from what is indexed so far.
func (e *Searcher) Leads(ctx context.Context, query string, limit int) ([]Lead, error) {
	if limit <= 0 {
		return nil, nil
	}
	e.index.PrepareQuickly()
	leads := append(e.definingLeads(ctx, query, limit), e.holdingLeads(ctx, query, limit)...)
	paths := make([]string, len(leads))
	for i, lead := range leads {
		paths[i] = lead.Path
	}
	unused := e.index.Present(paths)
	leads = slices.DeleteFunc(leads, func(lead Lead) bool {
		keep := unused[lead.Path]
		unused[lead.Path] = false
		return !keep
	})
	return leads[:min(limit, len(leads))], ctx.Err()
}

func (e *Searcher) definingLeads(ctx context.Context, query string, limit int) (leads []Lead) {
	e.index.ReadQuickly(indexer.Symbols, func(r *fulltext.Reader) error {
		found, err := r.Definers(ctx, strings.ToLower(strings.TrimSpace(query)), 2*limit, func(fulltext.File) bool { return true })
		for _, d := range found {
			if d.Defines {
				leads = append(leads, Lead{Path: d.Path, Defines: true})
			}
		}
		return err
	})
	slices.SortFunc(leads, func(a, b Lead) int { return strings.Compare(a.Path, b.Path) })
	return sortedBy(leads, func(path string) uint8 { return role.Of(path).Rank(path) })
}

func (e *Searcher) holdingLeads(ctx context.Context, query string, limit int) (leads []Lead) {
	e.index.ReadQuickly(indexer.Words, func(r *fulltext.Reader) error {
		found, err := r.Holding(ctx, fulltext.Body, stemsOf(query), limit)
		for _, file := range found {
			leads = append(leads, Lead{Path: file.Path})
		}
		return err
	})
	return sortedBy(leads, func(path string) uint8 { return uint8(max(role.Of(path), role.Prose)) })
}

// sortedBy is a stable sort that works out each key once.
func sortedBy(leads []Lead, key func(path string) uint8) []Lead {
	keys := make(map[string]uint8, len(leads))
	for _, lead := range leads {
		keys[lead.Path] = key(lead.Path)
	}
	slices.SortStableFunc(leads, func(a, b Lead) int { return cmp.Compare(keys[a.Path], keys[b.Path]) })
	return leads
}

func stemsOf(text string) (stems []string) {
	fulltext.Split([]byte(text), func(start, end int) {
		if stem := fulltext.Stem(text[start:end]); !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	})
	return stems
}

// Definitions returns the symbols of a name, or unless exact those like it, best
// first. The name may be qualified, as Type.method. An exact look-up needs no
// index, and ignores case only if nothing matches with it.
func (e *Searcher) Definitions(ctx context.Context, name string, exact, wait bool, limit int) ([]Definition, indexer.Progress, error) {
	if name == "" || limit <= 0 {
		return nil, e.index.Progress(indexer.Symbols), nil
	}
	if exact {
		matches, err := e.definitionsNamed(ctx, name, limit)
		return definitionsIn(matches, limit), e.index.Progress(indexer.Filters), err
	}
	if err := e.index.Prepare(ctx, wait); err != nil {
		return nil, indexer.Progress{}, err
	}
	progress := e.index.Progress(indexer.Symbols)
	matches, _, err := e.symbolsLike(ctx, e.view(Query{}), name, limit, progress != indexer.Progress{})
	return definitionsIn(matches, limit), progress, err
}

func (e *Searcher) definitionsNamed(ctx context.Context, name string, limit int) (matches []*match, err error) {
	v := e.view(Query{})
	for _, caseSensitive := range [...]bool{true, false} {
		s, err := e.definitionsOf(ctx, v, name, caseSensitive)
		if err != nil {
			return nil, err
		}
		matches, err = s.wave(ctx, new(tally), func(t tally) bool { return t.files >= limit && (t.files > 200 || t.parsed > maxParsedBytes) })
		if err != nil || len(matches) > 0 {
			return matches, err
		}
	}
	return nil, nil
}

func definitionsIn(matches []*match, limit int) []Definition {
	type scored struct {
		Definition
		score float64
	}
	var all []scored
	for _, m := range matches {
		for _, s := range m.symbols {
			all = append(all, scored{Definition{m.file.Path, s.Symbol}, s.score * fileWeight(m.file)})
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	definitions := make([]Definition, min(limit, len(all)))
	for i := range definitions {
		definitions[i] = all[i].Definition
	}
	return definitions
}
