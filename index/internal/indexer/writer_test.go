package indexer

import (
	"slices"
	"testing"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/internal/disk"
)

func TestDamageFoundDuringAStepIsMendedBeforeAWaitEnds(t *testing.T) {
	// Nobody waits for this lazy indexer, so its own writer stays idle while the test takes the steps.
	x := Open(Options{Disk: disk.New(t.TempDir(), disk.Options{}), CacheDir: t.TempDir(), Lazy: true})
	defer x.Close()
	words, symbols := x.stages[Words], x.stages[Symbols]
	openSymbols := symbols.open
	symbols.open = func(dir string) (store, error) {
		words.damage.Store(&fulltext.ErrDamaged)
		x.retry()
		return openSymbols(dir)
	}
	x.Update(slices.Values([]string(nil)), nil, true)
	w := newWriter(x)
	for steps := 0; steps < 10 && x.indexed < x.updates; steps++ {
		w.step(t.Context())
	}
	if words.damage.Load() != nil || !x.Fresh(Symbols) {
		t.Errorf("every update counts as indexed, but the store is not mended: %+v", x.Status())
	}
}
