package sections

import (
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/product"
	"github.com/mentionls/mentionls/bench/internal/queries"
	"github.com/mentionls/mentionls/bench/internal/report"
	"github.com/mentionls/mentionls/bench/internal/trees"
)

type source struct {
	name, about string
}

// heldOut is the tree whose misses are never printed, so that nobody tunes on it.
const heldOut = "jdk"

// sources are the trees that bench/run fetches.
func sources() []source {
	return []source{{"linux", "C"}, {"golang", "Go"}, {"django", "Python"}, {"monaco", "JavaScript"}, {heldOut, "Java, kept out of the tuning"}}
}

// The contenders, as places in a standing. Ours is also the first side of a series.
const (
	ours = iota
	fzf
	fff
	contenders
)

// standing is each contender's score on the same queries.
type standing [contenders]queries.Score

func (s *standing) add(ranks [contenders]int) {
	for i, rank := range ranks {
		s[i].Add(rank)
	}
}

// cells returns a label, and then each contender's share first, share in the first five and mean reciprocal rank.
func (s *standing) cells(label string) []string {
	cells := []string{label}
	for _, score := range s {
		cells = append(cells, fmt.Sprintf("%.1f%%, %.1f%%, %.3f", percent(score.First, score.Asked), percent(score.FirstFive, score.Asked), score.MRR()))
	}
	return cells
}

func (t *trial) rankingRow(label string, s *standing) {
	cells := s.cells(fmt.Sprintf("%s, %d queries", label, s[ours].Asked))
	t.Row(cells[0], cells[1+ours], "fzf: "+cells[1+fzf], "fff: "+cells[1+fff])
}

// ranking gives all three pickers the same files, empty and with no history, and has them list files only. A result is right if the same way
// of asking gives the same query for it, as for two files of one name. It prints a row for each tree and each way, and puts two on the page.
func ranking(t *trial) error {
	t.Say("Seeded queries in [nine ways of asking](../bench/internal/queries/ways.go), in Linux, Go, Django, Monaco and OpenJDK. fzf runs with `--scheme=path`.")
	t.Say("A cell is how often the file is first, how often in the first five, and its mean reciprocal rank.")
	var total standing
	byWay := map[string]*standing{}
	for _, way := range queries.Ways() {
		byWay[way] = new(standing)
	}
	table := report.Table{{"", "mentionls", "fzf", "fff"}}
	for _, source := range sources()[sized(t, 0, 2):sized(t, 5, 4)] {
		var inTree standing
		err := t.scoped(func() error {
			return t.rank(source.name, func(q queries.Query, ranks [contenders]int) {
				total.add(ranks)
				inTree.add(ranks)
				byWay[q.Way].add(ranks)
			})
		})
		if err != nil {
			return err
		}
		version, err := t.store.Version(source.name)
		if err != nil {
			return err
		}
		table = append(table, inTree.cells(fmt.Sprintf("%s (%s)", version, source.about)))
		if source.name == heldOut {
			t.rankingRow("OpenJDK, held out of tuning", &inTree)
		}
	}
	t.rankingRow("All", &total)
	for _, way := range queries.Ways() {
		table = append(table, byWay[way].cells(way))
	}
	fmt.Fprintln(t.Log, table)
	return nil
}

// rank asks each contender for files of one source, and reports where each put the answer.
func (t *trial) rank(source string, tell func(queries.Query, [contenders]int)) error {
	tree, err := t.tree("names-"+source, func(root string) error {
		paths, err := t.store.Names(source)
		if err != nil {
			return err
		}
		return trees.Touch(root, paths)
	})
	if err != nil {
		return err
	}
	pickers, err := t.pickers(tree)
	if err != nil {
		return err
	}
	asked := queries.Generate(tree.Paths, sized(t, 100, 3), seed)
	ranks := make([][contenders]int, len(asked))
	var asking errgroup.Group
	for contender, find := range pickers {
		asking.Go(func() error {
			for i, q := range asked {
				paths, err := find(q.Text)
				if err != nil {
					return err
				}
				ranks[i][contender] = q.Rank(paths)
			}
			return nil
		})
	}
	if err := asking.Wait(); err != nil {
		return err
	}
	printed := 0
	for i, q := range asked {
		tell(q, ranks[i])
		rank := ranks[i][ours]
		if source != heldOut && printed < t.Worst && (rank == 0 || rank > 5) {
			printed++
			fmt.Fprintf(t.Log, "%s, %s: %q should find %s; mentionls, fzf and fff rank it %v\n", source, q.Way, q.Text, q.Target, ranks[i])
		}
	}
	return nil
}

func (t *trial) pickers(tree trees.Tree) (find [contenders]func(query string) ([]string, error), err error) {
	server, err := t.inProcess(t.install("names"), tree)
	if err != nil {
		return find, err
	}
	finder, err := peers.StartFff(t.ctx, t.fffDir(), tree.Root, len(tree.Paths))
	if err != nil {
		return find, err
	}
	t.cleanup(finder.Close)
	filter := peers.NewFzf(tree.Paths)
	find[ours] = func(query string) ([]string, error) {
		paths, _, err := server.Complete(product.Params{"query": query, "kinds": []string{"file"}, "limit": queries.Depth})
		return paths, err
	}
	find[fzf] = func(query string) ([]string, error) { return filter.Find(t.ctx, query, queries.Depth) }
	find[fff] = func(query string) ([]string, error) {
		answer, err := finder.Find(query, queries.Depth)
		return answer.Paths, err
	}
	return find, nil
}
