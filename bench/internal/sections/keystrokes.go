package sections

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

func keystrokes(t *trial) error {
	tree, err := t.linux()
	if err != nil {
		return err
	}
	keys, in := t.keys(tree), t.install("linux")
	t.Method = fmt.Sprintf("%d files, fully indexed. The %d keystrokes are every prefix of seeded queries in each [way of asking](#ranking), and of three misses.\n", len(tree.Paths), len(keys)) +
		"mentionls answers `mention/complete` over `rpc` with default parameters, three times each, and the clock runs from the request's write to\n" +
		"the reply's last byte. fzf's time is the best that its own `--bench` reports for the match alone; fff's is its call inside Node. mentionls must\n" +
		"list the file, and a peer must match something, for three in four of the finished queries. Five new processes take turns\n" +
		"with five daemons and five of the last release, and the LSP rows alternate on one connection."
	// A machine's speed drifts by more than the hop costs, so they take turns.
	var direct, relayed, released times
	for range sized(t, 5, 1) {
		alone, err := t.typeWarm(in, tree, keys)
		if err != nil {
			return err
		}
		through, err := t.typeWarm(in.WithDaemon(), tree, keys)
		if err != nil {
			return err
		}
		before, err := t.typeWarm(t.release("linux"), tree, keys)
		if err != nil {
			return err
		}
		direct, relayed, released = append(direct, alone...), append(relayed, through...), append(released, before...)
	}
	t.printSlowest(keys, direct)
	rivals, err := t.rivals(tree, keys)
	if err != nil {
		return err
	}
	t.compare("Linux", direct, rivals, 50, 95)
	for _, r := range rivals {
		t.Faster("A keystroke, p50", direct.at(50), r.bar(50), 10)
		t.Faster("A keystroke, p95", direct.at(95), r.bar(95), 10)
	}
	for _, percent := range []int{50, 95} {
		t.NoSlower(fmt.Sprintf("A keystroke, p%d", percent), direct.at(percent), report.Bar{Name: releaseName, Took: released.at(percent)})
	}
	t.Note("Through the daemon: p50, p95, p99", relayed.String(), "")
	hops := perKey(keys, relayed)
	for i, took := range perKey(keys, direct) {
		hops[i] -= took
	}
	t.Under("The daemon's hop, median over the keystrokes", hops.median(), 300*time.Microsecond)
	if err := t.scoped(func() error { return t.typeAtPace(tree, keys, rivals) }); err != nil {
		return err
	}
	return t.typeInEditor(in, tree, keys)
}

// typeAtPace types as a person does, so that each key finds the processes asleep and the processor's caches cold.
func (t *trial) typeAtPace(tree trees.Tree, keys []key, rivals []rival) error {
	ours, _, errOurs := t.warm(t.install("linux").WithDaemon(), tree)
	released, _, errReleased := t.warm(t.release("linux").WithDaemon(), tree)
	if err := errors.Join(errOurs, errReleased); err != nil {
		return err
	}
	var sample, before times
	for run := range slices.Chunk(keys, 40) {
		inOurs, errOurs := t.typePaced(ours, run)
		inReleased, errReleased := t.typePaced(released, run)
		if err := errors.Join(errOurs, errReleased); err != nil {
			return err
		}
		sample, before = append(sample, inOurs...), append(before, inReleased...)
	}
	const measure = "Through the daemon, a key every 80 ms, p50"
	t.Within(measure, sample.median(), report.Bar{Name: releaseName, Took: before.median()}, 0.5)
	for _, r := range rivals {
		t.Faster(measure, sample.median(), r.bar(50), map[string]float64{"fzf": 10, "fff": 20}[r.name])
	}
	return nil
}

func (t *trial) typeInEditor(in product.Install, tree trees.Tree, keys []key) error {
	editor, err := in.Edit(t.ctx, tree.Root)
	if err != nil {
		return err
	}
	t.cleanup(editor.Close)
	if _, _, err := editor.Status(true); err != nil {
		return err
	}
	if err := editor.Process().AwaitQuiet(t.ctx); err != nil {
		return err
	}
	if err := t.compareRequests(editor, keys, "`textDocument/completion`"); err != nil {
		return err
	}
	const sentence = "The scheduler moves a task to another queue when the load of the two is uneven.\n"
	if err := editor.Paste(strings.Repeat(sentence, 1_000_000/len(sentence))); err != nil {
		return err
	}
	return t.compareRequests(editor, keys, "The same at the end of 1 MB")
}

func (t *trial) compareRequests(editor *product.Editor, keys []key, measure string) error {
	// Whichever request comes second finds the processor's caches warm, so each has its own pass.
	var standard, custom times
	for range passes {
		typed, err := press("textDocument/completion", keys, 1, func(k key) (bool, time.Duration, error) {
			items, took, err := editor.Type(k.text)
			return items > 0, took, err
		})
		if err != nil {
			return err
		}
		asked, err := press("mention/complete", keys, 1, func(k key) (bool, time.Duration, error) {
			paths, took, err := editor.Complete(product.Params{"query": k.text, "from": product.Prompt})
			return k.isAnswered(paths), took, err
		})
		if err != nil {
			return err
		}
		standard, custom = append(standard, typed...), append(custom, asked...)
	}
	for _, percent := range []int{50, 95} {
		t.Within(fmt.Sprintf("%s, p%d", measure, percent), standard.at(percent), report.Bar{Name: "`mention/complete`", Took: custom.at(percent)}, 1.5)
	}
	return nil
}

func smallRepository(t *trial) error {
	tree, err := t.django()
	if err != nil {
		return err
	}
	keys := t.keys(tree)
	t.Method = fmt.Sprintf("Django's %d files in a git repository, and %d keystrokes, timed as on the Linux tree.", len(tree.Paths), len(keys))
	sample, err := t.typeWarm(t.install("django"), tree, keys)
	if err != nil {
		return err
	}
	t.printSlowest(keys, sample)
	rivals, err := t.rivals(tree, keys)
	t.compare("Django", sample, rivals, 50)
	return err
}
