package index

import (
	"context"
	"errors"

	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/internal/disk"
)

// maxOutlinedBytes limits the files whose symbols are looked for.
const maxOutlinedBytes = 16 << 20

// Symbol is a definition or a heading.
type Symbol = outline.Symbol

// Outline returns the definitions or headings of a file as it is now, flat and in source order.
func (s *Snapshot) Outline(ctx context.Context, path string) ([]Symbol, error) {
	file, target, err := s.workspace.disk.OpenFollowing(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !outline.Outlines(target) {
		return nil, nil
	}
	text, err := file.ReadText(maxOutlinedBytes, nil)
	if errors.Is(err, disk.ErrBinary) || errors.Is(err, disk.ErrTooLarge) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.workspace.searcher.Outline(ctx, target, text)
}

// SelectSymbols returns the symbols of an outline that a name stands for, best
// first: a symbol's own name, a qualified one, or a heading's text or anchor.
func SelectSymbols(symbols []Symbol, name string) []Symbol { return outline.Select(symbols, name) }
