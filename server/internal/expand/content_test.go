package expand

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

var gap = regexp.MustCompile(`^… lines? (\d+)(?:-(\d+))?\n$`)

func TestFillingTheGapsOfACutPassageGivesItBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"\n", "}\n", "some plain words\n", "call(max_size)\n", "設計を直す\r\n"}), 30, 200).Draw(t, "lines")
		first, limit := rapid.IntRange(1, 2000).Draw(t, "first"), rapid.IntRange(minContent, 300).Draw(t, "limit")
		focus := first + rapid.IntRange(0, len(lines)-1).Draw(t, "focus")
		p := passage{text: strings.Join(lines, ""), first: first, focus: []capabilities.Range{{StartLine: focus, EndLine: focus}}, words: map[string]bool{"max_size": true}}
		shown := p.fit(limit, nil)
		if shown.cut != (tokens.Count(p.text) > limit) {
			t.Fatalf("cut is %v for %d tokens", shown.cut, tokens.Count(p.text))
		}
		restored := ""
		for line := range strings.Lines(shown.text) {
			if mark := gap.FindStringSubmatch(line); mark != nil {
				from, _ := strconv.Atoi(mark[1])
				to, _ := strconv.Atoi(mark[2]) // The mark of one line has no end.
				to = max(from, to)
				if limit >= 60 && from <= focus && focus <= to {
					t.Fatalf("the mentioned line is left out:\n%s", shown.text)
				}
				line = strings.Join(lines[from-first:to-first+1], "")
			}
			restored += line
		}
		if restored != p.text {
			t.Fatalf("the marks are wrong:\n%s", shown.text)
		}
	})
}

func FuzzPassage(f *testing.F) {
	f.Add("one\n\ntwo\r\nthree", "fix parseURL", uint8(3))
	f.Add(strings.Repeat("設計🧪", 200), "", uint8(90))
	f.Fuzz(func(t *testing.T, text, prompt string, limit uint8) {
		shown := passage{text: text, first: 1, words: wordsIn(proseOf(prompt, nil))}.fit(int(limit), nil)
		if !shown.cut && shown.text != text || utf8.ValidString(text) && !utf8.ValidString(shown.text) {
			t.Fatalf("%q became %+v", text, shown)
		}
	})
}

func patchOf(name string, added int) string {
	return fmt.Sprintf("diff --git a/%[1]s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1 +1,%[2]d @@\n-old\n", name, added) + strings.Repeat("+diff --git a/x b/x\n", added)
}

func TestACutDiffCountsEveryFileAndPutsSourceFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		patch, counts := "", []string{"4 files differ:\n"}
		for _, name := range rapid.Permutation([]string{"a.go", "my docs/b.md", "c.py", "package-lock.json"}).Draw(t, "order") {
			added := rapid.IntRange(1, 80).Draw(t, "added")
			patch, counts = patch+patchOf(name, added), append(counts, fmt.Sprintf("%s +%d -1\n", name, added))
		}
		text := cutDiff(project.Patch{Text: patch}, rapid.IntRange(80, 1500).Draw(t, "limit")).text
		patches, ok := strings.CutPrefix(text, strings.Join(counts, ""))
		_, afterLock, _ := strings.Cut(patches, fileHeading+"a/package-lock.json")
		if !ok || strings.Contains(afterLock, "\n"+fileHeading) {
			t.Fatalf("got:\n%s", text)
		}
	})
}

func TestEachPatchOfADiffKnowsItsOffset(t *testing.T) {
	for _, header := range []string{"", "commit 1\n\n"} {
		diff := header + patchOf("a.go", 2) + patchOf("b.go", 3)
		got, files := splitDiff(diff)
		for _, file := range files {
			if file.start != len(got) {
				t.Errorf("%s starts at %d, want %d", file.name, file.start, len(got))
			}
			got += file.text
		}
		if got != diff {
			t.Errorf("%q became %q", diff, got)
		}
	}
}

var encodedRun = regexp.MustCompile(`[A-Za-z0-9+/=]{400,}`)

func FuzzWithoutEncodedData(f *testing.F) {
	f.Add("é " + strings.Repeat("A", 399) + "," + strings.Repeat("b+/=", 100) + "\n")
	f.Fuzz(func(t *testing.T, text string) {
		if got, want := withoutEncodedData(text), encodedRun.ReplaceAllString(text, "(encoded data)"); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func FuzzNotebookOutput(f *testing.F) {
	f.Add(`{"text": ["1%\r", "100%\n"]}`)
	f.Add(`{"text": "` + strings.Repeat(`line\n`, 40) + `"}`)
	f.Add(`{"data": {"image/png": "` + strings.Repeat("A", 500) + `"}}`)
	f.Add(`{"data": {"text/plain": ["a"]}}, {"ename": "KeyError", "evalue": "b"}`)
	f.Fuzz(func(t *testing.T, outputs string) {
		var book notebook
		if json.Unmarshal([]byte(`{"cells": [{"source": ["a\n", "b"], "outputs": [`+outputs+`]}]}`), &book) != nil || len(book.Cells) != 1 {
			return
		}
		shown, ok := strings.CutPrefix(book.text(true), book.text(false))
		if !ok || strings.Count(shown, "\n") > (maxOutputLines+1)*len(book.Cells[0].Outputs) || encodedRun.MatchString(shown) {
			t.Fatalf("got %q", book.text(true))
		}
		for line := range strings.Lines(shown) {
			if !strings.HasPrefix(line, "#> ") || strings.Contains(line, "\r") {
				t.Fatalf("%q could pass for a cell's source", line)
			}
		}
	})
}
