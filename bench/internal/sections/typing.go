package sections

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/queries"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

const (
	// passes is how often mentionls is asked each key. It keeps no results between requests.
	passes = 3
	// pageSize is the default limit of `mention/complete`.
	pageSize = 50
)

// key is what has been typed so far.
type key struct {
	text string
	// whole is the query that this key finishes, if it has an answer.
	whole *queries.Query
}

// keys returns every prefix of queries in each way of asking, and of some that no file is named for.
func (t *trial) keys(tree trees.Tree) (keys []key) {
	typeOut := func(text string, whole *queries.Query) {
		for end := range text {
			if end > 0 {
				keys = append(keys, key{text: text[:end]})
			}
		}
		keys = append(keys, key{text, whole})
	}
	for _, q := range queries.Generate(tree.Paths, t.Typed, seed) {
		typeOut(q.Text, &q)
	}
	for _, miss := range []string{"checkoutwizard", "quarterly okrs", "webapp/zxqv"} {
		typeOut(miss, nil)
	}
	return keys
}

// press times each key in turn, and checks that the finished queries found their files.
func press(contender string, keys []key, rounds int, ask func(key) (found bool, took time.Duration, err error)) (times, error) {
	var hits, wholes int
	sample, err := repeat(rounds*len(keys), func(i int) (time.Duration, error) {
		k := keys[i%len(keys)]
		found, took, err := ask(k)
		if k.whole != nil {
			hits, wholes = hits+count(found), wholes+1
		}
		return took, err
	})
	if err != nil {
		return nil, err
	}
	return sample, mostlyFound(contender, hits, wholes)
}

func (k key) isAnswered(paths []string) bool { return k.whole != nil && k.whole.Rank(paths) > 0 }

func typeInto(s *product.Server, keys []key) (times, error) {
	return press("mentionls", keys, passes, func(k key) (bool, time.Duration, error) {
		paths, took, err := s.Complete(product.Params{"query": k.text})
		return k.isAnswered(paths), took, err
	})
}

// typePaced times each key once, with the pause of a fast typist before it.
func (t *trial) typePaced(s *product.Server, keys []key) (times, error) {
	return repeat(len(keys), func(i int) (time.Duration, error) {
		err := product.Pause(t.ctx, sized(t, 80*time.Millisecond, 0))
		_, took, failed := s.Complete(product.Params{"query": keys[i].text})
		return took, errors.Join(err, failed)
	})
}

// typeWarm times the keys on a server of its own, which has ended by the time it returns.
func (t *trial) typeWarm(in product.Install, tree trees.Tree, keys []key) (sample times, err error) {
	err = t.scoped(func() error {
		s, _, err := t.warm(in, tree)
		if err == nil {
			sample, err = typeInto(s, keys)
		}
		return err
	})
	return sample, err
}

// perKey returns each key's median over the passes.
func perKey(keys []key, sample times) times {
	medians := make(times, len(keys))
	for i := range medians {
		medians[i] = times(everyNth(sample[i:], len(medians))).median()
	}
	return medians
}

func (t *trial) printSlowest(keys []key, sample times) {
	slowest := make([]report.Bar, len(keys))
	for i, took := range perKey(keys, sample) {
		slowest[i] = report.Bar{Name: fmt.Sprintf("%q", keys[i].text), Took: took}
	}
	slices.SortFunc(slowest, func(a, b report.Bar) int { return cmp.Compare(b.Took, a.Took) })
	for _, each := range slowest[:min(t.Worst, len(slowest))] {
		fmt.Fprintln(t.Log, each)
	}
}

// rival is a peer's times for a set of keys.
type rival struct {
	name string
	times
}

func (r rival) bar(percent int) report.Bar { return report.Bar{Name: r.name, Took: r.at(percent)} }

// rivals times the keys in fzf and fff, one after the other.
func (t *trial) rivals(tree trees.Tree, keys []key) ([]rival, error) {
	if t.Alone {
		return nil, nil
	}
	filter := peers.NewFzf(tree.Paths)
	inFzf, err := press("fzf", keys, 1, func(k key) (bool, time.Duration, error) {
		took, found, err := filter.Match(t.ctx, k.text)
		return found, took, err
	})
	if err != nil {
		return nil, err
	}
	// fff leaves out a few files, such as those with dot names.
	finder, err := peers.StartFff(t.ctx, t.fffDir(), tree.Root, len(tree.Paths)*99/100)
	if err != nil {
		return nil, err
	}
	t.cleanup(finder.Close)
	inFff, err := press("fff", keys, 1, func(k key) (bool, time.Duration, error) {
		answer, err := finder.Find(k.text, pageSize)
		return len(answer.Paths) > 0, answer.Took, err
	})
	return []rival{{"fzf", inFzf}, {"fff", inFff}}, err
}

// compare adds a row of percentiles beside the rivals', and their bars.
func (t *trial) compare(place string, sample times, rivals []rival, plotted ...int) {
	var beside string
	for _, r := range rivals {
		beside += fmt.Sprintf("; %s: %s", r.name, r.times)
	}
	t.Note("A keystroke: p50, p95, p99", sample.String(), beside[min(len(beside), len("; ")):])
	for _, percent := range plotted {
		var bars []report.Bar
		for _, r := range rivals {
			bars = append(bars, r.bar(percent))
		}
		t.Plot(fmt.Sprintf("A keystroke, %s, p%d", place, percent), sample.at(percent), bars...)
	}
}
