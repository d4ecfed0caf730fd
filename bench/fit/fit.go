package main

import (
	"maps"
	"math"
	"slices"

	"github.com/mentionls/mentionls/internal/ranking"
)

// weights has a weight for each signal, by its name.
type weights map[string]float64

// mix is each kind's part in the fit, however many prompts it has.
var mix = map[string]float64{replay: 4, question: 4, report: 3, everyday: 1.5, turn: 0.7, message: 0.5, symptom: 0.5, asks: 0.5}

// readRows is how many of the first rows were read. Only those have all the signals of the text, so only they can be compared by them.
const readRows = 20

var origins = []ranking.Origin{ranking.Text, ranking.Model, ranking.Mentions, ranking.Past}

func shipped() weights {
	w := weights{}
	for _, s := range ranking.All {
		w[s.Name] = s.Weight
	}
	return w
}

// fit returns the weights under which a softmax over the files makes the wanted ones likeliest. It fits one origin at a
// time, so the text's weights are the same with a model and a history as without. A signal that is left out weighs nothing.
func fit(examples []example, leftOut string) weights {
	w := weights{}
	for _, origin := range origins {
		var free []string
		var least []float64
		for _, s := range ranking.All {
			switch {
			case s.Origin != origin || s.Name == leftOut:
			case s.Fitted:
				free, least = append(free, s.Name), append(least, s.Least)
			default:
				w[s.Name] = s.Weight
			}
		}
		for i, weight := range descend(choicesOf(examples, origin, w.upTo(origin), free), least) {
			w[free[i]] = math.Round(weight*100) / 100
		}
	}
	return w
}

// upTo returns the weights of an origin and of those before it. The model counts only for itself, as most users have none.
func (w weights) upTo(origin ranking.Origin) weights {
	left := maps.Clone(w)
	for _, s := range ranking.All {
		if s.Origin > origin || s.Origin == ranking.Model && origin != ranking.Model {
			delete(left, s.Name)
		}
	}
	return left
}

// teaches reports whether an origin is fitted to an example. A commit changes tests and pages that
// its subject does not ask for, and that only its other files or its history can point to.
func (e example) teaches(origin ranking.Origin) bool {
	return e.Kind != replay || origin > ranking.Model
}

func (w weights) score(strengths map[string]float64) (score float64) {
	for _, s := range ranking.All {
		score += w[s.Name] * strengths[s.Name]
	}
	return score
}

// choice is an example as numbers. It has an element for each file in each list.
type choice struct {
	part      float64
	wanted    []bool
	held      []float64   // the score by the weights that are held still
	strengths [][]float64 // those of the free signals
}

func choicesOf(examples []example, origin ranking.Origin, held weights, free []string) (choices []choice) {
	counts := map[string]float64{}
	for _, e := range examples {
		counts[e.Kind]++
	}
	for _, e := range examples {
		if !e.teaches(origin) {
			continue
		}
		rows := len(e.paths)
		if origin <= ranking.Model {
			rows = min(rows, readRows)
		}
		c := choice{part: mix[e.Kind] / counts[e.Kind]}
		for row := range rows {
			strengths := make([]float64, len(free))
			for i, name := range free {
				strengths[i] = e.strengths[row][name]
			}
			c.wanted = append(c.wanted, slices.Contains(slices.Concat(e.Wanted...), e.paths[row]))
			c.held, c.strengths = append(c.held, held.score(e.strengths[row])), append(c.strengths, strengths)
		}
		if slices.Contains(c.wanted, true) {
			choices = append(choices, c)
		}
	}
	return choices
}

// descend minimizes the loss by Adam's method, from the least weights. None goes below zero, since no evidence speaks against a file.
func descend(choices []choice, least []float64) []float64 {
	const steps, rate, shrinking = 250, 0.3, 2e-3
	w, mean, square := slices.Clone(least), make([]float64, len(least)), make([]float64, len(least))
	for step := 1.0; step <= steps; step++ {
		gradient := make([]float64, len(w))
		for _, c := range choices {
			c.addGradient(w, gradient)
		}
		for i, g := range gradient {
			g += shrinking * w[i]
			mean[i], square[i] = 0.8*mean[i]+0.2*g, 0.95*square[i]+0.05*g*g
			move := mean[i] / (1 - math.Pow(0.8, step)) / (math.Sqrt(square[i]/(1-math.Pow(0.95, step))) + 1e-9)
			w[i] = max(w[i]-rate*(1-step/steps)*move, least[i])
		}
	}
	return w
}

// addGradient adds that of minus the logarithm of the wanted files' chance.
func (c choice) addGradient(w, gradient []float64) {
	odds := slices.Clone(c.held)
	for row, strengths := range c.strengths {
		for i, strength := range strengths {
			odds[row] += w[i] * strength
		}
	}
	best, all, wanted := slices.Max(odds), 0.0, 0.0
	for row := range odds {
		odds[row] = math.Exp(odds[row] - best)
		all += odds[row]
		if c.wanted[row] {
			wanted += odds[row]
		}
	}
	for row, strengths := range c.strengths {
		surplus := odds[row] / all
		if c.wanted[row] {
			surplus -= odds[row] / wanted
		}
		for i, strength := range strengths {
			gradient[i] += c.part * surplus * strength
		}
	}
}
