package query

import (
	"context"
	"errors"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/outline"
)

const (
	// mostCodeBytes is the largest file that is read whole to be parsed.
	mostCodeBytes = 16 << 20
	// contextBudget is how much code a page may parse just to give its hits a context.
	contextBudget = 64 << 10
)

func (e *Engine) storedOutline(file fulltext.File) (symbols []outline.Symbol, found bool) {
	e.glance(e.cache.symbols, func(r *fulltext.Reader) (err error) {
		symbols, found, err = r.Outline(file)
		return err
	})
	return symbols, found
}

// Outline returns the symbols of a file's text, and parses only one that the index does not hold.
func (e *Engine) Outline(ctx context.Context, path string, text []byte) ([]outline.Symbol, error) {
	symbols, _, err := e.outline(ctx, path, text)
	if errors.Is(err, outline.ErrTooMany) {
		return symbols, nil // the first ones can still be mentioned
	}
	return symbols, err
}

// outline returns the symbols of a text, and how many bytes it had to parse for them.
func (e *Engine) outline(ctx context.Context, path string, text []byte) ([]outline.Symbol, int, error) {
	if stored, ok := e.storedOutline(fulltext.File{Path: path, Sum: grep.Checksum(text)}); ok {
		return stored, 0, nil
	}
	parsed, err := e.options.Parser.Outline(ctx, path, text)
	return parsed, len(text), err
}

// affordable returns how many of the first matches fit in the budget for context.
func affordable(matches []*match) int {
	left := int64(contextBudget)
	for i, m := range matches {
		if !outline.Outlines(m.entry.path) {
			continue
		}
		if left -= m.size; left < 0 {
			return i
		}
	}
	return len(matches)
}

// cheapOutline returns a match's symbols if they are stored, or if it may parse for them.
func (e *Engine) cheapOutline(ctx context.Context, m *match, parse bool) []outline.Symbol {
	path := m.entry.path
	if !outline.Outlines(path) {
		return nil
	}
	if m.state.Path != "" {
		if stored, ok := e.storedOutline(m.state); ok {
			return stored
		}
	}
	if !parse {
		return nil
	}
	// A hit does without its context sooner than fail, or get that of a later text.
	text, stamp, err := e.options.Disk.ReadText(path, contextBudget, nil)
	if err != nil || stamp.Size != m.size {
		return nil
	}
	symbols, _ := e.Outline(ctx, path, text)
	return symbols
}
