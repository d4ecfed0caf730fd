// Package query answers questions about what a workspace's files hold. It
// keeps the grep filters and the content index current behind the path table,
// and runs each mode of search over them.
package query

import (
	"context"
	"iter"

	"github.com/mentionls/mentionls/index/internal/outline"
)

// Files lists workspace paths from one immutable snapshot. It can be ranged
// over many times, from several goroutines. Its paths are those of regular
// files that are neither restricted nor behind a symlink.
type Files = iter.Seq[string]

// Query is one search.
type Query struct {
	// Mode is "q", "find", "def", "sym", "refs" or "ast".
	Mode string
	Text string

	Literal, Word, CaseSensitive bool
	// Include, if set, keeps only the paths that it accepts.
	Include func(path string) bool
	// Ignored, if set, lists ignored files to search as well. No index holds them.
	Ignored Files
	// Named ranks files by how their paths match a text, as completion does, and
	// returns only the convincing matches.
	Named func(text string, limit int) []string
	// Wait lets the ranked modes wait until the content index is fresh.
	Wait bool
	// Limit is the number of files on the first page.
	Limit int
}

// Span is a stretch of a hit's text in bytes, with the end excluded.
type Span struct{ Start, End int }

// Tag says why a line matched.
type Tag struct {
	Kind  string
	Score float64
}

// Hit is a matching line. Its text is valid UTF-8, with no line end.
type Hit struct {
	Line    int
	Text    string
	Spans   []Span
	Tags    []Tag
	Context string
}

// Group is a matching file.
type Group struct {
	Path   string
	Score  float64
	Capped bool
	Hits   []Hit
}

// Related is a definition ("def") or a caller ("call") of a top hit.
type Related struct {
	Kind, Name, Path string
	Line             int
}

// Result is one page of a search.
type Result struct {
	Groups []Group
	// Total counts matching lines, and Files matching files, over all pages.
	Total, Files int
	// Partial says that the counts are floors.
	Partial    bool
	Note, Hint string
	Related    []Related
	// Candidates are the next best path:line beyond the page.
	Candidates []string
	// Skipped names the stages that did not run.
	Skipped []string
	// Progress is the state of the indexes that the answer rests on.
	Progress Progress
	// Next is nil exactly when there is no more. It returns the following page,
	// and the same one if it is called again.
	Next func(ctx context.Context, limit int) (Result, error)
}

// Progress says how far the indexes are behind the files. The zero value is fresh.
type Progress struct {
	// Building is set until the first pass over all files has ended.
	Building bool
	// Unavailable is set when there is no content index, so waiting will not help.
	Unavailable bool
	// Done runs from 0 to 1 while building.
	Done float64
	// Behind counts the files that wait to be indexed.
	Behind int
}

// Lead is a file that the content index suggests for a completion query.
type Lead struct {
	Path string
	// Defines says that the file defines the query as a symbol; otherwise it holds all its words.
	Defines bool
}

// Definition is a symbol, and the file that it is in.
type Definition struct {
	Path string
	outline.Symbol
}

// Status is the state of the indexes.
type Status struct {
	// Progress covers all stages. Filters and Words are the first two; symbols come last.
	Progress, Filters, Words Progress
	// IndexBytes is the size on disk of all that is stored.
	IndexBytes int64
	Problems   []string
}

// The kinds of tag, beside those of [outline.Use].
const (
	tagText      = "text"
	tagDef       = "def"
	tagFuzzy     = "fuzzy"
	tagHeuristic = "heuristic"
	tagBM25      = "bm25"
	tagPath      = "path"
)
