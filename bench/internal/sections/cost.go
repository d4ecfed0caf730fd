package sections

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

func costs(t *trial) error {
	tree, err := t.repository()
	if err != nil {
		return err
	}
	for _, step := range []func(trees.Tree) error{t.furtherWorkTree, t.growingLog, t.manySearches} {
		if err := t.scoped(func() error { return step(tree) }); err != nil {
			return err
		}
	}
	return nil
}

// furtherWorkTree indexes a repository, and then a work tree that differs from it in ten files. The processor time includes the parsers'.
func (t *trial) furtherWorkTree(tree trees.Tree) error {
	repository, dir := clones.Clone{Dir: tree.Root}, filepath.Join(t.Work, "checkouts", "further")
	t.cleanup(func() error { return os.RemoveAll(dir) })
	_, errPrune := repository.Git(t.ctx, "worktree", "prune")
	_, err := repository.Git(t.ctx, "worktree", "add", "--quiet", "--detach", dir)
	for _, path := range everyNth(tree.Paths, len(tree.Paths)/10+1) {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, path), []byte("// changed\n"), 0o644))
	}
	if err = errors.Join(err, errPrune); err != nil {
		return err
	}
	in := t.install("cold")
	errEmpty := t.empty(in)
	first, errFirst := in.Run(t.ctx, "status", "--wait", "--root", tree.Root)
	one, errOne := in.CacheBytes(t.ctx)
	second, errSecond := in.Run(t.ctx, "status", "--wait", "--root", dir)
	both, errBoth := in.CacheBytes(t.ctx)
	t.Say("In a repository of %d files, a further worktree adds %.0f%% to the processor time and %.0f%% to the disk.", len(tree.Paths), percent(int(second), int(first)), percent(int(both-one), int(one)))
	return errors.Join(errEmpty, errFirst, errOne, errSecond, errBoth)
}

// growingLog starts a log at 1 MB, where it is not ignored, and lets it grow for ten seconds before it measures.
func (t *trial) growingLog(tree trees.Tree) error {
	dir, err := t.scratchIn(tree)
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dir, "server.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	lines := 0
	grow := func() error {
		lines++
		_, err := fmt.Fprintf(log, "2026-01-01T00:00:00Z INFO request number%d served in %d ms\n", lines, lines%97)
		return err
	}
	for err == nil && lines < 16_000 {
		err = grow()
	}
	s, errStart := t.inProcess(t.install("repository"), tree)
	if err := errors.Join(err, errStart); err != nil {
		return err
	}
	span, measured := sized(t, 20*time.Second, time.Second), make(chan error)
	go func() {
		errPause := product.Pause(t.ctx, sized(t, 10*time.Second, 0))
		busy, err := s.Process().Busy(t.ctx, span)
		t.Say("A log that grows by 50 lines a second takes %.2f%% of a core.", percent(int(busy), int(span)))
		measured <- errors.Join(errPause, err)
	}()
	for tick := time.Tick(20 * time.Millisecond); ; {
		select {
		case <-tick:
			err = errors.Join(err, grow())
		case failed := <-measured:
			found, _, errFind := ask(s, product.Params{"mode": "find", "query": fmt.Sprintf("number%d ", lines)})
			if errFind == nil && found.Total != 1 {
				errFind = fmt.Errorf("the log's newest line was found %d times", found.Total)
			}
			return errors.Join(err, failed, errFind)
		}
	}
}

// manySearches starts its commands together, against a new daemon that holds the Linux tree.
func (t *trial) manySearches(trees.Tree) error {
	tree, err := t.linux()
	if err != nil {
		return err
	}
	var searches [][]string
	for i, topic := range topics() {
		searches = append(searches, []string{topic.question}, []string{topic.name}, []string{"--mode", "find", patterns()[i]})
	}
	in, commands := t.install("linux").WithDaemon(), sized(t, 300, 10)
	_, holder, err := t.warm(in, tree)
	if err != nil {
		return err
	}
	var running errgroup.Group
	for n := range commands {
		running.Go(func() error {
			_, err := in.Run(t.ctx, append([]string{"search", "--root", tree.Root}, searches[n%len(searches)]...)...)
			return err
		})
	}
	errSearch := running.Wait()
	peak, err := holder.PeakResident()
	t.Say("With %d searches at once on the Linux tree, the daemon peaks at %s.", commands, report.MB(peak))
	return errors.Join(errSearch, err)
}
