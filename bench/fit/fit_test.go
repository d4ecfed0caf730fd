package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/mentionls/mentionls/bench/internal/questions"
	"github.com/mentionls/mentionls/internal/ranking"
)

func TestTheFitFindsTheWeightsThatMadeTheChoices(t *testing.T) {
	truth := weights{ranking.Words.Name: 3, ranking.Pairs.Name: 0, ranking.Folder.Name: 1.5}
	random := seeded("test")
	var examples []example
	for range 1000 {
		e, best := example{Question: questions.Question{Kind: report}}, math.Inf(-1)
		for row := range 5 {
			strengths := map[string]float64{}
			for _, name := range slices.Sorted(maps.Keys(truth)) {
				strengths[name] = random.Float64()
			}
			e.paths, e.strengths = append(e.paths, fmt.Sprint(row)), append(e.strengths, strengths)
			// The greatest score with Gumbel's noise is a draw from the softmax.
			if score := truth.score(strengths) - math.Log(random.ExpFloat64()); score > best {
				best, e.Wanted = score, [][]string{{e.paths[row]}}
			}
		}
		examples = append(examples, e)
	}
	got := fit(examples, "")
	for name, want := range truth {
		if math.Abs(got[name]-want) > 0.4 {
			t.Errorf("%s weighs %v, want about %v", name, got[name], want)
		}
	}
	if left := fit(examples, ranking.Words.Name); left[ranking.Words.Name] != 0 {
		t.Errorf("a signal that was left out weighs %v", left[ranking.Words.Name])
	}
}

func TestAnExplanationIsReadBack(t *testing.T) {
	var sheet ranking.Sheet
	sheet.Add(ranking.PartOfName, "a", 0.25, "")
	sheet.Add(ranking.Words, "a", 1, "")
	sheet.Rank()
	got := parseStrengths(sheet.Files[0].Explain())
	if !maps.Equal(got, map[string]float64{ranking.PartOfName.Name: 0.25, ranking.Words.Name: 1}) || len(parseStrengths("already in the prompt")) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestBothSetsHaveEveryKindOfSentence(t *testing.T) {
	corpora, err := readLabelled("../..")
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, c := range corpora {
		for _, q := range c.Questions {
			counts[c.Set+" "+q.Kind]++
		}
	}
	if len(counts) != 2*len(labelledKinds) || slices.Min(slices.Collect(maps.Values(counts))) < 20 {
		t.Errorf("got %v", counts)
	}
}
