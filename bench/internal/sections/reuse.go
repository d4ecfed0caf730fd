package sections

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

// restart starts a process on the stored indexes. It then watches that process idle, and gives it new files.
func (t *trial) restart(tree trees.Tree) error {
	const idle = 5 * time.Second
	in := t.install("linux")
	s, err := t.inProcess(in, tree)
	if err != nil {
		return err
	}
	ends, errEnds := in.StageEnds(int(s.Process()))
	memory, errMemory := s.Process().Memory()
	busy, errBusy := s.Process().Busy(t.ctx, idle)
	dir, errDir := t.scratchIn(tree)
	if err := errors.Join(errEnds, errMemory, errBusy, errDir); err != nil {
		return err
	}
	appeared, err := repeat(20, func(i int) (time.Duration, error) {
		// Files that come in a burst share one update, so these come apart.
		if err := product.Pause(t.ctx, 100*time.Millisecond); err != nil {
			return 0, err
		}
		return t.newFile(s, dir, fmt.Sprintf("fresh_note_%d.md", i))
	})
	t.Say("A restart takes %s and leaves %s resident. Idle for %s, it uses %s of a core. A new file completes after %s.",
		report.Time(ends["symbols"].Sub(s.Started)), report.MB(memory.Resident), report.Time(idle), report.Time(busy), report.Time(appeared.median()))
	return err
}

// newFile returns the time from before a file's creation until it is listed, asking every millisecond.
func (t *trial) newFile(s *product.Server, dir, name string) (time.Duration, error) {
	const timeout = 30 * time.Second
	start := time.Now()
	err := os.WriteFile(filepath.Join(dir, name), []byte("A note.\n"), 0o644)
	for err == nil && time.Since(start) < timeout {
		var paths []string
		paths, _, err = s.Complete(product.Params{"query": name, "wait": false})
		if slices.Contains(paths, scratch+"/"+name) {
			return time.Since(start), err
		}
		err = errors.Join(err, product.Pause(t.ctx, time.Millisecond))
	}
	return 0, errors.Join(fmt.Errorf("the new file %s never completed", name), err)
}

// furtherWorkTree indexes a repository, and then a work tree that differs from it in ten files. The processor time includes the parsers'.
func (t *trial) furtherWorkTree() error {
	tree, err := t.repository()
	if err != nil {
		return err
	}
	repository, dir := clones.Clone{Dir: tree.Root}, filepath.Join(t.Work, "checkouts", "further")
	t.cleanup(func() error { return os.RemoveAll(dir) })
	_, errPrune := repository.Git(t.ctx, "worktree", "prune")
	_, err = repository.Git(t.ctx, "worktree", "add", "--quiet", "--detach", dir)
	for _, path := range everyNth(tree.Paths, len(tree.Paths)/10+1) {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, path), []byte("// changed\n"), 0o644))
	}
	if err := errors.Join(err, errPrune); err != nil {
		return err
	}
	in := t.install("cold")
	errEmpty := t.empty(in)
	first, errFirst := in.Run(t.ctx, "status", "--wait", "--root", tree.Root)
	one, errOne := in.StoredBytes(t.ctx, "*")
	second, errSecond := in.Run(t.ctx, "status", "--wait", "--root", dir)
	both, errBoth := in.StoredBytes(t.ctx, "*")
	t.Say("In a repository of %d files, a further worktree adds %.0f%% to the processor time and %.0f%% to the disk.", len(tree.Paths), percent(int(second), int(first)), percent(int(both-one), int(one)))
	return errors.Join(errEmpty, errFirst, errOne, errSecond, errBoth)
}
