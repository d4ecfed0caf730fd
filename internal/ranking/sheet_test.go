package ranking

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/internal/testmain"
)

func TestMain(m *testing.M) { testmain.Run(m) }

func ofOrigin(origin Origin) *rapid.Generator[*Signal] {
	return rapid.SampledFrom(slices.DeleteFunc(slices.Clone(All), func(s *Signal) bool { return s.Origin != origin || s == Clear }))
}

func addSome(t *rapid.T, s *Sheet, origin Origin) {
	for range rapid.IntRange(1, 30).Draw(t, "count") {
		s.Add(ofOrigin(origin).Draw(t, "signal"), fmt.Sprint(rapid.IntRange(0, 5).Draw(t, "file")), rapid.Float64Range(0.01, 1).Draw(t, "strength"), "")
	}
}

func TestThePastNeverDisplacesAFileThatIsClearlyMeant(t *testing.T) {
	sure := 0
	rapid.Check(t, func(t *rapid.T) {
		s := &Sheet{Possible: rapid.IntRange(0, 5000).Draw(t, "possible")}
		addSome(t, s, Text)
		s.Rank()
		first, certainty := s.Files[0].Path, s.certainty()
		addSome(t, s, Past)
		s.Rank()
		if certainty >= 0.81 {
			sure++
			if s.Files[0].Path != first {
				t.Fatalf("%s displaced %s, whose chance was %v", s.Files[0].Explain(), s.Get(first).Explain(), certainty)
			}
		}
	})
	if sure == 0 {
		t.Error("no file was clearly meant")
	}
}

func TestThePastBreaksTiesBehindAClearFileToo(t *testing.T) {
	var s Sheet
	s.Add(IsDefined, "meant", 1, "")
	s.Add(Words, "a", 0.5, "")
	s.Add(Words, "b", 0.5, "")
	s.Add(Used, "b", 1, "")
	s.Rank()
	if s.Files[0].Path != "meant" || s.Files[1].Path != "b" {
		t.Errorf("%s and %s come first", s.Files[0].Path, s.Files[1].Path)
	}
}

func TestTheStrongestEvidenceOfASignalCountsOnce(t *testing.T) {
	var s Sheet
	for _, strength := range []float64{0.25, 1, 0.5} {
		s.Add(Trace, "a", strength, fmt.Sprint("frame ", strength))
	}
	s.Rank()
	if s.Files[0].Score != Trace.Weight || s.Files[0].Reason() != "frame 1" || s.Files[0].Explain() != "trace 1.000" {
		t.Errorf("got %+v", s.Files[0])
	}
}

func TestTheWeightsAreThoseOfTheTable(t *testing.T) {
	count := 0
	for _, s := range All {
		if s.Fitted {
			count++
		}
		if s.Weight <= 0 || s.Weight < s.Least {
			t.Errorf("%q weighs %v; run bench/fit, and delete a signal that earns nothing", s.Name, s.Weight)
		}
	}
	if count != len(fitted) {
		t.Errorf("%d signals have %d fitted weights", count, len(fitted))
	}
}
