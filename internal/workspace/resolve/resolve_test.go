package resolve

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/testmain"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
)

func TestMain(m *testing.M) { testmain.Run(m) }

var dialects = rapid.Map(rapid.SampledFrom(agents.Dialects()), func(traits *dialect.Traits) capabilities.Dialect { return traits.Name })

// emptyFiles returns a tree of empty files.
func emptyFiles(paths ...string) map[string]string {
	tree := map[string]string{}
	for _, path := range paths {
		tree[path] = ""
	}
	return tree
}

func resolved(t rapid.TB, v *view.View, text string) capabilities.Resolution {
	t.Helper()
	found, err := New(v, nil).Resolve(context.Background(), text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return found
}

func parsed(t rapid.TB, v *view.View, text string) []capabilities.Mention {
	t.Helper()
	mentions, err := New(v, nil).Parse(context.Background(), text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return mentions
}

func pathOf(found capabilities.Resolution) string {
	if found.Item == nil {
		return ""
	}
	return found.Item.Path
}

// awkwardPaths returns paths whose names hold the marks that mentions give a meaning.
// The pieces in unixOnly are those that Windows forbids in a name.
func awkwardPaths(count int, unixOnly ...string) (paths []string) {
	pieces := []string{"a", "b.go", " ", "#", "#L5", "@", "(", ")", "(4,2)", "[", "]", "{", "}", "'", "`", ",", ";", "!", "%20", "%", "&", "~", "$", "-", ".", "é", "設計", "。", "🧪", "\u202f"}
	ending := "x" // Windows drops a dot or a space at the end of a name.
	if runtime.GOOS != "windows" {
		pieces, ending = append(pieces, unixOnly...), ""
	}
	names := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4), func(drawn []string) string { return strings.Join(drawn, "") + ending }).
		Filter(func(name string) bool { return name != "." && name != ".." })
	taken := map[string]bool{}
	for seed := 0; len(paths) < count; seed += 2 {
		top := names.Example(seed)
		if taken[top] {
			continue
		}
		taken[top] = true
		if len(paths)%3 == 0 {
			top += "/" + names.Example(seed+1)
		}
		paths = append(paths, top)
	}
	return paths
}

func TestWhatADialectWritesResolvesBackExactly(t *testing.T) {
	paths := awkwardPaths(300, `"`, `\`, "*", ":7", ":", "?", "<", ">", "|", "\t")
	v := viewtest.Of(t, emptyFiles(paths...))
	for _, traits := range agents.Dialects() {
		v.Dialect = traits.Name
		for _, path := range paths {
			folder, _, _ := strings.Cut(path, "/")
			for _, path := range slices.Compact([]string{folder, path}) {
				entry, err := v.Lookup(view.Place{Root: v.Current(), Path: path})
				viewtest.Must(t, err)
				ranges := []*capabilities.Range{nil}
				if !entry.Folder && traits.Lines.Start != "" {
					ranges = append(ranges, &capabilities.Range{StartLine: 2, EndLine: 3})
				}
				for _, lines := range ranges {
					written := v.Item(entry, lines).InsertText
					if found := resolved(t, v, written); !found.Exact || pathOf(found) != path || !reflect.DeepEqual(found.Range, lines) {
						t.Errorf("%s writes %q as %q, which is %s: %q, lines %v", traits.Name, path, written, found.Status, pathOf(found), found.Range)
					}
				}
			}
		}
	}
}

func TestAMentionResolvesBackFromAnyDocument(t *testing.T) {
	paths := []string{"a.go", "sub/a.go", "sub/sub/a.go", "sub/my notes.md", "other/b.go", "CLAUDE.md", "sub/CLAUDE.md", "sub/GEMINI.md", "sub/sub/plan.md"}
	current := viewtest.Open(t, viewtest.Write(t, t.TempDir(), emptyFiles(paths...)))
	other := viewtest.Of(t, emptyFiles(paths...)).Current()
	for _, traits := range agents.Dialects() {
		for _, from := range paths {
			v := current()
			v.Dialect, v.Roots = traits.Name, append(v.Roots, other)
			viewtest.Must(t, v.SetOrigin(t.Context(), "", from, ""))
			for _, root := range v.Roots {
				for _, path := range paths {
					entry, err := v.Lookup(view.Place{Root: root, Path: path})
					viewtest.Must(t, err)
					item := v.Item(entry, nil)
					if found := resolved(t, v, item.InsertText); !found.Exact || found.Item.Ref != item.Ref {
						t.Errorf("in %s, %s writes %s as %q, which is %s: %q", from, traits.Name, item.Ref.ID, item.InsertText, found.Status, pathOf(found))
					}
				}
			}
		}
	}
}

var shop = map[string]string{
	"README.md": "# Shop\n", "src/cart.go": "package src\n\nfunc Add() {}\n", "src/util.py": "", "lib/util.py": "", "my docs/plan.md": "", "設計.md": "",
	"src/main/com/shop/Cart.java": "package com.shop;\n", ".env": "A=1\nB=2\n",
}

// checkSpans fails unless the mentions are in order, apart, and each where its span says.
func checkSpans(t rapid.TB, text string, mentions []capabilities.Mention) {
	t.Helper()
	units, end := utf16.Encode([]rune(text)), 0
	for _, m := range mentions {
		if m.Span.Start < end || m.Span.End <= m.Span.Start || m.Span.End > len(units) || string(utf16.Decode(units[m.Span.Start:m.Span.End])) != m.Text {
			t.Fatalf("in %q, %q has the span %v, after one that ends at %d", text, m.Text, m.Span, end)
		}
		if (m.Status == capabilities.StatusResolved) != (m.Item != nil) {
			t.Fatalf("in %q, %q is %s with the item %v", text, m.Text, m.Status, m.Item)
		}
		end = m.Span.End
	}
}

func TestSpansAreOrderedDisjointAndHoldTheirText(t *testing.T) {
	v := viewtest.Of(t, shop)
	pieces := rapid.SampledFrom([]string{
		" ", " @README.md", "@src/cart.go", " src/cart.go", `@"my docs/plan.md"`, "@設計.md", "@gone.go", "[@a](README.md)", "@src/", "@", "#L1", "#Add", ":2",
		"\n", ",", ".", "(", ")", `"`, "`", "**", "🧪", "を直して", "—", `\`,
	})
	rapid.Check(t, func(t *rapid.T) {
		v.Dialect = dialects.Draw(t, "dialect")
		text := strings.Join(rapid.SliceOfN(pieces, 5, 40).Draw(t, "text"), "")
		checkSpans(t, text, parsed(t, v, text))
	})
}

func TestProseAroundAMentionIsNoPartOfIt(t *testing.T) {
	mentions := []string{"@README.md", "@src/cart.go#L1-2", "@src/cart.go#Add", `@"my docs/plan.md"`, "@設計.md"}
	v := viewtest.Of(t, shop)
	for _, written := range mentions {
		for _, before := range []string{"", "🧪 ", "(", "**", "見て", "Files:"} {
			for _, after := range []string{"", ".", ", and", ")", "**", "?!", "—then", "を直して", "'s", "...", "\r\n"} {
				if got := parsed(t, v, before+written+after); len(got) != 1 || got[0].Text != written || !got[0].Exact {
					t.Errorf("%q has the mentions %+v", before+written+after, got)
				}
			}
		}
		for _, form := range []string{"`%s`", "```\n%s\n```", "me%s", `\%s`, "a/%s"} {
			if got := parsed(t, v, fmt.Sprintf(form, written)); len(got) != 0 {
				t.Errorf("%q has the mentions %+v", fmt.Sprintf(form, written), got)
			}
		}
	}
}

func TestNothingResolvesOutsideTheRoots(t *testing.T) {
	parent := viewtest.Write(t, t.TempDir(), emptyFiles("root/in/a.go", "root-2/hidden.go", "hidden.go", "in/hidden.go"))
	v := viewtest.Open(t, filepath.Join(parent, "root"))()
	starts := rapid.SampledFrom([]string{"", "/", "../", filepath.ToSlash(parent) + "/", v.Current().Shown, v.Current().Shown + "/", dialect.URI(filepath.ToSlash(parent)) + "/"})
	steps := rapid.SampledFrom([]string{"../", "./", "in/", "root/", "root-2/", "-2/", `..\`, "%2e%2e/", "/"})
	forms := rapid.SampledFrom([]string{"%s", "@%s", `@"%s"`, "[@a](%s)", "%s:1:2", `File "%s", line 1`})
	rapid.Check(t, func(t *rapid.T) {
		v.Dialect = dialects.Draw(t, "dialect")
		folder := starts.Draw(t, "start") + strings.Join(rapid.SliceOfN(steps, 0, 4).Draw(t, "steps"), "")
		form := forms.Draw(t, "form")
		for _, name := range []string{"hidden.go", "hid*.go", "a.go", ""} {
			text := fmt.Sprintf(form, folder+name)
			found := resolved(t, v, text)
			checkInside(t, v, text, found)
			if name == "hidden.go" && found.Status == capabilities.StatusResolved {
				t.Fatalf("%q is %+v", text, found.Item)
			}
		}
	})
	for _, text := range []string{"@../hidden.go", "@in/../../hidden.go", v.Current().Shown + "-2/hidden.go"} {
		if found := resolved(t, v, text); found.Status != capabilities.StatusOutside {
			t.Errorf("%q is %s", text, found.Status)
		}
	}
}

// checkInside fails unless the item and each candidate is an entry of the current root.
func checkInside(t rapid.TB, v *view.View, text string, found capabilities.Resolution) {
	t.Helper()
	items := found.Candidates
	if found.Item != nil {
		items = append(items, *found.Item)
	}
	for _, item := range items {
		if view.IsEntry(item) && item.Path != "" && (!filepath.IsLocal(item.Path) || !v.Current().Has(item.Path)) {
			t.Fatalf("%q leads to %+v", text, item)
		}
	}
}

func TestATailResolvesOnlyWhenOnePathEndsInIt(t *testing.T) {
	paths := []string{"app/core/a.go", "app/score/a.go", "lib/core/a.go", "lib/core/b.go", "lib/deep/core/b.go", "lib/deep/ab.go", "app/c.go"}
	v := viewtest.Of(t, emptyFiles(paths...))
	for _, path := range paths {
		for tail, more := path, true; more; _, tail, more = strings.Cut(tail, "/") {
			want := slices.DeleteFunc(slices.Clone(paths), func(other string) bool { return !strings.HasSuffix("/"+other, "/"+tail) })
			spellings := []string{tail}
			// Whether a whole path in another letter case exists as it stands depends on the file system.
			if tail != path {
				spellings = append(spellings, strings.ToUpper(tail))
			}
			for _, written := range spellings {
				found := resolved(t, v, "@"+written)
				var got []string
				for _, candidate := range found.Candidates {
					got = append(got, candidate.Path)
				}
				if len(want) == 1 {
					got = append(got, pathOf(found))
				}
				slices.Sort(got)
				if !slices.Equal(got, want) || (found.Status == capabilities.StatusAmbiguous) != (len(want) > 1) || tail != path && found.Exact {
					t.Errorf("%s is %s, exact %v: %q, want %q", written, found.Status, found.Exact, got, want)
				}
			}
		}
	}
}

func TestLeadingFoldersAreDroppedFromOutputButNotFromAMention(t *testing.T) {
	v := viewtest.Of(t, shop)
	for text, want := range map[string]string{"build/src/cart.go": "src/cart.go", "@build/src/cart.go": "", "lib/src/cart.go": "", "../src/cart.go": "", "build/cart.go": ""} {
		if found := resolved(t, v, text); pathOf(found) != want || found.Exact {
			t.Errorf("%s is %+v, want %q", text, found, want)
		}
	}
}

func TestCandidatesAreLimited(t *testing.T) {
	tree := emptyFiles("cart.go")
	for i := range maxAmbiguous + 5 {
		tree[fmt.Sprintf("d%d/same.go", i)] = ""
	}
	v := viewtest.Of(t, tree)
	if found := resolved(t, v, "@same.go"); len(found.Candidates) != maxAmbiguous || !strings.HasPrefix(found.Reason, "55 paths") {
		t.Errorf("got %d candidates, because %q", len(found.Candidates), found.Reason)
	}
	text := ""
	for i := range 501 {
		text += fmt.Sprintf("@gone%d/cart.go ", i)
	}
	if got := parsed(t, v, text); len(got[499].Candidates) == 0 || len(got[500].Candidates) != 0 {
		t.Errorf("the last two are %+v", got[499:])
	}
}

func TestARestrictedFileTellsNeitherItsLinesNorItsSymbols(t *testing.T) {
	v := viewtest.Of(t, shop)
	if found := resolved(t, v, "@src/cart.go#L1"); found.Lines == nil || *found.Lines != 3 {
		t.Errorf("a plain file is %+v", found)
	}
	for _, text := range []string{"@.env#L1", "@.env#A", "@.env#Absent"} {
		if found := resolved(t, v, text); pathOf(found) != ".env" || found.Lines != nil || found.Candidates != nil {
			t.Errorf("%s is %+v", text, found)
		}
	}
}

func TestEveryFormOfFrameFindsTheProjectsFileAndNoLibrarys(t *testing.T) {
	v := viewtest.Of(t, shop)
	folders := map[string]bool{
		"": true, "./": true, "/ci/job/": true, `C:\ci\job\`: true, v.Current().Shown + "/": true,
		"/ci/node_modules/dep/": false, "/opt/site-packages/dep/": false, "/home/u/go/pkg/mod/dep@v1.0.0/": false,
	}
	for _, form := range []string{
		`  File "%s", line 27, in add`, "    at add (%s:27:5)", "%s:27:5: undefined", "\t%s:27 +0x1d", "  --> %s:27:5", "%s(27,5): error", "[ERROR] %s:[27,5] no",
		"   at Add() in %s:line 27", "Error in %s on line 27", "\x1b[1m%s:27:5:\x1b[0m failed",
	} {
		for folder, own := range folders {
			line := fmt.Sprintf(form, folder+"src/cart.go")
			frames := New(v, nil).Frames(t.Context(), line+"\n"+line+" \n")
			if own && (len(frames) != 1 || frames[0].File.Path != "src/cart.go" || frames[0].Line != 27) || !own && len(frames) != 0 {
				t.Errorf("%q has the frames %+v", line, frames)
			}
		}
	}
	for line, want := range map[string]int{"\tat com.shop.Cart.add(Cart.java:9)": 1, "\tat org.dep.Cart.add(Cart.java:9)": 0, "see @src/cart.go:2": 0} {
		if frames := New(v, nil).Frames(t.Context(), line); len(frames) != want {
			t.Errorf("%q has the frames %+v", line, frames)
		}
	}
}

func TestParseStopsWhenItIsCancelled(t *testing.T) {
	v := viewtest.Of(t, shop)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(v, nil).Parse(ctx, "@README.md"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	v := viewtest.Of(f, shop)
	for i := range len(agents.Dialects()) {
		f.Add("🧪 (@README.md,@src/cart.go#Add) `@a.go` src/util.py [@a](設計.md) @\"my docs/plan.md\" @src/*.go @gone.goを", uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, which uint8) {
		v.Dialect = agents.Dialects()[int(which)%len(agents.Dialects())].Name
		if mentions := parsed(t, v, text); utf8.ValidString(text) {
			checkSpans(t, text, mentions)
		}
	})
}

func FuzzResolve(f *testing.F) {
	v := viewtest.Of(f, shop)
	for _, seed := range []string{
		"@../src/cart.go#L1-2", "util.py", `File "/ci/src/util.py", line 4`, "at com.shop.Cart.add(Cart.java:9)", "FAIL src/cart.go (5 s)", "src/util.py::A::b",
		"https://example.org/o/r/blob/main/src/cart.go#L2-L3",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		found := resolved(t, v, text)
		checkInside(t, v, text, found)
		if lines := found.Range; found.Status == "" || found.Exact && found.Item == nil || lines != nil && (lines.StartLine < 1 || lines.EndLine < lines.StartLine) {
			t.Fatalf("%q is %+v, with the lines %v", text, found, lines)
		}
		for _, frame := range New(v, nil).Frames(t.Context(), text) {
			if !v.Current().Has(frame.File.Path) || frame.File.Folder || frame.Line < 1 {
				t.Fatalf("%q has the frame %+v", text, frame)
			}
		}
	})
}

func FuzzCutLines(f *testing.F) {
	for _, seed := range []string{"cart", `a "b\`, "c#sharp", "a(1)", "a:3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if rest, lines := CutLines(text); !strings.HasPrefix(text, rest) || (lines == nil) != (rest == text) {
			t.Fatalf("%q is cut into %q and %v", text, rest, lines)
		}
		if text == "" || strings.ContainsAny(text, "#:(") {
			return
		}
		for _, place := range []string{"#L5-10", ":5-10", "#L5-L10"} {
			if rest, lines := CutLines(text + place); rest != text || lines == nil || lines.StartLine != 5 || lines.EndLine != 10 {
				t.Fatalf("%q is cut into %q and %v", text+place, rest, lines)
			}
		}
	})
}

func TestAFrameMayHaveAStyleBetweenItsPathAndItsLine(t *testing.T) {
	line := "\x1b[31msrc/cart.go\x1b[0m:27: failed"
	if frames := New(viewtest.Of(t, shop), nil).Frames(t.Context(), line); len(frames) != 1 {
		t.Errorf("%q has the frames %+v", line, frames)
	}
}

func TestAMentionWithItsGapsIsReadBackBetweenAnyNeighbours(t *testing.T) {
	paths := []string{"a.go", "src", "src/b.ts", "my docs/c d.md", "設計.md"}
	v := viewtest.Of(t, emptyFiles("a.go", "src/b.ts", "my docs/c d.md", "設計.md"))
	pieces := rapid.SampledFrom([]string{"word", " ", "s", ".", ",", ":", "12", "(", ")", "*", `"`, "'", "'s", "/", "-", "#", "\\", "を", "。", "@a.go", `@"my docs/"`, "…", "~", "!"})
	neighbour := rapid.Map(rapid.SliceOfN(pieces, 0, 3), func(drawn []string) string { return strings.Join(drawn, "") })
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			before, path, after := neighbour.Draw(t, "before"), rapid.SampledFrom(paths).Draw(t, "path"), neighbour.Draw(t, "after")
			entry, err := v.Lookup(view.Place{Root: v.Current(), Path: path})
			if err != nil {
				t.Fatal(err)
			}
			written := v.Item(entry, nil).InsertText
			lead, tail := mention.Gaps(before, written, after)
			text, start := before+lead+written+tail+after, len(utf16.Encode([]rune(before+lead)))
			if !slices.ContainsFunc(parsed(t, v, text), func(m capabilities.Mention) bool {
				return m.Span.Start == start && m.Text == written && m.Exact && pathOf(m.Resolution) == path
			}) {
				t.Fatalf("%q does not have %s", text, written)
			}
		}
	})
}

func TestCuttingLinesTakesNoMoreWorkForALongerText(t *testing.T) {
	allocations := func(marks int) float64 {
		text := strings.Repeat(":1", marks) + "a)"
		return testing.AllocsPerRun(1, func() { CutLines(text) })
	}
	if short, long := allocations(100), allocations(2000); long > 4*short {
		t.Errorf("a short text takes %v allocations, and a long one %v", short, long)
	}
}
