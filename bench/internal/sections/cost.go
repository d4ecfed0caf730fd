package sections

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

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
	t.Method = fmt.Sprintf("The repository has %d files, and its further work tree differs in ten. Each is indexed by `mentionls status --wait`, whose processor time includes its parsers'.\n", len(tree.Paths)) +
		"The log starts at 1 MB, is not ignored, and grows for ten seconds before it is measured. The searches are 300 commands, started together\n" +
		"against a new daemon that holds the Linux tree: each question, name and pattern of [Search](#search) in turn."
	for _, step := range []func(trees.Tree) error{t.furtherWorkTree, t.growingLog, t.longHistory, t.newFileInWideFolder, t.manySearches} {
		if err := t.scoped(func() error { return step(tree) }); err != nil {
			return err
		}
	}
	return nil
}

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
	// shares returns the second work tree's processor time and disk space, as percentages of the first's.
	shares := func(in product.Install) (cpu, space float64, err error) {
		errEmpty := os.RemoveAll(in.Home)
		first, errFirst := in.Run(t.ctx, "status", "--wait", "--root", tree.Root)
		one, errOne := in.CacheBytes(t.ctx)
		second, errSecond := in.Run(t.ctx, "status", "--wait", "--root", dir)
		both, errBoth := in.CacheBytes(t.ctx)
		return percent(int(second), int(first)), percent(int(both-one), int(one)), errors.Join(errEmpty, errFirst, errOne, errSecond, errBoth)
	}
	cpu, space, errOurs := shares(t.install("cold"))
	cpuBefore, spaceBefore, errBefore := shares(t.release("cold"))
	t.Check("A further work tree: processor time", "at most 20%", fmt.Sprintf("%.0f%%", cpu), fmt.Sprintf("%s: %.0f%%", releaseName, cpuBefore), cpu <= 20)
	t.Check("A further work tree: disk", "at most 20%", fmt.Sprintf("%.0f%%", space), fmt.Sprintf("%s: %.0f%%", releaseName, spaceBefore), space <= 20)
	return errors.Join(errOurs, errBefore)
}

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
	s, ours, errOurs := t.warm(t.install("repository"), tree)
	_, released, errReleased := t.warm(t.release("repository"), tree)
	if err := errors.Join(err, errOurs, errReleased); err != nil {
		return err
	}
	measured := make(chan error)
	go func() {
		err := product.Pause(t.ctx, sized(t, 10*time.Second, 0))
		measured <- errors.Join(err, t.compareLoad("A log that grows by 50 lines a second", 5, sized(t, 20*time.Second, time.Second), ours, released))
	}()
	for tick := time.Tick(20 * time.Millisecond); ; {
		select {
		case <-tick:
			err = errors.Join(err, grow())
		case failed := <-measured:
			found, _, errFind := ask(s, product.Params{"mode": "find", "query": fmt.Sprintf("number%d ", lines)})
			t.Check("Its newest line, in `find`", "found", fmt.Sprintf("%d found", found.Total), "", found.Total == 1)
			return errors.Join(err, failed, errFind)
		}
	}
}

func (t *trial) longHistory(tree trees.Tree) error {
	records := sized(t, 100_000, 2000)
	typeAfterRecord := func(in product.Install) (time.Duration, error) {
		t.cleanup(func() error { return os.RemoveAll(filepath.Join(in.Home, "history")) })
		s, _, err := t.warm(in, tree)
		if err != nil {
			return 0, err
		}
		record := func(paths ...string) (time.Duration, error) {
			_, took, err := product.Call[struct{}](s, "mention/record", product.Params{"action": "used", "paths": paths})
			return took, err
		}
		for first := 0; first < records && err == nil; first += 1000 {
			batch := make([]string, 1000)
			for i := range batch {
				batch[i] = fmt.Sprintf("past/file%d.go", first+i)
			}
			_, err = record(batch...)
		}
		sample, failed := repeat(9, func(i int) (time.Duration, error) {
			recording, errRecord := record(tree.Paths[i])
			_, typing, errType := s.Complete(product.Params{"query": "main"})
			return recording + typing, errors.Join(errRecord, errType)
		})
		return sample.median(), errors.Join(err, failed)
	}
	ours, errOurs := typeAfterRecord(t.install("repository"))
	before, errBefore := typeAfterRecord(t.release("repository"))
	t.Note(fmt.Sprintf("A `record` and a keystroke, with %d paths in the history", records), report.Time(ours), report.Bar{Name: releaseName, Took: before}.String())
	return errors.Join(errOurs, errBefore)
}

func (t *trial) newFileInWideFolder(trees.Tree) error {
	tree, err := t.wide()
	if err != nil {
		return err
	}
	var took [2]time.Duration
	for i, in := range []product.Install{t.install("wide"), t.release("wide")} {
		err = errors.Join(err, t.scoped(func() error {
			s, _, err := t.warm(in, tree)
			if err != nil {
				return err
			}
			sample, err := repeat(9, func(round int) (time.Duration, error) {
				name := fmt.Sprintf("%s/fresh_%d_%d.md", wideFolder, i, round)
				t.cleanup(func() error { return os.Remove(filepath.Join(tree.Root, name)) })
				errWrite := os.WriteFile(filepath.Join(tree.Root, name), nil, 0o644)
				paths, took, err := s.Complete(product.Params{"query": name})
				if err == nil && !slices.Contains(paths, name) {
					err = fmt.Errorf("%s did not complete", name)
				}
				return took, errors.Join(errWrite, err)
			})
			took[i] = sample.median()
			return err
		}))
	}
	t.Note(fmt.Sprintf("A new file in a folder of %d entries, until it completes", len(tree.Paths)), report.Time(took[0]), report.Bar{Name: releaseName, Took: took[1]}.String())
	return err
}

func (t *trial) manySearches(trees.Tree) error {
	tree, err := t.linux()
	if err != nil {
		return err
	}
	var searches [][]string
	for i, topic := range topics() {
		searches = append(searches, []string{topic.question}, []string{topic.name}, []string{"--mode", "find", patterns()[i]})
	}
	var peaks [2]int64
	var failures [2]atomic.Int32
	for i, in := range []product.Install{t.install("linux").WithDaemon(), t.release("linux").WithDaemon()} {
		err = errors.Join(err, t.scoped(func() error {
			_, holder, err := t.warm(in, tree)
			if err != nil {
				return err
			}
			var running sync.WaitGroup
			for n := range sized(t, 300, 10) {
				running.Go(func() {
					if _, err := in.Run(t.ctx, append([]string{"search", "--root", tree.Root}, searches[n%len(searches)]...)...); err != nil {
						failures[i].Add(1)
					}
				})
			}
			running.Wait()
			peaks[i], err = holder.PeakResident()
			return err
		}))
	}
	describe := func(i int) string { return fmt.Sprintf("%s, %d errors", report.MB(peaks[i]), failures[i].Load()) }
	t.Check("300 searches at once: the daemon's peak memory", "under 600 MB, and no error", describe(0), releaseName+": "+describe(1), peaks[0] < 600e6 && failures[0].Load() == 0)
	return err
}
