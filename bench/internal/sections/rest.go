package sections

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

func atRest(t *trial) error {
	const idle = 5 * time.Second
	t.Method = "A process restarts on the indexed Linux tree. What it reads (`rchar` in `/proc/PID/io`) beyond its own indexes, whose checksums it verifies,\n" +
		"must be under 1% of the source. A new file is timed from before its creation until `mention/complete` lists it, asked every millisecond with `wait: false`."
	// The first start builds the index if no earlier section has.
	if err := t.scoped(func() error { _, _, err := t.warmLinux(); return err }); err != nil {
		return err
	}
	tree, s, err := t.warmLinux()
	if err != nil {
		return err
	}
	in := t.install("linux")
	ends, errEnds := in.StageEnds(int(s.Process()))
	read, errRead := s.Process().BytesRead()
	stored, errStored := in.StoredBytes("index")
	source, errSource := tree.Bytes()
	memory, errMemory := s.Process().Memory()
	busy, errBusy := s.Process().Busy(t.ctx, idle)
	if err := errors.Join(errEnds, errRead, errStored, errSource, errMemory, errBusy); err != nil {
		return err
	}
	t.Note("A restart, until all is fresh", report.Time(ends["symbols"].Sub(s.Started)), "")
	t.Check("Read at a restart, beyond the stored indexes", "no file again", fmt.Sprintf("%d kB", max(read-stored, 0)/1000), "the source: "+report.MB(source), read-stored < source/100)
	t.Note("Resident memory after a restart", describe(memory), "")
	t.Check("Processor time in "+report.Time(idle)+" of idleness", "none", report.Time(busy), "", busy == 0)
	return t.newFiles(s, tree)
}

func (t *trial) newFiles(s *product.Server, tree trees.Tree) error {
	dir, err := t.scratchIn(tree)
	if err != nil {
		return err
	}
	sample, err := repeat(20, func(i int) (time.Duration, error) {
		// Files that come in a burst share one update, so these come apart.
		if err := product.Pause(t.ctx, 100*time.Millisecond); err != nil {
			return 0, err
		}
		return t.newFile(s, dir, fmt.Sprintf("fresh_note_%d.md", i))
	})
	t.Note("A new file, until it completes: median of 20", report.Time(sample.median()), "")
	t.Under("A new file, until it completes: worst of 20", sample.at(100), 50*time.Millisecond)
	return err
}

func (t *trial) newFile(s *product.Server, dir, name string) (time.Duration, error) {
	const timeout = 30 * time.Second
	start := time.Now()
	err := os.WriteFile(filepath.Join(dir, name), []byte("A note.\n"), 0o644)
	for err == nil && time.Since(start) < timeout {
		var paths []string
		if paths, _, err = s.Complete(product.Params{"query": name, "wait": false}); slices.Contains(paths, scratch+"/"+name) {
			return time.Since(start), err
		}
		err = errors.Join(err, product.Pause(t.ctx, time.Millisecond))
	}
	return 0, errors.Join(fmt.Errorf("the new file %s never completed", name), err)
}
