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

// restart starts a process on the stored indexes. It reads them to verify their checksums, and must read under 1% of the source beyond that.
func (t *trial) restart(tree trees.Tree) error {
	const idle = 5 * time.Second
	in := t.install("linux")
	s, err := t.inProcess(in, tree)
	if err != nil {
		return err
	}
	ends, errEnds := in.StageEnds(int(s.Process()))
	read, errRead := s.Process().BytesRead()
	stored, errStored := in.StoredBytes("index")
	source, errSource := tree.Bytes()
	memory, errMemory := s.Process().Memory()
	busy, errBusy := s.Process().Busy(t.ctx, idle)
	dir, errDir := t.scratchIn(tree)
	if err := errors.Join(errEnds, errRead, errStored, errSource, errMemory, errBusy, errDir); err != nil {
		return err
	}
	if read-stored > source/100 {
		return fmt.Errorf("a restart read %s beyond the stored indexes", report.MB(read-stored))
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
