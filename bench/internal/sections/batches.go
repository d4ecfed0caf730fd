package sections

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

// batches is how often the processes are started anew, as two processes of one binary differ in speed.
// The true median lies between the lowest and the highest of five samples 15 times in 16.
const batches = 5

// installs returns our binary, and the one to compare with if there is one. Each has a home of its own.
func (t *trial) installs(home string) []product.Install {
	if t.Beside == "" {
		return []product.Install{t.install(home)}
	}
	beside := t.install("beside-" + home)
	beside.Binary = t.Beside
	return []product.Install{t.install(home), beside}
}

// series starts a series with a side for each binary. A comparison prints all that were started here.
func (t *trial) series(name string) *series {
	s := &series{name: name, sides: 1 + count(t.Beside != "")}
	t.compared = append(t.compared, s)
	return s
}

// inBatches serves a tree with each binary, measures them, and ends them, once for each batch.
func inBatches[S any](t *trial, home string, tree trees.Tree, serve func(product.Install, trees.Tree) (S, error), measure func(batch int, sides []S) error) error {
	installs := t.installs(home)
	err := t.shareIndex(installs, tree)
	for batch := 0; batch < sized(t, batches, 2) && err == nil; batch++ {
		err = t.scoped(func() (err error) {
			sides := make([]S, len(installs))
			for _, side := range turns(len(installs), batch) {
				if sides[side], err = serve(installs[side], tree); err != nil {
					return err
				}
			}
			return measure(batch, sides)
		})
	}
	return err
}

// shareIndex gives the other binary a copy of our indexes if it has none. That saves minutes, and two builds of an index may
// be split into different segments. A binary that stores another format builds its own.
func (t *trial) shareIndex(installs []product.Install, tree trees.Tree) error {
	if len(installs) == 1 {
		return nil
	}
	if _, err := os.Stat(installs[other].Home); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	cache := func(side int) string { return filepath.Join(installs[side].Home, "cache") }
	return firstError(
		func() error {
			return t.scoped(func() error { _, err := t.inProcess(installs[ours], tree); return err })
		},
		func() error { return os.MkdirAll(cache(other), 0o700) },
		func() error { return os.CopyFS(cache(other), os.DirFS(cache(ours))) })
}

// inProcess serves an indexed tree over `rpc` without a daemon, until the end of the scope.
func (t *trial) inProcess(in product.Install, tree trees.Tree) (*product.Server, error) {
	s, _, err := t.warm(in, tree)
	return s, err
}

// throughDaemon serves an indexed tree from a new daemon, until the end of the scope.
func (t *trial) throughDaemon(in product.Install, tree trees.Tree) (*product.Server, error) {
	s, _, err := t.warm(in.WithDaemon(), tree)
	return s, err
}

// inEditor serves an indexed tree over LSP, until the end of the scope.
func (t *trial) inEditor(in product.Install, tree trees.Tree) (*product.Editor, error) {
	editor, err := in.Edit(t.ctx, tree.Root)
	if err != nil {
		return nil, err
	}
	t.cleanup(editor.Close)
	if _, _, err := editor.Status(true); err != nil {
		return nil, err
	}
	return editor, editor.Process().AwaitQuiet(t.ctx)
}

// firstError runs steps until one fails.
func firstError(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
