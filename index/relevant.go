package index

import (
	"context"
	"slices"
	"time"

	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/query"
	"github.com/mentionls/mentionls/index/internal/role"
	"github.com/mentionls/mentionls/internal/ranking"
)

// Prompt is a text that someone is writing, taken apart.
type Prompt = query.Prompt

// ReadPrompt takes a prompt apart. The cursor is at its end.
func ReadPrompt(text string) Prompt { return query.ReadPrompt(text) }

// Words returns a text's words as the content index holds them: split at humps and
// underscores, in lower case and stemmed. It leaves out words such as "the".
func Words(text string) []string { return query.Words(text) }

// IsTest reports whether a path is that of a test, or of what one needs.
func IsTest(path string) bool { return role.Of(path) == role.Test }

// Weight says how much a file is wanted for its role, from 1 for source down to generated code.
func Weight(path string) float64 { return role.Of(path).Weight() }

// Weighing says how [Snapshot.Weigh] goes about it.
type Weighing struct {
	// Timeout is the longest that it waits for the content index.
	Timeout time.Duration
	// Skip lists the files that are not to be ranked.
	Skip []string
	// Skim has it read no file.
	Skim bool
}

// Weigh adds what a prompt says of the files to the evidence on a sheet, and ranks them as a search does. It returns how complete the index was.
func (s *Snapshot) Weigh(ctx context.Context, prompt Prompt, sheet *ranking.Sheet, how Weighing) (Progress, error) {
	w := s.workspace
	if how.Timeout > 0 {
		waiting, cancel := context.WithTimeout(ctx, how.Timeout)
		// The progress says whether the wait was long enough.
		_ = w.indexer.Wait(waiting)
		cancel()
	}
	progress := w.indexer.Progress(indexer.Vectors)
	sheet.Possible = s.state.Files
	wanted := func(path string) bool { return !slices.Contains(how.Skip, path) && s.Has(path) }
	return progress, w.searcher.Weigh(ctx, prompt, sheet, &fileNames{snapshot: s}, wanted, how.Skim)
}
