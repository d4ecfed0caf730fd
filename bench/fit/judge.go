package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/questions"
	"github.com/mentionls/mentionls/internal/cores"
)

// column is all the answers of one way of asking.
type column struct {
	title   string
	answers []questions.Answer
}

// judge asks real builds about repositories that their weights were not fitted to. Each repository of
// the bug reports gets a build that was fitted without it, and those that are held out get the one that ships.
func (o options) judge(ctx context.Context, out io.Writer, trees []*tree, examples []example) error {
	groups, judged := map[string][]*tree{}, []*tree{}
	for _, t := range trees {
		switch {
		case t.heldOut:
			groups[""], judged = append(groups[""], t), append(judged, t)
		case t.prompts != nil && t.prompts[0].Kind == report:
			groups[t.repository], judged = append(groups[t.repository], t), append(judged, t)
		}
	}
	columns := []column{{title: "A bare `@`"}, {title: "`search`"}, {title: "`@`, with the model"}, {title: "`search`, with the model"}}
	for repository, group := range groups {
		others := slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.repository == repository })
		binary, err := o.build(ctx, fit(others, ""))
		if err != nil {
			return err
		}
		for i, withModel := range []bool{false, true} {
			o.withModel = withModel
			picked, searched, err := o.answers(ctx, binary, group)
			if err != nil {
				return err
			}
			columns[2*i].answers, columns[2*i+1].answers = append(columns[2*i].answers, picked...), append(columns[2*i+1].answers, searched...)
		}
	}
	plain := make([][]questions.Answer, len(judged))
	err := cores.Each(ctx, cores.Count(), len(judged), func(_, i int) (err error) {
		plain[i], err = bm25(judged[i])
		return err
	})
	if err != nil {
		return err
	}
	columns = append(columns, column{"BM25", slices.Concat(plain...)})
	o.withModel = false
	if o.beside != "" {
		picked, searched, err := o.answers(ctx, o.beside, judged)
		if err != nil {
			return err
		}
		columns = append(columns, column{"The other's `@`", picked}, column{"The other's `search`", searched})
	}
	writeVerdict(out, columns)
	return nil
}

func writeVerdict(out io.Writer, columns []column) {
	_, _ = fmt.Fprint(out, "\nHow often a wanted file is first, and in the first five. For short questions it is nDCG@10.\n\n")
	head := []string{"Prompts", "Count"}
	for _, c := range columns {
		head = append(head, c.title)
	}
	writeHead(out, head)
	for _, kind := range kinds {
		var cells []string
		count := 0
		for _, c := range columns {
			answers := slices.DeleteFunc(slices.Clone(c.answers), func(a questions.Answer) bool { return a.Kind != kind })
			cells, count = append(cells, cellOf(answers, kind)), len(answers)
		}
		_, _ = fmt.Fprintf(out, "| %s | %d | %s |\n", kind, count, strings.Join(cells, " | "))
	}
}

func cellOf(answers []questions.Answer, kind string) string {
	var first, inFive, nDCG float64
	for _, a := range answers {
		first, inFive, nDCG = first+a.Recall(1), inFive+a.Recall(5), nDCG+a.NDCG()
	}
	count := float64(len(answers))
	if kind == question {
		return fmt.Sprintf("%.3f", nDCG/count)
	}
	return fmt.Sprintf("%.0f%%, %.0f%%", 100*first/count, 100*inFive/count)
}

func writeHead(out io.Writer, titles []string) {
	_, _ = fmt.Fprintf(out, "| %s |\n| --- |%s\n", strings.Join(titles, " | "), strings.Repeat(" --: |", len(titles)-1))
}
