package query

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/outline"
)

// inEveryState runs a test before anything is indexed, after, and with no cache at all.
func inEveryState(t *testing.T, files map[string]string, test func(*testing.T, *workspace)) {
	t.Run("unindexed", func(t *testing.T) { test(t, newWorkspace(t, files)) })
	t.Run("indexed", func(t *testing.T) { test(t, newWorkspace(t, files).wait()) })
	t.Run("uncached", func(t *testing.T) { test(t, newWorkspace(t, files, uncached).wait()) })
}

func TestDefAndRefs(t *testing.T) {
	inEveryState(t, project(), func(t *testing.T, w *workspace) {
		def := w.search("def", "RenewLease")
		expect(t, "def", placesOf(def), "lease/store.go:6")
		if hit := def.Groups[0].Hits[0]; hit.Text[hit.Spans[0].Start:hit.Spans[0].End] != "RenewLease" || hit.Tags[0].Kind != "def" {
			t.Errorf("got %+v", hit)
		}
		want := []capabilities.Related{
			{Kind: "def", Name: "RenewLease", Path: "lease/store.go", Line: 6},
			{Kind: "call", Name: "RenewLease", Path: "cmd/run.go", Line: 6},
			{Kind: "call", Name: "RenewLease", Path: "lease/store_test.go", Line: 5},
		}
		if !slices.Equal(def.Related, want) {
			t.Errorf("related: got %v, want %v", def.Related, want)
		}
		expect(t, "qualified", placesOf(w.search("def", "Report.render")), "tools/report.py:2")
		for _, near := range []string{"Renew", "renewlease"} {
			if r := w.search("def", near); len(r.Groups) > 0 || r.Hint == "" {
				t.Errorf("def %s: got %+v", near, r)
			}
		}
		refs := w.search("refs", "RenewLease")
		expect(t, "refs", placesOf(refs), "cmd/run.go:6", "lease/store_test.go:5")
		if hit := refs.Groups[0].Hits[0]; hit.Tags[0].Kind != "call" || hit.Context != "run" {
			t.Errorf("got %+v", hit)
		}
	})
}

func TestAST(t *testing.T) {
	inEveryState(t, project(), func(t *testing.T, w *workspace) {
		one, many := w.search("ast", "console.log($X)"), w.search("ast", "console.log($$$)")
		if outline.Lacks() != "" {
			expect(t, "skipped", one.Features, "ast")
			return
		}
		expect(t, "one argument", placesOf(one), "web/hooks.tsx:2")
		expect(t, "any", placesOf(many), "web/hooks.tsx:2", "web/hooks.tsx:3")
		if r := w.search("ast", "console.log(("); len(r.Groups) > 0 || r.Hint == "" {
			t.Errorf("got %+v", r)
		}
	})
}

func TestSym(t *testing.T) {
	inEveryState(t, project(), func(t *testing.T, w *workspace) {
		for _, query := range []string{"rnwlease", "renew_lease", "RenewL", "ewLea", "lease", "Store.renew"} {
			r := w.search("sym", query)
			if !slices.Contains(placesOf(r), "lease/store.go:6") || r.Groups[0].Path != "lease/store.go" {
				t.Fatalf("sym %s: got %v", query, placesOf(r))
			}
			if kinds := kindsOf(r.Groups[0].Hits[len(r.Groups[0].Hits)-1]); !slices.Contains(kinds, "fuzzy") || kinds[0] != "def" {
				t.Errorf("sym %s: tags %v", query, kinds)
			}
		}
		expect(t, "nothing alike", pathsOf(w.search("sym", "zqx")))
	})
}

func TestNameScoresAreInOrder(t *testing.T) {
	query := newNameQuery("renewLease")
	names := []string{"renewLease", "RenewLease", "renew_lease", "renewLeases", "renewLeaseLater", "tryRenewLease", "renewAllLeases", "prerenewleases", "irenexwxlexaxse", "renew"}
	for i := 1; i < len(names); i++ {
		if a, b := query.score(names[i-1]), query.score(names[i]); a <= b {
			t.Errorf("%s scores %v, and %s %v", names[i-1], a, names[i], b)
		}
	}
}

func TestDefinitions(t *testing.T) {
	inEveryState(t, project(), func(t *testing.T, w *workspace) {
		look := func(name string, exact bool) (found []string) {
			definitions, _, err := w.Definitions(t.Context(), name, exact, false, 2)
			check(err)
			for _, d := range definitions {
				found = append(found, fmt.Sprintf("%s:%d-%d", d.Path, d.StartLine, d.EndLine))
			}
			return found
		}
		expect(t, "exact", look("RenewLease", true), "lease/store.go:6-8")
		expect(t, "other case", look("renewlease", true), "lease/store.go:6-8")
		expect(t, "only a prefix", look("RenewL", true))
		expect(t, "prefix", look("RenewL", false), "lease/store.go:6-8")
		expect(t, "method", look("Report.render", true), "tools/report.py:2-3")
		expect(t, "method's prefix", look("Report.ren", false), "tools/report.py:2-3")
		expect(t, "one letter", look("u", false)[:1], "web/hooks.tsx:1-6")
		w.write("lease/store.go", "\n\n"+w.files["lease/store.go"])
		expect(t, "moved", look("RenewLease", true), "lease/store.go:8-10")
		expect(t, "moved, by prefix", look("RenewL", false), "lease/store.go:8-10")
	})
}

func TestAsk(t *testing.T) {
	files := project()
	files["lease/store.pb.go"] = files["lease/store.go"]
	inEveryState(t, files, func(t *testing.T, w *workspace) {
		for query, want := range map[string]string{
			"RenewLease":                      "lease/store.go:6",
			"Store.RenewLease":                "lease/store.go:6",
			"where are leases renewed?":       "lease/store.go:6",
			"tests of lease renewal":          "lease/store_test.go:3",
			"how do I deploy to kubernetes":   "docs/guide.md:5",
			"maximum backoff":                 "tools/report.py:3",
			`console\.log\(t\w+`:              "web/hooks.tsx:2",
			"total(1, 2)":                     "web/hooks.tsx:2",
			`"is called below"`:               "cmd/run.go:4",
			"what does useCart() give to me?": "web/hooks.tsx:1",
		} {
			r := w.search("q", query)
			r.Groups = r.Groups[:min(1, len(r.Groups))]
			if !slices.Contains(placesOf(r), want) {
				t.Errorf("%s: got %v first, want %s", query, placesOf(r), want)
			}
		}
		for _, query := range []string{"sesame", "nothing whatever here", "??", "renewUmbrella", `lease\d+umbrella`} {
			if r := w.search("q", query); r.Total != 0 || r.Files != 0 || r.Hint == "" {
				t.Errorf("%s: got %+v", query, r)
			}
		}
		expect(t, "in another case", pathsOf(w.search("q", "usecart", func(q *Query) { q.CaseSensitive = true })))
		named := w.search("q", "hks", func(q *Query) { q.Names = fixedNames{"web/hooks.tsx", ".env"} })
		expect(t, "by path", pathsOf(named), "web/hooks.tsx")
		expect(t, "its tags", kindsOf(named.Groups[0].Hits[0]), "path")
	})
}

func TestEveryModeHonoursIncludeAndIgnored(t *testing.T) {
	inEveryState(t, project(), func(t *testing.T, w *workspace) {
		w.writeQuietly("out/copy.go", "package out\n\nfunc RenewLease() {\n\tRenewLease()\n}\n")
		for _, mode := range []string{"find", "def", "refs", "sym", "q"} {
			if slices.Contains(pathsOf(w.search(mode, "RenewLease")), "out/copy.go") {
				t.Errorf("%s found an ignored file", mode)
			}
			r := w.search(mode, "RenewLease", func(q *Query) {
				q.Ignored, q.Include = slices.Values([]string{"out/copy.go", ".env"}), "out, .env"
			})
			expect(t, mode, pathsOf(r), "out/copy.go")
		}
	})
}

func TestRankedPagesReachEveryFileOnce(t *testing.T) {
	files := map[string]string{}
	for i := range maxRead + 15 {
		files[fmt.Sprintf("notes/%d.txt", i)] = strings.Repeat("filler\n", i) + "The leases were renewed.\n"
	}
	w := newWorkspace(t, files)
	seen, last := map[string]bool{}, 1e9
	for r := w.search("q", "renew a lease", func(q *Query) { q.Wait = new(true) }); ; r = r.Next(7) {
		for _, g := range r.Groups {
			if seen[g.Path] || len(g.Hits) != 1 || g.Score > last {
				t.Errorf("got %+v", g)
			}
			seen[g.Path], last = true, g.Score
		}
		if r.Next == nil {
			break
		}
	}
	if len(seen) != len(files) {
		t.Errorf("saw %d files of %d", len(seen), len(files))
	}
}

func TestLaterPageLeavesOutRewrittenFiles(t *testing.T) {
	files := map[string]string{}
	for i := range maxRead + 10 {
		files[fmt.Sprintf("notes/%02d.txt", i)] = strings.Repeat("filler\n", 50*i) + "The leases were renewed.\n"
	}
	w := newWorkspace(t, files).wait()
	first := w.search("q", "renew a lease", func(q *Query) { q.Limit = new(maxRead) })
	rest := pathsOf(first.Next(10))
	for _, path := range rest[:7] {
		w.write(path, "Something else.\n")
	}
	second := first.Next(2)
	expect(t, "the files that still match", pathsOf(second), rest[7:9]...)
	if second.Freshness.State != capabilities.Stale || second.Shown != 2 {
		t.Errorf("got %+v", second)
	}
}

func TestFilesPagesThroughTheNames(t *testing.T) {
	w := newWorkspace(t, nil)
	r := w.search("files", "any", func(q *Query) {
		q.Names, q.Include, q.Limit = fixedNames{"b.go", "a.md", "c.go", "a.go"}, "*.go", new(2)
	})
	expect(t, "the first page", pathsOf(r), "b.go", "c.go")
	expect(t, "the candidates", r.Candidates, "a.go:1")
	if last := r.Next(2); r.Files != 3 || r.Partial || last.Next != nil || len(last.Groups) != 1 {
		t.Errorf("got %+v, and then %+v", r, last)
	}
}

func TestLeads(t *testing.T) {
	w := newWorkspace(t, project())
	expect(t, "before indexing", w.leads("kubernetes"))
	w.wait()
	expect(t, "a word", w.leads("Kubernetes"), "docs/guide.md")
	expect(t, "words of a name", w.leads("jitter backoff"), "tools/report.py")
	expect(t, "not all in one file", w.leads("jitter kubernetes"))
	expect(t, "a symbol", w.leads("usecart"), "web/hooks.tsx defines")
	expect(t, "a symbol and its uses", w.leads("RenewLease"), "lease/store.go defines", "cmd/run.go", "lease/store_test.go")
	expect(t, "a heading", w.leads("deploying"), "docs/guide.md")
	expect(t, "a word of a path", w.leads("tools"))
	expect(t, "a secret", w.leads("sesame"))
	w.remove("docs/guide.md")
	expect(t, "removed", w.leads("kubernetes"))
	delete(w.files, "web/hooks.tsx")
	w.rescanFiles()
	expect(t, "now ignored", w.leads("usecart"))
	w.restart()
	expect(t, "from the stored index", w.leads("jitter"), "tools/report.py")
	expect(t, "still ignored", w.leads("usecart"))
}
