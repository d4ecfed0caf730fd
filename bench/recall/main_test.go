package main

import (
	"strings"
	"testing"

	"github.com/mentionls/mentionls/bench/internal/questions"
)

func TestWholeCodeBasesAreHeldOut(t *testing.T) {
	corpora, err := questions.Parse(corporaTSV, questionsTSV, kinds)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, c := range corpora {
		counts[c.Set] += len(c.Questions)
	}
	if all := counts[questions.Tuning] + counts[questions.HeldOut]; len(corpora) < 20 || all < 500 || counts[questions.HeldOut] < 200 {
		t.Errorf("%d code bases have these questions: %v", len(corpora), counts)
	}
}

func TestScores(t *testing.T) {
	found := strings.Fields("a b c d e f g h i j k")
	for _, c := range []struct {
		wanted [][]string
		row    string
	}{
		{[][]string{{"a"}}, "1.000 | 1.000 | 1.000"},
		{[][]string{{"c"}}, "0.500 | 1.000 | 1.000"},
		{[][]string{{"k"}}, "0.000 | 0.000 | 0.000"},
		{[][]string{{"g", "a"}}, "1.000 | 1.000 | 1.000"},
		{[][]string{{"g"}, {"a"}}, "0.818 | 0.500 | 1.000"},
	} {
		var out strings.Builder
		reportRow(&out, "all", []questions.Answer{{Question: questions.Question{Wanted: c.wanted}, Found: found}})
		if want := "| all | 1 | " + c.row + " |\n"; out.String() != want {
			t.Errorf("%v: got %q, want %q", c.wanted, out.String(), want)
		}
	}
}
