package sections

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

// aboutTen is the most that ten times the files may cost.
const aboutTen = 12

func millionPaths(t *trial) error {
	const peersShare = 20
	tree, err := t.million()
	if err != nil {
		return err
	}
	keys := t.keys(trees.Tree{Paths: tree.Paths[:len(tree.Paths)/10]})
	t.Method = fmt.Sprintf(`%d empty files in ten projects, each a different draw of the five real trees' names, and %d keystrokes, timed as on the Linux tree.
The peers get one keystroke in %d. Memory is the whole process's, divided by the files. The walk is a new process with nothing stored,
until its first complete answer, on all ten projects against one.`, len(tree.Paths), len(keys), peersShare)
	if err := t.scaleWalk(tree); err != nil {
		return err
	}
	var sample times
	err = t.scoped(func() error {
		s, holder, err := t.warm(t.install("million"), tree)
		if err != nil {
			return err
		}
		if sample, err = typeInto(s, keys); err != nil {
			return err
		}
		t.printSlowest(keys, sample)
		t.Under("A keystroke, p50", sample.at(50), 4*time.Millisecond)
		t.Under("A keystroke, p99", sample.at(99), 15*time.Millisecond)
		memory, err := holder.Memory()
		files := int64(len(tree.Paths))
		t.Check("Resident bytes a path, with all indexed, after the typing", "at most 200",
			fmt.Sprintf("%d (%d anonymous)", memory.Resident/files, memory.Anonymous/files), "", memory.Resident <= 200*files)
		return errors.Join(err, t.newFiles(s, tree))
	})
	if err != nil {
		return err
	}
	// One finished query that surely matches proves that the peers search the tree.
	some := everyNth(keys, peersShare)
	for _, k := range keys {
		if k.whole != nil {
			some = append(some, k)
			break
		}
	}
	rivals, err := t.rivals(tree, some)
	t.compare("a million paths", sample, rivals, 50)
	return err
}

func (t *trial) scaleWalk(tree trees.Tree) error {
	var took [2]time.Duration
	var peak [2]int64
	for i, root := range []string{filepath.Join(tree.Root, firstProject), tree.Root} {
		sample, err := repeat(3, func(int) (first time.Duration, err error) {
			err = t.scoped(func() (err error) {
				first, peak[i], err = t.firstAnswer(root)
				return err
			})
			return first, err
		})
		if err != nil {
			return err
		}
		took[i] = sample.median()
	}
	t.scales("The walk's time", float64(took[1])/float64(took[0]), report.Time(took[1]), report.Time(took[0]))
	t.scales("The walk's peak memory", float64(peak[1])/float64(peak[0]), report.MB(peak[1]), report.MB(peak[0]))
	t.Note("Peak resident bytes a path, at the first answer", fmt.Sprint(peak[1]/int64(len(tree.Paths))), "")
	return nil
}

func (t *trial) scales(measure string, ratio float64, whole, tenth string) {
	t.Check(measure+" at ten times the files", fmt.Sprintf("about 10x (%dx)", aboutTen), fmt.Sprintf("%s (%.1fx)", whole, ratio), "a tenth: "+tenth, ratio <= aboutTen)
}

func (t *trial) firstAnswer(root string) (took time.Duration, peak int64, err error) {
	in, err := t.emptyInstall("cold")
	if err != nil {
		return 0, 0, err
	}
	s, err := t.connect(in, root)
	if err != nil {
		return 0, 0, err
	}
	paths, _, err := s.Complete(product.Params{"query": "main"})
	if took = time.Since(s.Started); err != nil || len(paths) == 0 {
		return 0, 0, errors.Join(fmt.Errorf("mentionls found nothing in %s", root), err)
	}
	peak, err = s.Process().PeakResident()
	return took, peak, err
}
