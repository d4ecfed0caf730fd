package index

import (
	"context"
	"time"

	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/query"
)

// Relevance says how well the file at its Path answers a text.
type Relevance = query.Relevance

// Words returns a text's words as the content index holds them: split at humps and
// underscores, in lower case and stemmed. It leaves out words such as "the".
func Words(text string) []string { return query.Words(text) }

// Relevant returns the files that best answer a text, about limit of them, and how complete the index
// was. It reads no file, and waits for the index no longer than the timeout. Only the first 24 words count.
func (s *Snapshot) Relevant(ctx context.Context, text string, timeout time.Duration, limit int) ([]Relevance, Progress) {
	w := s.workspace
	if timeout > 0 {
		waiting, cancel := context.WithTimeout(ctx, timeout)
		// The progress says whether the wait was long enough.
		_ = w.indexer.Wait(waiting)
		cancel()
	}
	progress := w.indexer.Progress(indexer.Symbols)
	return w.searcher.Relevant(ctx, text, limit), progress
}
