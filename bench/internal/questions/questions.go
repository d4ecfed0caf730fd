// Package questions reads the model-labelled questions and sentences, and scores answers to them.
package questions

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The sets of code bases.
const (
	Tuning  = "tuning"
	HeldOut = "held-out"
)

// Depth is how many files of each answer are scored.
const Depth = 10

// Corpus is one code base, with its questions.
type Corpus struct {
	Name, Set, Version string
	// Source lists the files and folders that hold its source.
	Source    []string
	Questions []Question
}

// Question is a text, and the files that it is about.
type Question struct {
	Kind, Text string
	// Wanted has one element for each file that answers the question. Each lists the paths of which any one will do.
	Wanted [][]string
}

func rowsOf(tsv string) (rows [][]string) {
	for line := range strings.Lines(tsv) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			rows = append(rows, strings.Split(line, "\t"))
		}
	}
	return rows
}

// Parse returns the code bases of one table with the questions of another, which must be of the kinds given.
func Parse(corporaTSV, questionsTSV string, kinds []string) ([]*Corpus, error) {
	var corpora []*Corpus
	for _, row := range rowsOf(corporaTSV) {
		if len(row) != 5 || row[1] != Tuning && row[1] != HeldOut {
			return nil, fmt.Errorf("%q is not a name, a set, an origin, a version and the source's paths", row)
		}
		corpora = append(corpora, &Corpus{Name: row[0], Set: row[1], Version: row[3], Source: strings.Split(row[4], ",")})
	}
	for _, row := range rowsOf(questionsTSV) {
		at := slices.IndexFunc(corpora, func(c *Corpus) bool { return c.Name == row[0] })
		if at < 0 || len(row) < 4 || !slices.Contains(kinds, row[1]) {
			return nil, fmt.Errorf("%q is not a code base, a kind, a question and its files", row)
		}
		q := Question{Kind: row[1], Text: row[2]}
		for _, paths := range row[3:] {
			q.Wanted = append(q.Wanted, strings.Split(paths, "|"))
		}
		corpora[at].Questions = append(corpora[at].Questions, q)
	}
	return corpora, nil
}

// Answer is the files that an engine returned for a question, best first.
type Answer struct {
	Question
	Corpus string
	Found  []string
}

// Places returns, for each wanted file that was found, its place from 0.
func (a Answer) Places() (places []int) {
	for _, paths := range a.Wanted {
		at := slices.IndexFunc(a.Found, func(path string) bool { return slices.Contains(paths, path) })
		if at >= 0 && at < Depth {
			places = append(places, at)
		}
	}
	return places
}

// NDCG is 1 if the wanted files come first, and falls with the logarithm of their places.
func (a Answer) NDCG() float64 {
	gain := func(place int) float64 { return 1 / math.Log2(float64(place+2)) }
	var got, ideal float64
	for _, place := range a.Places() {
		got += gain(place)
	}
	for place := range a.Wanted {
		ideal += gain(place)
	}
	return got / ideal
}

// Recall is the share of the wanted files that are among the first so many.
func (a Answer) Recall(first int) float64 {
	within := slices.DeleteFunc(a.Places(), func(place int) bool { return place >= first })
	return float64(len(within)) / float64(len(a.Wanted))
}
