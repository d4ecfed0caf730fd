package sections

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

// scratch is the one folder that is ever written to in a tree.
const scratch = "bench-scratch"

func (t *trial) tree(name string, fill func(root string) error) (trees.Tree, error) {
	root, err := t.store.Make(sized(t, "", "smoke-")+name, fill)
	if err != nil {
		return trees.Tree{}, err
	}
	return openClean(root)
}

// openClean lists a tree, less whatever a killed run has left in it.
func openClean(root string) (trees.Tree, error) {
	if err := os.RemoveAll(filepath.Join(root, scratch)); err != nil {
		return trees.Tree{}, err
	}
	return trees.Open(root)
}

// scratchIn makes the scratch folder, until the end of the scope.
func (t *trial) scratchIn(tree trees.Tree) (string, error) {
	dir := filepath.Join(tree.Root, scratch)
	t.cleanup(func() error { return os.RemoveAll(dir) })
	return dir, os.Mkdir(dir, 0o755)
}

func (t *trial) linux() (trees.Tree, error) {
	if t.Smoke {
		return t.linuxFolder("linux", "kernel/")
	}
	return openClean(t.store.Source("linux"))
}

// linuxFolder is a tree that has only one of Linux's folders.
func (t *trial) linuxFolder(name, prefix string) (trees.Tree, error) {
	return t.tree(name, func(root string) error {
		part, err := openClean(t.store.Source("linux"))
		if err != nil {
			return err
		}
		part.Paths = slices.DeleteFunc(part.Paths, func(path string) bool { return !strings.HasPrefix(path, prefix) })
		return trees.Copy(root, part)
	})
}

func everyNth[T any](all []T, n int) (some []T) {
	for i := 0; i < len(all); i += n {
		some = append(some, all[i])
	}
	return some
}

// committed is a git repository with one commit, which holds every nth file of a source.
func (t *trial) committed(name, source string, nth int) (trees.Tree, error) {
	return t.tree(name, func(root string) error {
		from, err := trees.Open(t.store.Source(source))
		if err != nil {
			return err
		}
		from.Paths = slices.DeleteFunc(everyNth(from.Paths, nth), func(path string) bool { return strings.HasSuffix(path, ".gitignore") })
		return errors.Join(trees.Copy(root, from), clones.Import(t.ctx, root))
	})
}

// repository has about 5,000 files.
func (t *trial) repository() (trees.Tree, error) {
	return t.committed("repository", "golang", sized(t, 2, 100))
}

// million is ten projects of empty files, each with its own draw of the real trees' names.
func (t *trial) million() (trees.Tree, error) {
	return t.tree("million", func(root string) error {
		var names []string
		for _, source := range sources() {
			paths, err := t.store.Names(source.name)
			if err != nil {
				return err
			}
			for _, path := range paths {
				names = append(names, source.name+"/"+path)
			}
		}
		each := sized(t, 100_000, 1000)
		if len(names) < each {
			return fmt.Errorf("the sources have %d names, and %d are needed", len(names), each)
		}
		for i, project := range []string{"atlas", "billing", "console", "edge", "gateway", "identity", "ledger", "mobile", "pipeline", "storefront"} {
			if err := trees.Touch(filepath.Join(root, project), trees.Sample(names, each, uint64(i))); err != nil {
				return err
			}
		}
		return nil
	})
}

// wideFolder is the one folder of the wide tree.
const wideFolder = "uploads"

func (t *trial) wide() (trees.Tree, error) {
	return t.tree("wide", func(root string) error {
		paths := make([]string, sized(t, 100_000, 1000))
		for i := range paths {
			paths[i] = fmt.Sprintf([]string{"IMG_%d.jpg", "invoice-%d.pdf", "Report %d.csv"}[i%3], i)
		}
		return trees.Touch(filepath.Join(root, wideFolder), paths)
	})
}
