package indexer

import (
	"bytes"
	"context"
	"errors"
	"iter"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/outline"
)

// Files past these sizes are nearly always data or generated. The exact modes of search still read them.
const (
	MaxWordBytes      = 2 << 20
	MaxSymbolBytes    = 1 << 20
	maxGeneratedBytes = 64 << 10
)

// hasWords reports whether the file is one whose words are indexed. A nil file is not.
func (f *File) hasWords() bool { return f != nil && f.Filter.HasText() && f.Stamp.Size <= MaxWordBytes }

func hasSymbols(f *File) bool {
	return f.hasWords() && f.Stamp.Size <= MaxSymbolBytes && outline.Outlines(f.Path)
}

// analyzeFunc makes a file's document. It returns nil only if the context has ended.
type analyzeFunc func(context.Context, *fulltext.Analyzer, fulltext.File, []byte) *fulltext.Document

// textStore is the store of a stage that keeps its documents in Bleve.
type textStore struct {
	*fulltext.Index
	analyze   analyzeFunc
	analyzers [maxWorkers]fulltext.Analyzer
}

func textStage(name string, cost float64, batchBytes int64, wants func(*File) bool, version func() string, analyze analyzeFunc) *stage {
	return &stage{
		name: name, cost: cost, batchBytes: batchBytes, wants: wants,
		share: func(dir, other string) { fulltext.Share(dir, other, version()) },
		open: func(dir string) (store, error) {
			index, err := fulltext.Open(dir, version())
			if err != nil {
				return nil, err
			}
			return &textStore{Index: index, analyze: analyze}, nil
		},
	}
}

func analyzeWords(_ context.Context, a *fulltext.Analyzer, file fulltext.File, text []byte) *fulltext.Document {
	return a.Words(file, text)
}

// symbolsVersion differs between builds with and without grammars, which find other symbols.
func (x *Indexer) symbolsVersion() string { return x.options.Disk.Version() + outline.Version() }

func (x *Indexer) analyzeSymbols(ctx context.Context, a *fulltext.Analyzer, file fulltext.File, text []byte) *fulltext.Document {
	if isLargeAndGenerated(file.Path, text) {
		return fulltext.Omitted(file)
	}
	symbols, err := x.parser.Outline(ctx, file.Path, text)
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		x.options.Log.Warn("outlining a file", zap.String("path", file.Path), zap.Error(err))
		return fulltext.Omitted(file)
	}
	return a.Symbols(file, symbols)
}

func isLargeAndGenerated(path string, text []byte) bool {
	return len(text) > maxGeneratedBytes && (outline.Generated(path, text) || isMacroTable(text))
}

// isMacroTable recognises a header that is little but macros, such as a chip's
// registers. It comes from a generator too, though it seldom says so.
func isMacroTable(text []byte) bool {
	const minMacros = 500
	macros := bytes.Count(text, []byte("\n#define"))
	return macros >= minMacros && 2*macros > bytes.Count(text, []byte("\n"))
}

func (s *textStore) Add(ctx context.Context, worker int, texts iter.Seq2[fulltext.File, []byte]) error {
	var documents []*fulltext.Document
	for file, text := range texts {
		if d := s.analyze(ctx, &s.analyzers[worker], file, text); d != nil {
			documents = append(documents, d)
		}
	}
	return s.Commit(ctx, documents, nil)
}

func (s *textStore) Remove(ctx context.Context, paths []string) error {
	return s.Commit(ctx, nil, paths)
}

func (s *textStore) Settle(ctx context.Context) error {
	clear(s.analyzers[:])
	return s.Index.Settle(ctx)
}

// Read runs use on the store of [Words] or [Symbols], and reports whether it
// could. If the store turns out to be damaged, it is rebuilt.
func (x *Indexer) Read(s Stage, use func(*fulltext.Reader) error) bool {
	return x.read(x.stages[s], (*fulltext.Index).Read, use)
}

// ReadQuickly is Read for a keystroke, or for one of a search's many look-ups. It checks the store's files less often.
func (x *Indexer) ReadQuickly(s Stage, use func(*fulltext.Reader) error) bool {
	return x.read(x.stages[s], (*fulltext.Index).ReadQuickly, use)
}

func (x *Indexer) read(s *stage, how func(*fulltext.Index, func(*fulltext.Reader) error) error, use func(*fulltext.Reader) error) bool {
	text, ok := s.store().(*textStore)
	if !ok {
		return false
	}
	err := how(text.Index, use)
	if errors.Is(err, fulltext.ErrDamaged) && s.store() == text {
		s.damage.Store(&err)
		x.retry()
	}
	return err == nil
}

// StoredOutline returns the symbols of one state of a file, if that is the state that is indexed.
func (x *Indexer) StoredOutline(file fulltext.File) (symbols []outline.Symbol, found bool) {
	x.ReadQuickly(Symbols, func(r *fulltext.Reader) (err error) {
		symbols, found, err = r.Outline(file)
		return err
	})
	return symbols, found
}
