package indexer

import (
	"context"
	"iter"
	"sync/atomic"

	"github.com/mentionls/mentionls/index/internal/fulltext"
)

// Stage names one pass of indexing. Each stage waits for those before it.
type Stage int

// The stages. To add one, add its name here and its row to newStages.
const (
	// Filters builds the trigram filters, and with them the table that the other stages follow.
	Filters Stage = iota
	Words
	Symbols
	// Vectors does nothing unless a model is installed.
	Vectors
	stageCount
)

func (x *Indexer) newStages() []*stage {
	return []*stage{
		Filters: {name: "filters", cost: 1},
		Words:   textStage("words", 8, 4<<20, (*File).hasWords, x.options.Disk.Version, analyzeWords),
		Symbols: textStage("symbols", 24, 2<<20, hasSymbols, x.symbolsVersion, x.analyzeSymbols),
		Vectors: {name: "vectors", cost: 3, batchBytes: 4 << 20, wants: hasVectors, open: x.openVectors, share: x.shareVectors},
	}
}

// stage describes one pass of indexing, and holds its store.
type stage struct {
	// name is also the name of the store's folder.
	name string
	// cost is how long the stage takes beside the others. It weighs the stage's part in the progress.
	cost float64
	// batchBytes is how much text one worker indexes between two commits.
	batchBytes int64
	// wants chooses the files that the store holds. The file may be nil.
	wants func(*File) bool
	// open opens or makes the store in dir. If that is damaged or of another
	// version, the error is [fulltext.ErrDamaged]. A stage that has nothing to do returns no store.
	open func(dir string) (store, error)
	// share starts the store in dir, which is not there yet, from another work tree's if it can.
	share func(dir, other string)

	current  atomic.Pointer[store] // nil while the store is not open
	idle     atomic.Bool           // set once open has said that the stage has nothing to do
	damage   atomic.Pointer[error] // set by a reader that met damage, for the writer to act on
	rebuilds int                   // guarded by cache.mu
}

// store returns nil while the stage's store is not open.
func (s *stage) store() store {
	if current := s.current.Load(); current != nil {
		return *current
	}
	return nil
}

// store is what a stage keeps on disk. It holds at most one state of each file.
type store interface {
	Holds(fulltext.File) bool
	Paths() []string
	// Add indexes texts in place of their files' earlier ones. A text is valid only
	// until the next is read. Calls that run at once have different workers and files.
	Add(ctx context.Context, worker int, texts iter.Seq2[fulltext.File, []byte]) error
	Remove(ctx context.Context, paths []string) error
	// Settle finishes the store's work in the background, and frees what only Add needs.
	Settle(ctx context.Context) error
	Close() error
}

// IsOpen reports whether a stage's store can be read.
func (x *Indexer) IsOpen(s Stage) bool { return x.stages[s].store() != nil }
