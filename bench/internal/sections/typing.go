package sections

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/queries"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

const (
	// passes is how often mentionls is asked each key in one process. It keeps no results between requests.
	passes = 2
	// keyGap is the time between a fast typist's keys.
	keyGap = 80 * time.Millisecond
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

// press times a batch of keys. Each side must answer three in four of the finished queries.
func (s *series) press(keys []key, passes int, ask func(side int, k key) (found bool, took time.Duration, err error)) error {
	return s.runChecked(len(keys), passes, func(i int) bool { return keys[i].whole != nil },
		func(side, i int) (bool, time.Duration, error) { return ask(side, keys[i]) })
}

func (k key) isAnswered(paths []string) bool { return k.whole != nil && k.whole.Rank(paths) > 0 }

// complete times a batch of keys as `mention/complete` requests, which have any further parameters given.
func (s *series) complete(servers []*product.Server, keys []key, further product.Params) error {
	return s.press(keys, passes, func(side int, k key) (bool, time.Duration, error) {
		params := product.Params{"query": k.text}
		maps.Copy(params, further)
		paths, took, err := servers[side].Complete(params)
		return k.isAnswered(paths), took, err
	})
}

// typeInto times the keys on one server.
func typeInto(server *product.Server, keys []key) (*series, error) {
	typed := &series{name: "mentionls", sides: 1}
	return typed, typed.complete([]*product.Server{server}, keys, nil)
}

// typePaced pauses before each key as a person does, so that it finds the processes asleep and the processor's caches cold.
func (t *trial) typePaced(typed *series, servers []*product.Server, keys []key) error {
	return typed.run(len(keys), 1, func(side, i int) (time.Duration, error) {
		if err := product.Pause(t.ctx, sized(t, keyGap, 0)); err != nil {
			return 0, err
		}
		_, took, err := servers[side].Complete(product.Params{"query": keys[i].text})
		return took, err
	})
}

func (t *trial) printSlowest(keys []key, typed *series) {
	took, order := typed.perInput(ours), make([]int, len(keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(took[b], took[a]) })
	for _, i := range order[:min(t.Worst, len(order))] {
		fmt.Fprintf(t.Log, "%q: %s\n", keys[i].text, report.Time(took[i]))
	}
}

// rowBesidePickers times the keys in fzf and then in fff, and adds a row that has their times beside ours.
func (t *trial) rowBesidePickers(measure string, typed *series, tree trees.Tree, keys []key) error {
	if t.Alone {
		t.Row(measure, typed.String())
		return nil
	}
	filter, inFzf, inFff := peers.NewFzf(tree.Paths), &series{name: "fzf", sides: 1}, &series{name: "fff", sides: 1}
	err := inFzf.press(keys, 1, func(_ int, k key) (bool, time.Duration, error) {
		took, found, err := filter.Match(t.ctx, k.text)
		return found, took, err
	})
	if err != nil {
		return err
	}
	// fff leaves out a few files, such as those with dot names.
	finder, err := peers.StartFff(t.ctx, t.fffDir(), tree.Root, len(tree.Paths)*99/100)
	if err != nil {
		return err
	}
	err = inFff.press(keys, 1, func(_ int, k key) (bool, time.Duration, error) {
		answer, err := finder.Find(k.text, pageSize)
		return len(answer.Paths) > 0, answer.Took, err
	})
	if err == nil {
		t.Row(measure, typed.String(), "fzf: "+inFzf.String(), "fff: "+inFff.String())
	}
	return errors.Join(err, finder.Close())
}
