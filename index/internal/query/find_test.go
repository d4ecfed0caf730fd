package query

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/index/internal/indexer"
)

var (
	somePaths = []string{"a.go", "b.md", "src/a.go", "src/deep/c.py", "docs/src/b.md", "docs/d.txt", "test/e_test.go", "src/.env"}
	someLines = []string{
		"", "func RenewLease() {}", "func lockStore() { RenewLease() }", "def renew(): pass", "# Leases", "spin_lock(x)", "SPIN_LOCK", "naïve café", "row 12",
	}
	somePatterns = []string{"lease", "Lease", `\w+_lock\(`, "^func", `\}$`, "renew|spin", "CAFÉ", `\d{2}`, "^$", "lock", "absent"}
	// someGlobs gives each include with a regular expression that says the same.
	someGlobs = map[string]string{
		"": "", "*.go": `\.go$`, "src": `(^|/)src/`, "./src": `^src/`, "!docs": `^[^d]`, "*.{md,txt}": `\.(md|txt)$`,
		"src, !deep/": `(^|/)src/[^/]*$`, "./a.go,b.md": `^a\.go$|b\.md$`, "src/**/*.py": `\.py$`,
	}
)

// change does one random thing to the workspace, and reports it in one of the ways that a watcher might.
func (w *workspace) change(t *rapid.T) {
	path := rapid.SampledFrom(somePaths).Draw(t, "path")
	text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(someLines), 0, 6).Draw(t, "lines"), "\n")
	switch rapid.IntRange(0, 7).Draw(t, "change") {
	case 0, 1, 2:
		w.write(path, text)
	case 3:
		w.remove(path)
	case 4:
		w.writeQuietly(path, text)
		w.rescanFiles()
	case 5:
		delete(w.files, path) // as by a new ignore rule
		w.rescanFiles()
	case 6:
		w.wait()
	case 7:
		w.restart()
	}
}

func (w *workspace) plainFind(pattern, glob string, caseSensitive bool) (places []string) {
	if !caseSensitive {
		pattern = "(?i)" + pattern
	}
	lines, paths := regexp.MustCompile(pattern), regexp.MustCompile(someGlobs[glob])
	for path := range w.list() {
		for i, line := range slices.Collect(strings.Lines(w.files[path])) {
			if paths.MatchString(path) && lines.MatchString(strings.TrimSuffix(line, "\n")) {
				places = append(places, fmt.Sprintf("%s:%d", path, i+1))
			}
		}
	}
	return slices.Sorted(slices.Values(places))
}

func TestFindEqualsPlainScan(t *testing.T) {
	for name, configure := range map[string]func(*indexer.Options){"lazy": func(*indexer.Options) {}, "eager": eager, "uncached": uncached} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, nil, configure) // each run goes on from the state that the last one left
			rapid.Check(t, func(t *rapid.T) {
				w.change(t)
				for range 4 {
					pattern, caseSensitive := rapid.SampledFrom(somePatterns).Draw(t, "pattern"), rapid.Bool().Draw(t, "case")
					glob := rapid.SampledFrom(slices.Sorted(maps.Keys(someGlobs))).Draw(t, "glob")
					r := w.search("find", pattern, func(q *Query) { q.CaseSensitive, q.Include = caseSensitive, glob })
					got, want := slices.Sorted(slices.Values(placesOf(r))), w.plainFind(pattern, glob, caseSensitive)
					if !slices.Equal(got, want) || r.Total != len(want) || r.Partial {
						t.Fatalf("got %v of %d, want %v", got, r.Total, want)
					}
				}
			})
		})
	}
}

func TestFindPagesPastTheCount(t *testing.T) {
	files := map[string]string{}
	for i := range 612 {
		files[fmt.Sprintf("d%d/%d.txt", i%7, i)] = strings.Repeat("needle\n", 40) + fmt.Sprintf("only%dhere\n", i)
	}
	w := newWorkspace(t, files).wait()
	if !w.View(nil).ByRank()[0].Filter.Packed() {
		t.Fatal("the filters are not packed")
	}
	expect(t, "one of many", placesOf(w.search("find", "only77here")), "d0/77.txt:41")
	r := w.search("find", "needle")
	if !r.Partial || r.Total <= maxCountedLines || r.Total > maxCountedLines+40 || len(r.Candidates) != maxCandidates {
		t.Errorf("got %d lines, partial %t, candidates %v", r.Total, r.Partial, r.Candidates)
	}
	second := r.Next
	firstTime := second(90)
	w.write("d0/new.txt", "needle")
	seen := pathsOf(r)
	for r.Next != nil {
		r = r.Next(90)
		seen = append(seen, pathsOf(r)...)
	}
	expect(t, "all pages", slices.Sorted(slices.Values(seen)), slices.Sorted(maps.Keys(files))...)
	if r.Partial || r.Total != 40*len(files) {
		t.Errorf("the last page counts %d lines, partial %t", r.Total, r.Partial)
	}
	if again := second(90); !reflect.DeepEqual(again.Groups, firstTime.Groups) || again.Total != firstTime.Total {
		t.Error("a page differs when it is asked for again")
	}
}

func TestFindInALargeTreeCountsLessAndStillLeadsWithAName(t *testing.T) {
	files := map[string]string{"z/deep/down/needle.txt": "needle\n"}
	for i := range largeTree {
		files[fmt.Sprintf("d%d/%d.txt", i%7, i)] = []string{"needle\n", "hay\n"}[min(i/(2*maxCountedFiles), 1)]
	}
	r := newWorkspace(t, files, uncached).search("find", "needle")
	if !r.Partial || r.Files != maxCountedFiles+1 || r.Groups[0].Path != "z/deep/down/needle.txt" {
		t.Errorf("got %d files, partial %t, and first %s", r.Files, r.Partial, r.Groups[0].Path)
	}
	for r.Next != nil {
		r = r.Next(90)
	}
	if r.Partial || r.Files != 2*maxCountedFiles+1 {
		t.Errorf("the last page counts %d files, partial %t", r.Files, r.Partial)
	}
}

func TestFindShapesItsHits(t *testing.T) {
	files := project()
	files["rows.txt"] = strings.Repeat("row 1\n", 70)
	files["min.js"] = strings.Repeat("🧵", 9000) + "minified" + strings.Repeat("é", 9000)
	inEveryState(t, files, func(t *testing.T, w *workspace) {
		if r := w.search("find", `row \d`); len(r.Groups[0].Hits) != maxHits || !r.Groups[0].Capped || !r.Partial {
			t.Errorf("got %+v", r)
		}
		hit := w.search("find", "minified").Groups[0].Hits[0]
		units := utf16.Encode([]rune(hit.Text))
		if len(units) != maxHitUnits || string(utf16.Decode(units[hit.Spans[0].Start:hit.Spans[0].End])) != "minified" {
			t.Errorf("got %d units, spans %v", len(units), hit.Spans)
		}
		if r := w.search("find", "log(total("); r.Total != 1 || !strings.Contains(r.Note, "missing closing )") {
			t.Errorf("got %+v", r)
		}
		if got := w.search("find", "return nil").Groups[0].Hits[0].Context; got != "Store.RenewLease" {
			t.Errorf("the context is %q", got)
		}
		expect(t, "source before tests", pathsOf(w.search("find", "RenewLease")), "cmd/run.go", "lease/store.go", "lease/store_test.go")
	})
}

func TestHugeLineInEveryMode(t *testing.T) {
	half := strings.Repeat("a = b; ", 25<<20/7)
	w := newWorkspace(t, map[string]string{"min.js": half + "renewLease();" + half}).wait()
	for _, mode := range []string{"find", "q"} {
		if hit := w.search(mode, "renewLease").Groups[0].Hits[0]; len(hit.Text) != maxHitUnits || len(hit.Spans) != 1 {
			t.Errorf("%s: got %d bytes, spans %v", mode, len(hit.Text), hit.Spans)
		}
	}
	for _, mode := range []string{"def", "refs"} {
		if r := w.search(mode, "renewLease"); !r.Partial || !strings.Contains(r.Note, "min.js could not be searched") {
			t.Errorf("%s: got %+v", mode, r)
		}
	}
}

func TestTooManySymbolsIsSaid(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"table.jl": "function first() end\n" + strings.Repeat("function f() end\n", 200_000) + "function last() end\n",
		"table.h":  "#define FIRST\n" + strings.Repeat("#define F\n", 200_000) + "#define LAST\n",
		"calls.jl": strings.Repeat("renew()\n", 200_001),
	}).wait()
	for _, c := range []struct {
		mode, name, path string
		files            int
	}{
		{"def", "first", "table.jl", 1},
		{"def", "last", "table.jl", 0},
		{"def", "FIRST", "table.h", 1},
		{"def", "LAST", "table.h", 0},
		{"refs", "renew", "calls.jl", 1},
	} {
		r := w.search(c.mode, c.name)
		if r.Files != c.files || !r.Partial || !strings.HasPrefix(r.Note, c.path) || !strings.Contains(r.Note, "first 200000") {
			t.Errorf("%s %s: %d files, partial %v, note %q", c.mode, c.name, r.Files, r.Partial, r.Note)
		}
	}
	symbols, err := w.Outline(t.Context(), "table.jl", must(os.ReadFile(filepath.Join(w.root, "table.jl"))))
	if err != nil || len(symbols) != 200_000 {
		t.Errorf("an outline of %d symbols, %v", len(symbols), err)
	}
}

func TestEditThatKeepsSizeAndTime(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.txt": "needle"}).wait()
	name := filepath.Join(w.root, "a.txt")
	before := must(os.Stat(name)).ModTime()
	w.writeQuietly("a.txt", "thread")
	check(os.Chtimes(name, before, before))
	w.restart()
	expect(t, "before the rescan", pathsOf(w.search("find", "thread")), "a.txt")
	expect(t, "after it", w.wait().leads("thread"), "a.txt")
}

func TestCancelledSearchStops(t *testing.T) {
	files := map[string]string{}
	for i := range 200 {
		files[fmt.Sprintf("%d.go", i)] = "package p\n\nfunc RenewLease() { RenewLease() }\n"
	}
	w := newWorkspace(t, files)
	for _, mode := range []string{"find", "def", "refs", "ast", "sym", "q"} {
		ctx, cancel := context.WithCancel(t.Context())
		asked := make(chan struct{}, 10*len(files))
		q := queryOf(mode, "RenewLease")
		q.include = func(string) bool {
			asked <- struct{}{}
			cancel()
			return true
		}
		_, err := w.Search(ctx, q)
		if !errors.Is(err, context.Canceled) || len(asked) > w.workers {
			t.Errorf("%s: got %v after %d files", mode, err, len(asked))
		}
		cancel()
	}
}

func TestIncludeRefusesABadGlob(t *testing.T) {
	if _, err := compileInclude("src, [a", nil); err == nil || !strings.Contains(err.Error(), `"[a"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzInclude(f *testing.F) {
	f.Add("src, *.{md,txt}, ./a[,]", "src/a.go")
	f.Add("**/**/x", "a/b/x")
	f.Fuzz(func(t *testing.T, include, path string) {
		keeps, err := compileInclude(include, nil)
		if err != nil || strings.ContainsAny(include, "!\\") || path == "" {
			return
		}
		if keeps(path) && !keeps(path+"/below") {
			t.Errorf("%q keeps %q, but not what is below it", include, path)
		}
	})
}

func FuzzShorten(f *testing.F) {
	f.Add(300, 400, 5)
	f.Fuzz(func(t *testing.T, before, length, after int) {
		head, match := strings.Repeat("🧵", before&1023), strings.Repeat("é", 1+length&1023)
		hit := hit{Text: head + match + strings.Repeat("a", after&1023), Spans: []lineSpan{{len(head), len(head + match)}}}
		hit.shorten()
		if len(utf16.Encode([]rune(hit.Text))) > maxHitUnits || !strings.HasPrefix(hit.Text[hit.Spans[0].Start:hit.Spans[0].End], "é") {
			t.Errorf("got %+v", hit)
		}
	})
}
