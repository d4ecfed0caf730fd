package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

var (
	//go:embed corpora.tsv
	corporaTSV string
	//go:embed questions.tsv
	questionsTSV string
)

// The sets of code bases.
const (
	tuning  = "tuning"
	heldOut = "held-out"
)

var kinds = []string{"name", "behaviour", "architecture"}

// corpus is one code base, with its questions.
type corpus struct {
	name, set string
	// source lists the files and folders that hold its source.
	source    []string
	questions []question
}

type question struct {
	kind, text string
	// wanted has one element for each file that answers the question. Each lists the paths of which any one will do.
	wanted [][]string
}

func rowsOf(tsv string) (rows [][]string) {
	for line := range strings.Lines(tsv) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			rows = append(rows, strings.Split(line, "\t"))
		}
	}
	return rows
}

func parseCorpora(corporaTSV, questionsTSV string) ([]*corpus, error) {
	var corpora []*corpus
	for _, row := range rowsOf(corporaTSV) {
		if len(row) != 5 || row[1] != tuning && row[1] != heldOut {
			return nil, fmt.Errorf("corpora.tsv: %q is not a name, a set, an origin, a version and the source's paths", row)
		}
		corpora = append(corpora, &corpus{name: row[0], set: row[1], source: strings.Split(row[4], ",")})
	}
	for _, row := range rowsOf(questionsTSV) {
		at := slices.IndexFunc(corpora, func(c *corpus) bool { return c.name == row[0] })
		if at < 0 || len(row) < 4 || !slices.Contains(kinds, row[1]) {
			return nil, fmt.Errorf("questions.tsv: %q is not a code base, a kind, a question and its files", row)
		}
		q := question{kind: row[1], text: row[2]}
		for _, paths := range row[3:] {
			q.wanted = append(q.wanted, strings.Split(paths, "|"))
		}
		corpora[at].questions = append(corpora[at].questions, q)
	}
	return corpora, nil
}
