package sections

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/mentionls/mentionls/bench/internal/report"
)

// other is the second side of a series.
const other = 1

// series holds the times of one kind of request. Its sides are the contenders that take turns: ours, and perhaps one other.
type series struct {
	name    string
	sides   int
	batches []batch
}

// batch holds the times from one start of the processes, by side, then by input, then by pass.
type batch [2][]times

// turns returns the sides in the order in which they go. Each goes first in every second turn.
func turns(sides, turn int) []int {
	order := []int{ours, other}[:sides]
	if turn%2 == 1 {
		slices.Reverse(order)
	}
	return order
}

// run adds a batch, in which each side gets every input once in each pass. The sides swap after a tenth of the inputs.
// That is often enough for the machine's drift to hit both, and seldom enough for each to pay for its own garbage collection.
func (s *series) run(inputs, passes int, measure func(side, input int) (time.Duration, error)) error {
	measured, stretch := batch{make([]times, inputs), make([]times, inputs)}, max(inputs/10, 1)
	for pass := range passes {
		for first := 0; first < inputs; first += stretch {
			for _, side := range turns(s.sides, len(s.batches)+pass+first/stretch) {
				for input := first; input < min(first+stretch, inputs); input++ {
					took, err := measure(side, input)
					if err != nil {
						return fmt.Errorf("%s: %w", s.nameOf(side), err)
					}
					measured[side][input] = append(measured[side][input], took)
				}
			}
		}
	}
	s.batches = append(s.batches, measured)
	return nil
}

// runChecked adds a batch, and fails a side that is quick only because it does not answer. Of the inputs that have an answer, each must find three in four.
func (s *series) runChecked(inputs, passes int, hasAnswer func(input int) bool, measure func(side, input int) (found bool, took time.Duration, err error)) error {
	var answered, asked [2]int
	err := s.run(inputs, passes, func(side, input int) (time.Duration, error) {
		found, took, err := measure(side, input)
		if hasAnswer(input) {
			answered[side], asked[side] = answered[side]+count(found), asked[side]+1
		}
		return took, err
	})
	for side := range s.sides {
		if err == nil && 4*answered[side] < 3*asked[side] {
			err = fmt.Errorf("%s: only %d of %d queries were answered", s.nameOf(side), answered[side], asked[side])
		}
	}
	return err
}

func (s *series) nameOf(side int) string {
	if side == other {
		return s.name + ", on the other side"
	}
	return s.name
}

// all returns every time of a side.
func (s *series) all(side int) (sample times) {
	for _, b := range s.batches {
		sample = append(sample, slices.Concat(b[side]...)...)
	}
	return sample
}

// perInput returns a side's median for each input. The batches must have had the same inputs.
func (s *series) perInput(side int) times {
	medians := make(times, len(s.batches[0][side]))
	for input := range medians {
		var sample times
		for _, b := range s.batches {
			sample = append(sample, b[side][input]...)
		}
		medians[input] = sample.median()
	}
	return medians
}

func (s *series) median() string { return report.Time(s.all(ours).median()) }

func (s *series) String() string { return s.all(ours).String() }

// ratios returns our time divided by the other side's in each batch, the lowest first. Every input counts the same, however
// long it takes. Its time is the lower quartile of its passes, because a busy machine only ever adds to a time.
func (s *series) ratios() (ratios []float64) {
	for _, b := range s.batches {
		var quartiles [2]times
		for side := range b {
			for _, passes := range b[side] {
				quartiles[side] = append(quartiles[side], passes.at(25))
			}
		}
		ratios = append(ratios, float64(quartiles[ours].geometricMean())/float64(quartiles[other].geometricMean()))
	}
	slices.Sort(ratios)
	return ratios
}

// Legend explains what a comparison prints.
const Legend = `A ratio above 1 means that this tree is slower than the other binary. Each of five batches starts new processes, and gives the
geometric mean of its inputs' ratios. "Ratio" is the middle batch, and "Range" runs from the lowest to the highest.
If the range reaches across the bound that you care about, run that section again on a quieter machine.`

func printComparison(out io.Writer, compared []*series) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tThis tree\tThe other\tRatio\tRange\tRatio at p95")
	for _, s := range compared {
		if len(s.batches) == 0 {
			continue
		}
		here, there, ratios := s.all(ours), s.all(other), s.ratios()
		fmt.Fprintf(table, "%s\t%s\t%s\t%.3f\t%.2f to %.2f\t%.2f\n", s.name, here, there,
			ratios[len(ratios)/2], ratios[0], ratios[len(ratios)-1], float64(here.at(95))/float64(there.at(95)))
	}
	_ = table.Flush()
}
