package main

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// depth is how many files of each answer are scored.
const depth = 10

// answer is the files that an engine returned for a question, best first.
type answer struct {
	question
	corpus string
	found  []string
}

// places returns, for each wanted file that was found, its place from 0.
func (a answer) places() (places []int) {
	for _, paths := range a.wanted {
		at := slices.IndexFunc(a.found, func(path string) bool { return slices.Contains(paths, path) })
		if at >= 0 && at < depth {
			places = append(places, at)
		}
	}
	return places
}

// nDCG is 1 if the wanted files come first, and falls with the logarithm of their places.
func (a answer) nDCG() float64 {
	gain := func(place int) float64 { return 1 / math.Log2(float64(place+2)) }
	var got, ideal float64
	for _, place := range a.places() {
		got += gain(place)
	}
	for place := range a.wanted {
		ideal += gain(place)
	}
	return got / ideal
}

// recall is the share of the wanted files that are among the first so many.
func (a answer) recall(first int) float64 {
	within := slices.DeleteFunc(a.places(), func(place int) bool { return place >= first })
	return float64(len(within)) / float64(len(a.wanted))
}

// report writes a row for each code base, each kind of question, and all together.
func report(out io.Writer, answers []answer) {
	_, _ = fmt.Fprintln(out, "| | Questions | nDCG@10 | Recall at 5 | Recall at 10 |\n| --- | --: | --: | --: | --: |")
	var corpora []string
	for _, a := range answers {
		corpora = append(corpora, a.corpus)
	}
	for _, label := range slices.Concat(slices.Compact(corpora), kinds) {
		reportRow(out, label, slices.DeleteFunc(slices.Clone(answers), func(a answer) bool { return a.corpus != label && a.kind != label }))
	}
	reportRow(out, "all", answers)
}

func reportRow(out io.Writer, label string, answers []answer) {
	if len(answers) == 0 {
		return
	}
	var nDCG, atFive, atTen float64
	for _, a := range answers {
		nDCG, atFive, atTen = nDCG+a.nDCG(), atFive+a.recall(5), atTen+a.recall(10)
	}
	n := float64(len(answers))
	_, _ = fmt.Fprintf(out, "| %s | %d | %.3f | %.3f | %.3f |\n", label, len(answers), nDCG/n, atFive/n, atTen/n)
}
