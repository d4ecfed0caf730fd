package sections

import (
	"errors"
	"fmt"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"golang.org/x/sync/errgroup"
)

func withoutEvents(t *trial) error {
	tree, err := t.repository()
	if err != nil {
		return err
	}
	idle := sized(t, time.Minute, time.Second)
	t.Method = fmt.Sprintf("With `MENTIONLS_WATCH=poll`, which is how macOS and network drives are served. The keystrokes are in a git repository of %d files, every\n", len(tree.Paths)) +
		"second one of Go's source. Idleness is measured on the indexed Linux tree for " + report.Time(idle) + ", from when the server has gone quiet."
	keys := t.keys(tree)
	polling, released := t.install("repository"), t.release("repository")
	polling.Poll, released.Poll = true, true
	withEvents, errEvents := t.typeWarm(t.install("repository"), tree, keys)
	polled, errPolled := t.typeWarm(polling, tree, keys)
	before, errBefore := t.typeWarm(released, tree, keys[len(keys)-len(keys)/4:])
	if err := errors.Join(errEvents, errPolled, errBefore); err != nil {
		return err
	}
	t.Within("A keystroke, p50", polled.median(), report.Bar{Name: "with events", Took: withEvents.median()}, 6)
	t.Note("A keystroke: p50, p95, p99", polled.String(), releaseName+": "+before.String())
	return t.idleWithoutEvents(idle)
}

func (t *trial) idleWithoutEvents(idle time.Duration) error {
	tree, err := t.linux()
	if err != nil {
		return err
	}
	polling, released := t.install("linux"), t.release("linux")
	polling.Poll, released.Poll = true, true
	_, other, errOther := t.warm(released, tree)
	s, holder, errOurs := t.warm(polling, tree)
	if err := errors.Join(errOurs, errOther); err != nil {
		return err
	}
	if err := t.compareLoad("An idle server", 0.5, idle, holder, other); err != nil {
		return err
	}
	typed, err := t.typePaced(s, t.keys(tree)[:100])
	if err != nil {
		return err
	}
	t.Note("A key every 80 ms on the Linux tree: p50, p95, p99", typed.String(), "")
	return nil
}

// compareLoad adds the share of a core that a process uses over a span, beside the last release's over the same span.
func (t *trial) compareLoad(measure string, maxPercent float64, span time.Duration, ours, released product.Process) error {
	var shares [2]float64
	var group errgroup.Group
	for i, process := range []product.Process{ours, released} {
		group.Go(func() error {
			busy, err := process.Busy(t.ctx, span)
			shares[i] = percent(int(busy), int(span))
			return err
		})
	}
	err := group.Wait()
	t.Check(measure, fmt.Sprintf("under %g%% of a core", maxPercent), fmt.Sprintf("%.2f%%", shares[0]), fmt.Sprintf("%s: %.2f%%", releaseName, shares[1]), shares[0] < maxPercent)
	return err
}
