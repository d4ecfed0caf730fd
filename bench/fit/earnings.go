package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/ranking"
)

// outcome is how some weights did on one example: the wanted file's place from 0, and the bits that it takes to single it out.
type outcome struct {
	kind  string
	place int
	bits  float64
}

func (e example) outcome(w weights) outcome {
	const maxBits = 12
	rows := make([]int, len(e.paths))
	scores := make([]float64, len(e.paths))
	all, wanted := 0.0, 0.0
	isWanted := func(row int) bool { return slices.Contains(slices.Concat(e.Wanted...), e.paths[row]) }
	for row := range rows {
		rows[row], scores[row] = row, w.score(e.strengths[row])
		all += math.Exp(scores[row])
		if isWanted(row) {
			wanted += math.Exp(scores[row])
		}
	}
	// Ties go by path, since the list's own order would give the shipped weights a say.
	slices.SortFunc(rows, func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(e.paths[a], e.paths[b]))
	})
	place := slices.IndexFunc(rows, isWanted)
	if place < 0 {
		return outcome{e.Kind, math.MaxInt, maxBits}
	}
	return outcome{e.Kind, place, min(math.Log2(all/wanted), maxBits)}
}

// crossed ranks each example that an origin is fitted to, by weights that were fitted without its repository and without one signal.
func crossed(examples []example, origin ranking.Origin, leftOut string) (outcomes []outcome) {
	const folds = 3
	var repositories []string
	for _, e := range examples {
		if !slices.Contains(repositories, e.repository) {
			repositories = append(repositories, e.repository)
		}
	}
	for fold := range folds {
		inFold := func(e example) bool { return slices.Index(repositories, e.repository)%folds == fold }
		w := fit(slices.DeleteFunc(slices.Clone(examples), inFold), leftOut).upTo(origin)
		for _, e := range examples {
			if inFold(e) && e.teaches(origin) {
				outcomes = append(outcomes, e.outcome(w))
			}
		}
	}
	return outcomes
}

// summary is the mean bits of the mix, and for each kind the percentage that came first.
type summary struct {
	bits  float64
	first map[string]float64
}

func summarize(outcomes []outcome) summary {
	s, counts, parts := summary{first: map[string]float64{}}, map[string]float64{}, 0.0
	for _, o := range outcomes {
		counts[o.kind]++
	}
	for _, o := range outcomes {
		part := mix[o.kind] / counts[o.kind]
		s.bits, parts = s.bits+part*o.bits, parts+part
		if o.place == 0 {
			s.first[o.kind] += 100 / counts[o.kind]
		}
	}
	s.bits /= parts
	return s
}

// reportEarnings says what is lost when each fitted signal is left out and the others are fitted again.
func reportEarnings(ctx context.Context, out io.Writer, examples []example, w weights) error {
	rows := make([]string, len(ranking.All))
	whole := map[ranking.Origin]summary{}
	for _, origin := range origins {
		whole[origin] = summarize(crossed(examples, origin, ""))
	}
	err := cores.Each(ctx, cores.Count(), len(rows), func(_, i int) error {
		s := ranking.All[i]
		if !s.Fitted {
			return nil
		}
		with, without := whole[s.Origin], summarize(crossed(examples, s.Origin, s.Name))
		rows[i] = fmt.Sprintf("| %s | %.2f | %.3f |", s.Name, w[s.Name], without.bits-with.bits)
		for _, kind := range kinds {
			rows[i] += fmt.Sprintf(" %+.0f |", with.first[kind]-without.first[kind])
		}
		rows[i] += "\n"
		return nil
	})
	_, _ = fmt.Fprint(out, "\nWhat each signal earns: in bits of the choice, and in points of the share that comes first.\n\n")
	writeHead(out, append([]string{"Signal", "Weight", "Bits"}, kinds...))
	for _, row := range rows {
		_, _ = io.WriteString(out, row)
	}
	return err
}
