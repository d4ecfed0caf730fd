package dialect

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
)

func TestWhereAMentionOpens(t *testing.T) {
	for before, want := range map[string][2]bool{
		"": {true, true}, "see ": {true, true}, "(": {true, true}, "見": {true, true}, "Files:": {false, true},
		"me": {false, false}, "a/": {false, false}, "`": {false, false}, `\`: {false, false},
	} {
		if got := [2]bool{Opens(before), MayOpen(before)}; got != want {
			t.Errorf("after %q, Opens and MayOpen give %v", before, got)
		}
	}
}

func TestLines(t *testing.T) {
	traits := Traits{Lines: MarkdownLines}
	got := []string{traits.Place(nil), traits.Place(&capabilities.Range{StartLine: 5, EndLine: 5}), traits.Place(&capabilities.Range{StartLine: 5, EndLine: 9})}
	if !slices.Equal(got, []string{"", "#L5", "#L5-L9"}) {
		t.Errorf("got %q", got)
	}
}

func TestUnescapeUndoesQuote(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		text := ""
		for range random.IntN(8) {
			text += string([]rune(`a "\é`)[random.IntN(5)])
		}
		quoted := Quote(text)
		if got := Unescape(quoted[1:len(quoted)-1], func(string) bool { return true }); got != text {
			t.Errorf("%q came back from %s as %q", text, quoted, got)
		}
	}
}

func TestTextRuns(t *testing.T) {
	for document, want := range map[string]string{
		"a_b [c *d* `e`":                        "a_b [c |d| ",
		"\ufeff---\nx: y\n---\n\n    code\n\nz": "z",
		"<!-- a --> b\n\n<p>c</p>":              " b\n",
		"- *a*":                                 "*a*|a",
	} {
		var got []string
		for _, run := range TextRuns(document) {
			got = append(got, document[run.Start:run.End])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q has the runs %q", document, got)
		}
	}
}
