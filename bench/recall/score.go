package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/mentionls/mentionls/bench/internal/questions"
)

// report writes a row for each code base, each kind of question, and all together.
func report(out io.Writer, answers []questions.Answer) {
	_, _ = fmt.Fprintln(out, "| | Questions | nDCG@10 | Recall at 5 | Recall at 10 |\n| --- | --: | --: | --: | --: |")
	var corpora []string
	for _, a := range answers {
		corpora = append(corpora, a.Corpus)
	}
	for _, label := range slices.Concat(slices.Compact(corpora), kinds) {
		reportRow(out, label, slices.DeleteFunc(slices.Clone(answers), func(a questions.Answer) bool { return a.Corpus != label && a.Kind != label }))
	}
	reportRow(out, "all", answers)
}

func reportRow(out io.Writer, label string, answers []questions.Answer) {
	if len(answers) == 0 {
		return
	}
	var nDCG, atFive, atTen float64
	for _, a := range answers {
		nDCG, atFive, atTen = nDCG+a.NDCG(), atFive+a.Recall(5), atTen+a.Recall(10)
	}
	n := float64(len(answers))
	_, _ = fmt.Fprintf(out, "| %s | %d | %.3f | %.3f | %.3f |\n", label, len(answers), nDCG/n, atFive/n, atTen/n)
}
