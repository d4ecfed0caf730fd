package index

import (
	"context"
	"errors"

	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/query"
	"github.com/mentionls/mentionls/internal/disk"
)

// maxOutlinedBytes limits the files whose symbols are looked for.
const maxOutlinedBytes = 16 << 20

type (
	// Symbol is a definition or a heading.
	Symbol = outline.Symbol
	// Use is an occurrence of a name in code, other than its definition.
	Use = outline.Use
	// Usage is a file that uses a name, or defines it.
	Usage = query.Usage
)

// UseImport is the kind of a use that only imports the name.
const UseImport = outline.UseImport

// IsCode reports whether a file of this name may define and use names.
func IsCode(path string) bool { return outline.IsCode(path) }

// Occurs reports whether a name stands in a text as a whole word.
func Occurs(text []byte, name string) bool { return outline.Occurs(text, name) }

// Outline returns the definitions or headings of a file as it is now, flat and in source order.
func (s *Snapshot) Outline(ctx context.Context, path string) ([]Symbol, error) {
	file, target, err := s.workspace.disk.OpenFollowing(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return s.OutlineOfFile(ctx, target, file)
}

// OutlineOfFile returns the symbols of an open file. The path tells its language.
func (s *Snapshot) OutlineOfFile(ctx context.Context, path string, file *disk.File) ([]Symbol, error) {
	if !outline.Outlines(path) {
		return nil, nil
	}
	text, err := file.ReadText(maxOutlinedBytes, nil)
	if errors.Is(err, disk.ErrBinary) || errors.Is(err, disk.ErrTooLarge) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.OutlineOf(ctx, path, text)
}

// OutlineOf returns the symbols of a decoded text. The path tells its language, and need not exist.
func (s *Snapshot) OutlineOf(ctx context.Context, path string, text []byte) ([]Symbol, error) {
	return s.workspace.searcher.Outline(ctx, path, text)
}

// KnownOutline is [Snapshot.OutlineOf] for a text whose symbols the index holds. It parses nothing.
func (s *Snapshot) KnownOutline(path string, text []byte) ([]Symbol, bool) {
	return s.workspace.searcher.KnownOutline(path, text)
}

// Uses calls visit, from several goroutines, for the files whose code holds a name. It stops after about limit uses.
// It returns the files that count, source before tests, and whether those are all. A few more may have been visited.
func (s *Snapshot) Uses(ctx context.Context, name string, limit int, visit func(Usage)) (paths []string, complete bool, err error) {
	paths, complete, err = s.workspace.searcher.Uses(ctx, name, limit, visit)
	return paths, complete && !s.state.Building, err
}

// SelectSymbols returns the symbols of an outline that a name stands for, best
// first: a symbol's own name, a qualified one, or a heading's text or anchor.
func SelectSymbols(symbols []Symbol, name string) []Symbol { return outline.Select(symbols, name) }
