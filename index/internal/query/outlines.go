package query

import (
	"context"
	"errors"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/outline"
)

const (
	// maxCodeBytes is the largest file that is read whole to be parsed.
	maxCodeBytes = 16 << 20
	// maxContextBytes is how much code a page may parse just to give its hits a context.
	maxContextBytes = 64 << 10
)

// Outline returns the symbols of a file's text, and parses only one that the index does not hold.
func (e *Searcher) Outline(ctx context.Context, path string, text []byte) ([]outline.Symbol, error) {
	symbols, _, err := e.outline(ctx, path, text)
	if errors.Is(err, outline.ErrTooMany) {
		return symbols, nil // the first ones can still be mentioned
	}
	return symbols, err
}

// KnownOutline returns the symbols of a file's text if the index holds them.
func (e *Searcher) KnownOutline(path string, text []byte) ([]outline.Symbol, bool) {
	return e.index.StoredOutline(fulltext.File{Path: path, Sum: grep.Checksum(text)})
}

// outline returns the symbols of a text, and how many bytes it had to parse for them.
func (e *Searcher) outline(ctx context.Context, path string, text []byte) ([]outline.Symbol, int, error) {
	if stored, ok := e.KnownOutline(path, text); ok {
		return stored, 0, nil
	}
	parsed, err := e.parser.Outline(ctx, path, text)
	return parsed, len(text), err
}

// affordable returns how many of the first matches fit in the budget for context.
func affordable(matches []*match) int {
	left := int64(maxContextBytes)
	for i, m := range matches {
		if !outline.Outlines(m.file.Path) {
			continue
		}
		left -= m.size
		if left < 0 {
			return i
		}
	}
	return len(matches)
}

// cheapOutline returns a match's symbols if they are stored, or if it may parse for them.
func (e *Searcher) cheapOutline(ctx context.Context, m *match, parse bool) []outline.Symbol {
	path := m.file.Path
	if !outline.Outlines(path) {
		return nil
	}
	if m.state.Path != "" {
		if stored, ok := e.index.StoredOutline(m.state); ok {
			return stored
		}
	}
	if !parse {
		return nil
	}
	// A hit does without its context sooner than fail, or get that of a later text.
	text, stamp, err := e.disk.ReadText(path, maxContextBytes, nil)
	if err != nil || stamp.Size != m.size {
		return nil
	}
	symbols, _ := e.Outline(ctx, path, text)
	return symbols
}
