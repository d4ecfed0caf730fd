// Package sections holds the benchmark's measurements, one section of the page each.
package sections

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

// seed makes every run choose the same files and queries.
const seed = 1

// Bench is the settings of one run.
type Bench struct {
	Work string
	Log  io.Writer
	// Clones is a folder of git clones to replay, Secrets one of clones to search for secrets, and Instructions one of clones that have instruction files.
	Clones, Secrets, Instructions string
	// Zoekt is a folder of clones for Zoekt's servers to hold.
	Zoekt string
	// Beside is another mentionls binary to compare with, or empty.
	Beside string
	// Smoke shrinks every tree, and Alone leaves the peers out of the keystroke sections.
	Smoke, Alone bool
	// Typed is how many queries are typed in each way, and Worst how many of the worst are printed.
	Typed, Worst int
}

// Section is a set of measurements that can be run alone.
type Section struct {
	Name, Title string
	// Compares says whether the section can time another binary beside ours.
	Compares bool
	run      func(*trial) error
}

// All lists the sections in the order in which they run. The first builds the index that later ones reuse.
func All() []Section {
	return []Section{
		{"index", "Indexing", false, indexing},
		{"keystrokes", "A keystroke", true, keystrokes},
		{"million", "A million paths", false, millionPaths},
		{"start", "New processes", true, newProcesses},
		{"box", "In an agent's prompt box", false, promptBox},
		{"search", "Search", true, search},
		{"meaning", "Search by meaning", false, byMeaning},
		{"navigate", "Browsing and expanding", true, navigate},
		{"surroundings", "Uses, maps and the editor", false, surroundings},
		{"dependencies", "Dependencies", false, dependencies},
		{"zoekt", "A Zoekt source", false, onZoekt},
		{"polling", "Without file events", false, withoutEvents},
		{"growth", "Ten times the input", false, growth},
		{"ranking", "Ranking", false, ranking},
		{"replay", "Keys to the file", false, replay},
		{"attach", "The budget, and traces", false, attach},
		{"masking", "Masking secrets", false, masking},
		{"check", "Checking instruction files", true, checking},
		{"page", "The web page", false, webPage},
	}
}

// trial is one run of one section. Like a test, it has a context and things to clean up at its end.
type trial struct {
	*Bench
	report.Result
	ctx      context.Context
	store    trees.Store
	cleanups []func() error
	compared []*series
}

// Run measures a section and prints its figures. After an error it prints what was measured until then.
func (b *Bench) Run(ctx context.Context, s Section) (*report.Result, error) {
	t := &trial{Bench: b, ctx: ctx, store: trees.Store(b.Work)}
	err := t.scoped(func() error { return s.run(t) })
	if b.Beside == "" {
		fmt.Fprint(b.Log, &t.Result)
	} else {
		printComparison(b.Log, t.compared)
	}
	return &t.Result, err
}

// scoped runs a step, and then ends what the step started.
func (t *trial) scoped(step func() error) error {
	outer := t.cleanups
	t.cleanups = nil
	err := step()
	for _, clean := range slices.Backward(t.cleanups) {
		err = errors.Join(err, clean())
	}
	t.cleanups = outer
	return err
}

func (t *trial) cleanup(clean func() error) { t.cleanups = append(t.cleanups, clean) }

// sized returns the first figure, or in a smoke run the second.
func sized[T any](t *trial, full, smoke T) T {
	if t.Smoke {
		return smoke
	}
	return full
}

// install returns the binary with a home that outlasts the run, so that its indexes are reused.
func (t *trial) install(home string) product.Install {
	return product.Install{Binary: filepath.Join(t.Work, "mentionls"), Home: filepath.Join(t.Work, "homes", sized(t, "", "smoke-")+home)}
}

func (t *trial) fffDir() string { return filepath.Join(t.Work, "fff") }

// connectEmpty connects to an install that has nothing stored.
func (t *trial) connectEmpty(in product.Install, root string) (*product.Server, error) {
	if err := os.RemoveAll(in.Home); err != nil {
		return nil, err
	}
	return t.connect(in, root)
}

// checkOut makes a work tree of a clone, until the end of the scope.
func (t *trial) checkOut(clone clones.Clone) (clones.Clone, error) {
	dir := filepath.Join(t.Work, "checkouts", clone.Name)
	t.cleanup(func() error { return os.RemoveAll(dir) })
	return clone.Scratch(t.ctx, dir)
}

// empty stops an install's daemon, and removes all that it has stored.
func (t *trial) empty(in product.Install) error {
	return errors.Join(in.Stop(t.ctx), os.RemoveAll(in.Home))
}

// connect starts `mentionls rpc`, until the end of the scope.
func (t *trial) connect(in product.Install, root string) (*product.Server, error) {
	s, err := in.RPC(t.ctx, root)
	if err == nil {
		t.cleanup(s.Close)
	}
	return s, err
}

// warm connects, and waits until the whole tree is indexed and the process that holds it is quiet.
func (t *trial) warm(in product.Install, tree trees.Tree) (*product.Server, product.Process, error) {
	if in.Daemon {
		t.cleanup(func() error { return in.Stop(t.ctx) })
	}
	s, err := t.connect(in, tree.Root)
	if err != nil {
		return nil, 0, err
	}
	status, holder, err := s.Status(true)
	switch {
	case err != nil:
		return nil, 0, err
	case status.Files < len(tree.Paths):
		return nil, 0, fmt.Errorf("mentionls holds %d of the %d files of %s: %q", status.Files, len(tree.Paths), tree.Root, status.Problems)
	case in.Daemon == (holder == s.Process()):
		return nil, 0, errors.New("the daemon did not start; its log says why")
	}
	return s, holder, holder.AwaitQuiet(t.ctx)
}

// times is a sample of durations.
type times []time.Duration

// at returns a percentile, by nearest rank.
func (s times) at(percent int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)*percent+99)/100-1]
}

func (s times) median() time.Duration { return s.at(50) }

func (s times) geometricMean() time.Duration {
	var sum float64
	for _, d := range s {
		sum += math.Log(float64(d))
	}
	return time.Duration(math.Exp(sum / float64(len(s))))
}

func (s times) String() string {
	return report.Time(s.median()) + " (p95 " + report.Time(s.at(95)) + ")"
}

// repeat collects the times of so many rounds.
func repeat(rounds int, round func(i int) (time.Duration, error)) (sample times, err error) {
	sample = make(times, rounds)
	for i := 0; i < rounds && err == nil; i++ {
		sample[i], err = round(i)
	}
	return sample, err
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
