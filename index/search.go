package index

import (
	"context"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/query"
)

// The results of searching what files hold.
type (
	// SearchResult is one page of a search.
	SearchResult = query.Result
	// SearchGroup is a matching file.
	SearchGroup = query.Group
	// Progress says how far the content indexes are behind the files.
	Progress = query.Progress
	// Lead is a file that the content index suggests for a completion query.
	Lead = query.Lead
	// Definition is a symbol, and the Path of its file.
	Definition = query.Definition
)

// Search is a question about what files hold.
type Search struct {
	// Mode is "q", "find", "def", "sym", "refs" or "ast".
	Mode, Text                   string
	Literal, Word, CaseSensitive bool
	// Include, if set, keeps only the paths that it accepts.
	Include        func(path string) bool
	IncludeIgnored bool
	// Wait lets a ranked mode wait for the content index.
	Wait  bool
	Limit int
}

// CompileInclude compiles comma-separated globs, as in VS Code's files-to-include.
func CompileInclude(globs string) (func(path string) bool, error) {
	return query.CompileInclude(globs)
}

// Search returns the first page of a search.
func (s *Snapshot) Search(ctx context.Context, asked Search) (SearchResult, error) {
	w := s.workspace
	request := query.Query{
		Mode: asked.Mode, Text: asked.Text, Literal: asked.Literal, Word: asked.Word, CaseSensitive: asked.CaseSensitive,
		Include: asked.Include, Wait: asked.Wait && w.options.CacheDir != "", Limit: asked.Limit,
		Named: func(text string, limit int) []string { return s.convincingFiles(ctx, text, limit) },
	}
	if asked.IncludeIgnored {
		inside, err := s.ignoredFolders(ctx, asked.Wait)
		if err != nil {
			return SearchResult{}, err
		}
		request.Ignored = func(yield func(string) bool) {
			more := true
			w.filesOf(s.table, paths.Ignored)(func(path string) bool {
				more = yield(path)
				return more
			})
			if more {
				w.filesOf(inside, 0)(yield)
			}
		}
	}
	return w.engine.Search(ctx, request)
}

func (s *Snapshot) convincingFiles(ctx context.Context, text string, limit int) []string {
	// A cancelled match finds nothing, and the search that asked ends for the same reason.
	matches, _ := s.table.Match(ctx, paths.Query{Text: text, Limit: limit, Keep: func(path string, flags paths.Flags) bool {
		return flags == 0 && !s.workspace.disk.Restricted(path)
	}})
	var found []string
	for _, m := range matches {
		if m.Class > Weak {
			found = append(found, m.Path)
		}
	}
	return found
}

// Leads returns files that define a query as a symbol, and then files that hold its words. It never waits.
func (s *Snapshot) Leads(ctx context.Context, query string, limit int) ([]Lead, error) {
	return s.workspace.engine.Leads(ctx, query, limit)
}

// Definitions returns the symbols with exactly that name, or else with a name like it, best first.
func (s *Snapshot) Definitions(ctx context.Context, name string, exact, wait bool, limit int) ([]Definition, Progress, error) {
	return s.workspace.engine.Definitions(ctx, name, exact, wait && s.workspace.options.CacheDir != "", limit)
}
