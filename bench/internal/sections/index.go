package sections

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
	"github.com/mentionls/mentionls/capabilities"
)

// build is one tree's indexing from nothing.
type build struct {
	// ready is when each stage ended, from the process's start, and stored is what it left on disk.
	ready  map[string]time.Duration
	stored map[string]int64
	peak   product.Memory
	typing times
}

// indexing types into a new process until all is indexed. The stages' ends come from its log. The medium tree is Linux's fs folder.
func indexing(t *trial) error {
	linux, err := t.linux()
	if err != nil {
		return err
	}
	mediumTree, err := t.linuxFolder("medium", sized(t, "fs/", "ipc/"))
	if err != nil {
		return err
	}
	medium, errMedium := t.build("medium", mediumTree)
	size, errSize := mediumTree.Bytes()
	whole, err := t.build("linux", linux)
	if err := errors.Join(errMedium, errSize, err); err != nil {
		return err
	}
	inZoekt, err := t.buildInZoekt(linux)
	if err != nil {
		return err
	}
	t.Row("All of Linux, with symbols", report.Time(whole.ready["symbols"]), "Zoekt with Universal Ctags: "+report.Time(inZoekt.took))
	t.Row("Memory at the peak", describe(whole.peak), "Zoekt: "+describe(inZoekt.peak))
	t.Say("From nothing, the filters take %s and the words %s more. A tree of %s is all indexed in %s.", report.Time(whole.ready["filters"]),
		report.Time(whole.ready["words"]-whole.ready["filters"]), report.MB(size), report.Time(medium.ready["symbols"]))
	t.Say("Meanwhile a keystroke takes %s. On disk, filters take %s, words %s and symbols %s.", whole.typing,
		report.MB(whole.stored["filters"]), report.MB(whole.stored["words"]), report.MB(whole.stored["symbols"]))
	if err := t.scoped(func() error { return t.restart(linux) }); err != nil {
		return err
	}
	return t.furtherWorkTree()
}

func describe(m product.Memory) string {
	return fmt.Sprintf("%s (%s anonymous)", report.MB(m.Resident), report.MB(m.Anonymous))
}

// build indexes a tree from nothing, and leaves the index in that home.
func (t *trial) build(home string, tree trees.Tree) (b build, err error) {
	in := t.install(home)
	if err := t.empty(in); err != nil {
		return b, err
	}
	if err := tree.Read(); err != nil {
		return b, err
	}
	keys := t.keys(tree)
	var s *product.Server
	err = t.scoped(func() (err error) {
		if s, err = t.connect(in, tree.Root); err != nil {
			return err
		}
		b.peak, err = peakMemory(t.ctx, s.Process(), func() (err error) {
			if b.typing, err = t.typeUntilIndexed(s, keys); err != nil {
				return err
			}
			// Merging goes on for a while, and settles the size on disk.
			return s.Process().AwaitQuiet(t.ctx)
		})
		return err
	})
	if err != nil {
		return b, err
	}
	return b, b.readStages(t.ctx, in, s)
}

// zoektBuild is a tree's indexing by Zoekt.
type zoektBuild struct {
	took time.Duration
	peak product.Memory
}

// buildInZoekt indexes Linux from nothing, and leaves the shards for the search section.
func (t *trial) buildInZoekt(linux trees.Tree) (b zoektBuild, err error) {
	shards := t.linuxShards()
	if err := errors.Join(os.RemoveAll(shards), os.RemoveAll(shards+".part"), linux.Read()); err != nil {
		return b, err
	}
	cmd, start := peers.IndexWithSymbols(t.ctx, linux.Root, shards+".part"), time.Now()
	if err := cmd.Start(); err != nil {
		return b, err
	}
	b.peak, err = peakMemory(t.ctx, product.Process(cmd.Process.Pid), cmd.Wait)
	b.took = time.Since(start)
	if err != nil {
		return b, fmt.Errorf("zoekt-index: %w", err)
	}
	return b, os.Rename(shards+".part", shards)
}

func (t *trial) linuxShards() string {
	return filepath.Join(t.Work, "homes", sized(t, "", "smoke-")+"linux-shards")
}

func (b *build) readStages(ctx context.Context, in product.Install, s *product.Server) error {
	ends, err := in.StageEnds(int(s.Process()))
	if err != nil {
		return err
	}
	b.ready, b.stored = map[string]time.Duration{}, map[string]int64{}
	for _, stage := range []string{"filters", "words", "symbols"} {
		end, ok := ends[stage]
		if !ok {
			return fmt.Errorf("the log does not say when the %s were built", stage)
		}
		b.ready[stage] = end.Sub(s.Started)
		if b.stored[stage], err = in.StoredBytes(ctx, stage); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) typeUntilIndexed(s *product.Server, keys []key) (sample times, err error) {
	// The first answer waits for the walk, and so is a start and not a keystroke.
	if _, _, err := s.Complete(product.Params{"query": keys[0].text}); err != nil {
		return nil, err
	}
	for i := 0; ; i++ {
		_, took, err := s.Complete(product.Params{"query": keys[i%len(keys)].text})
		sample = append(sample, took)
		status, _, other := s.Status(false)
		if err = errors.Join(err, other, product.Pause(t.ctx, keyGap)); err != nil {
			return nil, err
		}
		if status.Content.State != capabilities.Building {
			_, _, err = s.Status(true)
			return sample, err
		}
	}
}

// peakMemory samples the memory of a process and its parsers five times a second, for as long as work runs.
func peakMemory(ctx context.Context, p product.Process, work func() error) (peak product.Memory, err error) {
	ctx, stop := context.WithCancel(ctx)
	var watching errgroup.Group
	watching.Go(func() error {
		for more := true; more; {
			more = product.Pause(ctx, 200*time.Millisecond) == nil
			memory, err := p.Memory()
			// The work may end with the process.
			if err != nil && peak.Resident == 0 {
				return err
			}
			peak = product.Memory{Resident: max(peak.Resident, memory.Resident), Anonymous: max(peak.Anonymous, memory.Anonymous)}
		}
		return nil
	})
	err = work()
	stop()
	err = errors.Join(err, watching.Wait())
	return peak, err
}
