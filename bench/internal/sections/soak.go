package sections

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

const (
	soakClients = 16
	churnGap    = 20 * time.Millisecond
	churnFiles  = 500
)

// typist is one client of the soak.
type typist struct {
	server   *product.Server
	took     times
	failures []error
}

// soak counts a failed request as an error, and also a whole name that does not find its file.
func soak(t *trial) error {
	t.Say("For %g minutes, %d clients of one daemon each type a key about every %s, while a file changes every %s.", t.Soak.Minutes(), soakClients, report.Time(keyGap), report.Time(churnGap))
	tree, err := t.linux()
	if err != nil {
		return err
	}
	dir, err := t.scratchIn(tree)
	if err != nil {
		return err
	}
	in := t.install("linux").WithDaemon()
	_, daemon, err := t.warm(in, tree)
	if err != nil {
		return err
	}
	typists := make([]typist, soakClients)
	for i := range typists {
		if typists[i].server, err = t.connect(in, tree.Root); err != nil {
			return err
		}
		if _, _, err := typists[i].server.Status(false); err != nil {
			return err
		}
	}
	keys := t.keys(tree)
	samples, err := watchMemory(t.ctx, daemon, func() error {
		ctx, stop := context.WithTimeout(t.ctx, t.Soak)
		defer stop()
		var all errgroup.Group
		for i := range typists {
			all.Go(func() error { typists[i].run(ctx, keys, uint64(i)); return nil })
		}
		all.Go(func() error { return churn(ctx, dir, tree) })
		return errors.Join(all.Wait(), t.ctx.Err())
	})
	if err == nil {
		t.reportSoak(typists, samples)
	}
	return err
}

func (t *trial) reportSoak(typists []typist, samples []product.Memory) {
	var took times
	var failures []error
	for _, each := range typists {
		took, failures = append(took, each.took...), append(failures, each.failures...)
	}
	for _, err := range failures[:min(len(failures), 10)] {
		fmt.Fprintln(t.Log, err)
	}
	fifth := func(n int) product.Memory {
		part := samples[(n-1)*len(samples)/5 : n*len(samples)/5]
		slices.SortFunc(part, func(a, b product.Memory) int { return int(a.Anonymous - b.Anonymous) })
		return part[len(part)/2]
	}
	t.Say("A keystroke takes %s, and %d of %d fail. Memory is %s in the second fifth of the run, and %s in the last.",
		took, len(failures), len(took), report.MB(fifth(2).Resident), report.MB(fifth(5).Resident))
}

func (ty *typist) run(ctx context.Context, keys []key, number uint64) {
	r := rand.New(rand.NewPCG(seed, number))
	for i := r.IntN(len(keys)); product.Pause(ctx, keyGap/2+time.Duration(r.Int64N(int64(keyGap)))) == nil; i++ {
		k := keys[i%len(keys)]
		paths, took, err := ty.server.Complete(product.Params{"query": k.text})
		if err == nil && k.whole != nil && k.text == filepath.Base(k.whole.Target) && !k.isAnswered(paths) {
			err = fmt.Errorf("%q did not find its file", k.text)
		}
		ty.took = append(ty.took, took)
		if err != nil {
			ty.failures = append(ty.failures, err)
		}
	}
}

// churn keeps changing files in dir, giving them the text of the tree's files.
func churn(ctx context.Context, dir string, tree trees.Tree) error {
	r := rand.New(rand.NewPCG(seed, 0))
	someFile := func() string { return filepath.Join(dir, fmt.Sprintf("churned_%d.c", r.IntN(churnFiles))) }
	for product.Pause(ctx, churnGap) == nil {
		var err error
		switch r.IntN(4) {
		case 0:
			err = os.Remove(someFile())
		case 1:
			err = os.Rename(someFile(), someFile())
		default:
			err = copyHead(someFile(), filepath.Join(tree.Root, tree.Paths[r.IntN(len(tree.Paths))]))
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// copyHead leaves out the bulk of a huge file, which nobody saves by hand.
func copyHead(to, from string) error {
	const most = 32 << 10
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, text[:min(len(text), most)], 0o644)
}
