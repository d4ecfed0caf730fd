package index

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/query"
)

// The results of searching what files hold.
type (
	// SearchPage is one page of a search: its Result, and a function Next that is nil on the last page.
	SearchPage = query.Page
	// Progress says how far the content indexes are behind the files.
	Progress = indexer.Progress
	// Lead is a file that the content index suggests for a completion query.
	Lead = query.Lead
	// Definition is a symbol, and the Path of its file.
	Definition = query.Definition
)

// Search returns the first page of a search. Of the parameters that all methods
// share, it reads only Wait, which lets a ranked mode wait for the content index.
func (s *Snapshot) Search(ctx context.Context, params capabilities.SearchParams) (SearchPage, error) {
	w, wait := s.workspace, params.Wait != nil && *params.Wait
	q := query.Query{SearchParams: params, Names: &fileNames{snapshot: s, ignored: params.IncludeIgnored, wait: wait}, Incomplete: s.state.Building}
	q.Withheld, q.Literally = s.Withheld, s.Literal
	if params.IncludeIgnored && params.Mode != capabilities.ModeFiles {
		inside, err := s.ignoredFolders(ctx, wait)
		if err != nil {
			return SearchPage{}, err
		}
		q.Ignored = func(yield func(string) bool) {
			for _, files := range [...]indexer.Paths{w.filesOf(s.table, paths.Ignored), w.filesOf(inside, 0)} {
				for path := range files {
					if !yield(path) {
						return
					}
				}
			}
		}
	}
	return w.searcher.Search(ctx, q)
}

// IncludedGlobs returns those globs of a search's include that do not exclude.
func IncludedGlobs(include string) []string { return query.IncludedGlobs(include) }

// fileNames matches paths for one search.
type fileNames struct {
	snapshot      *Snapshot
	ignored, wait bool
	// ranking is kept between the calls of All, so that a search's pages agree.
	ranking *Ranking
}

func (n *fileNames) Convincing(ctx context.Context, text string, limit int) (found []string) {
	s := n.snapshot
	// A cancelled match finds nothing, and the search that asked ends for the same reason.
	matches, _ := s.table.Match(ctx, paths.Query{Text: text, Limit: limit, Keep: func(path string, flags paths.Flags) bool {
		return flags == 0 && !s.workspace.disk.Restricted(path)
	}})
	for _, m := range matches {
		if m.Class > Weak {
			found = append(found, m.Path)
		}
	}
	return found
}

func (n *fileNames) Holding(ctx context.Context, text string, limit int) []string {
	return n.snapshot.NamesHolding(ctx, text, limit)
}

// NamesHolding returns the files whose names best hold a text as it stands. A cancelled match finds none.
func (s *Snapshot) NamesHolding(ctx context.Context, text string, limit int) (found []string) {
	ranking, err := s.Match(ctx, Query{Text: text, Only: Literal, Keep: func(e Entry) bool { return !e.Folder && !e.Ignored }})
	if err != nil {
		return nil
	}
	matches, _ := ranking.Top(ctx, limit)
	for _, m := range matches {
		found = append(found, m.Path)
	}
	return found
}

func (n *fileNames) Named(name string) []string { return n.snapshot.FilesNamed(name) }

func (n *fileNames) All(ctx context.Context, text string, keep func(string) bool, limit int) ([]string, error) {
	if n.ranking == nil {
		ranking, err := n.snapshot.Match(ctx, Query{Text: text, IncludeIgnored: n.ignored, Wait: n.wait, Keep: func(e Entry) bool {
			return !e.Folder && (n.ignored || !e.Ignored) && keep(e.Path) && !e.Restricted()
		}})
		if err != nil {
			return nil, err
		}
		n.ranking = ranking
	}
	matches, err := n.ranking.Top(ctx, limit)
	found := make([]string, len(matches))
	for i, m := range matches {
		found[i] = m.Path
	}
	return found, err
}

// Leads returns files that define a query as a symbol, and then files that hold its words. It never waits.
func (s *Snapshot) Leads(ctx context.Context, query string, limit int) ([]Lead, error) {
	return s.workspace.searcher.Leads(ctx, query, limit)
}

// Definitions returns the symbols with exactly that name, or else with a name like it, best first.
func (s *Snapshot) Definitions(ctx context.Context, name string, exact, wait bool, limit int) ([]Definition, Progress, error) {
	return s.workspace.searcher.Definitions(ctx, name, exact, wait, limit)
}
