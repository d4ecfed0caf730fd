package sections

import (
	"fmt"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

func millionPaths(t *trial) error {
	const peersShare = 20
	tree, err := t.million()
	if err != nil {
		return err
	}
	keys := t.keys(trees.Tree{Paths: tree.Paths[:len(tree.Paths)/10]})
	walked, err := repeat(3, func(int) (time.Duration, error) { return t.firstAnswer(tree.Root) })
	if err != nil {
		return err
	}
	var typed *series
	var memory product.Memory
	err = t.scoped(func() error {
		s, holder, err := t.warm(t.install("million"), tree)
		if err != nil {
			return err
		}
		if typed, err = typeInto(s, keys); err != nil {
			return err
		}
		memory, err = holder.Memory()
		return err
	})
	if err != nil {
		return err
	}
	t.printSlowest(keys, typed)
	t.Say("Empty files with real names; the peers get one key in %d. A cold first answer takes %s, and a path %d bytes of memory. The 99th percentile of a keystroke is %s.",
		peersShare, report.Time(walked.median()), memory.Resident/int64(len(tree.Paths)), report.Time(typed.all(ours).at(99)))
	// One finished query that surely matches proves that the peers search the tree.
	some := everyNth(keys, peersShare)
	for _, k := range keys {
		if k.whole != nil {
			some = append(some, k)
			break
		}
	}
	return t.rowBesidePickers("A keystroke, a million paths", typed, tree, some)
}

// firstAnswer returns the time from the launch of a process with nothing stored until its first complete answer.
func (t *trial) firstAnswer(root string) (took time.Duration, err error) {
	err = t.scoped(func() error {
		s, err := t.connectEmpty(t.install("cold"), root)
		if err != nil {
			return err
		}
		paths, _, err := s.Complete(product.Params{"query": "main"})
		took = time.Since(s.Started)
		if err == nil && len(paths) == 0 {
			err = fmt.Errorf("mentionls found nothing in %s", root)
		}
		return err
	})
	return took, err
}
