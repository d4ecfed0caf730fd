package paths

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// tableOf lists the given files and their folders. A leading "!" makes a file ignored.
func tableOf(files ...string) *Table {
	folders := map[string]map[string]Flags{"": {}}
	for _, file := range files {
		var flags Flags
		path, ignored := strings.CutPrefix(file, "!")
		if ignored {
			flags = Ignored
		}
		for path != "" {
			dir, name := Split(path)
			if folders[dir] == nil {
				folders[dir] = map[string]Flags{}
			}
			folders[dir][name] |= flags
			path, flags = dir, Directory
		}
	}
	var listings []Listing
	for dir, entries := range folders {
		listing := Listing{Dir: dir}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			listing.Entries = append(listing.Entries, Entry{name, entries[name]})
		}
		listings = append(listings, listing)
	}
	return new(Table).Apply(listings, nil)
}

// plainMatch is the oracle: it scores every entry afresh in every way, and sorts them all.
func plainMatch(t *Table, q Query, boosts map[string]Boost) []Match {
	p := newPlan(q)
	passes := slices.Concat(p.rounds()...)
	var found []candidate
	for attempt := 0; len(found) == 0 && (attempt == 0 || attempt == 1 && p.mayRetryLeniently()); attempt++ {
		p.lenient = attempt == 1
		for at, s := range t.segments {
			for k := range s.folders {
				f, sc := &s.folders[k], newScorer(p)
				for i := f.start; i < f.end; i++ {
					path, flags := f.prefix+s.spelled(i), s.entries[i].flags
					if q.Keep != nil && !q.Keep(path, flags) || q.Folders && flags&Directory == 0 {
						continue
					}
					var ways []candidate
					for _, each := range passes {
						if v := sc.score(each.way, f, s.name(i), flags); v.tier != tierNone {
							r := (matchRank(v.tier, v.cost) | boosts[path].rank() | folderRank(f, p.near)).withName(f, s.spelled(i), p.typed)
							if boosts[path].Sunk {
								r &^= 1<<afloatShift | boosts[path].rank()
							}
							ways = append(ways, candidate{r, position{int32(at), int32(i)}, v.typo, v.split})
						}
					}
					if ways != nil {
						found = append(found, slices.MinFunc(ways, candidate.compare))
					}
				}
			}
		}
	}
	slices.SortFunc(found, candidate.compare)
	return t.matches(p, found[:min(len(found), q.Limit)])
}

func pathsOf(matches []Match) []string {
	found := make([]string, len(matches))
	for i, m := range matches {
		found[i] = m.Path
	}
	return found
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomName(r *rand.Rand) string {
	name := pick(r, "", "", "", "", "", "", ".", "_")
	separator := pick(r, "_", "-", "", "", " ", ".")
	for i := range pick(r, 1, 1, 1, 2, 2, 2, 3, 3, 16) {
		if i > 0 {
			name += separator
		}
		name += pick(r, "user", "User", "service", "Sched", "fair", "api", "a", "v2", "0042", "main", "net", "HTTP", "résumé", "設計", "отчёт", "test", "order")
	}
	return name
}

func randomQuery(r *rand.Rand, path string) string {
	letters := []rune(path)
	start := r.IntN(len(letters))
	if r.IntN(2) == 0 {
		dir, _ := Split(path)
		start = pick(r, 0, len([]rune(prefixOf(dir))))
	}
	letters = letters[start:]
	letters = letters[:pick(r, len(letters), len([]rune(stemOf(string(letters)))), 1+r.IntN(len(letters)))]
	for range pick(r, 0, 0, 1, 1, 1, 3, 8) {
		switch i := r.IntN(len(letters)); r.IntN(6) {
		case 0:
			letters[i] = pick(r, 'e', 'x', ' ', '/', '7', 'ж')
		case 1:
			letters = slices.Insert(letters, i, pick(r, 's', '_', ' '))
		case 2:
			letters[i], letters[max(i-1, 0)] = letters[max(i-1, 0)], letters[i]
		default:
			if len(letters) > 1 {
				letters = slices.Delete(letters, i, i+1)
			}
		}
	}
	query := strings.Trim(string(letters), "/ ")
	return pick(r, query, query, strings.ReplaceAll(query, "/", ""))
}

func TestFastMatchEqualsPlain(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{10, 60, 400, 6000} {
		dirs, files := []string{""}, []string{}
		boosts := map[string]Boost{}
		for range size {
			if r.IntN(8) == 0 {
				dirs = append(dirs, Join(pick(r, dirs...), randomName(r)))
			}
			path := Join(pick(r, dirs...), randomName(r)+pick(r, ".go", ".c", ".test.ts", ""))
			if r.IntN(30) == 0 {
				path = Join(pick(r, dirs...), "index.ts")
			}
			files = append(files, pick(r, "", "", "", "", "", "", "!")+path)
			if r.IntN(20) == 0 {
				boosts[path] = Boost{Lift: uint8(r.IntN(3)), Nudge: uint16(r.IntN(3)), Sunk: r.IntN(8) == 0}
			}
		}
		table := tableOf(files...)
		for range min(1_500_000/size, 2500) {
			q := Query{Text: randomQuery(r, strings.TrimPrefix(pick(r, files...), "!")), Near: pick(r, "", pick(r, dirs...)), Limit: pick(r, 1, 5, 50), Boosts: table.Boost(boosts)}
			if r.IntN(10) == 0 {
				q.Keep = func(_ string, flags Flags) bool { return flags&Directory != 0 }
			}
			q.Folders = r.IntN(10) == 0
			q.Strict = r.IntN(2) == 0
			got, err := table.Match(t.Context(), q)
			want := plainMatch(table, q, boosts)
			if holds := len(want) > 0 && want[0].Class >= Literal; table.Holds(q) != holds {
				t.Fatalf("%d files, query %q: Holds should be %t", size, q.Text, holds)
			}
			if err != nil || !slices.Equal(pathsOf(got), pathsOf(want)) {
				t.Fatalf("%d files, query %q, limit %d: %v\n got %q\nwant %q", size, q.Text, q.Limit, err, pathsOf(got), pathsOf(want))
			}
			for _, m := range got {
				if spans := m.Spans(); len(spans) == 0 && q.Text != "" && len(m.Path) < alignWindow {
					t.Fatalf("query %q marks nothing in %q", q.Text, m.Path)
				}
			}
		}
	}
}

func TestFastShapeEqualsPlain(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var spelled string
		for range r.IntN(70) {
			spelled += pick(r, "a", "b", "x", "E", "Q", "7", "_", ".", " ", ",", "@")
		}
		spelled = pick(r, spelled, spelled, randomName(r))
		if n := (name{spelled, Fold(spelled)}); n.shape() != n.plainShape() {
			t.Fatalf("%q: got %b, want %b", spelled, n.shape(), n.plainShape())
		}
	}
}

func TestOrder(t *testing.T) {
	for query, want := range map[string][]string{
		"ed":         {"editor.go", "panel_editor.go"},
		"nel":        {"panel.go", "new_line.go"},
		"pt":         {"panel_toolbar.go", "part.go", "panel_editor_toolbar.go"},
		"pnl":        {"a/panel.go", "panels.go"},
		"order":      {"a/b/purchase_order.go", "border.css"},
		"mian":       {"a/main.go", "my_index_and_names.go"},
		"mxin":       {"main.go"},
		"schedukle":  {"scheduler_main.go"},
		"user_":      {"a/user_list.go", "user.go"},
		".go":        {"a/main.go", "g.god"},
		"xt_MARK.h":  {"xt_MARK.h", "xt_mark.h"},
		"xt_mark.h":  {"xt_mark.h", "xt_MARK.h"},
		"strasse":    {"Straße.md"},
		"плна":       {"план.md"},
		"schedfair":  {"kernel/sched/fair.c", "misc_cached_fallback_pair.c"},
		"mlek":       {"a/dmlxek.c", "dmxlxexk.c"},
		"nfssysctl":  {"nfs_sys_ctl_x.c", "nfs/sysctl.c", "xfs_sysctl.c"},
		"ipc3-c":     {"ipc3-control.c", "ipc3.c"},
		"error_wimd": {"error_windows.go"},
		"clip":       {"a/b/clipboard_service.js", "a/b/c/d/clipper.js", "a/b/c/d/e/clipper.js", "a/b/c/clipboard.js"},
		"api/user":   {"z/api/user.ts", "z/api/user_list.ts", "z/api/v1/user.ts"},
		"cors":       {"cors.ts", "a/cors_test.ts", "cors/index.ts", "corset/mod.rs", "my_cors.ts"},
		"listuser":   {"list_all_users.go", "user_list.go", "user_name_list.go"},
		"drviers/io": {"drivers/io.c"},
		"user api":   {"z/y/api_user.go", "api/user.go"},
		"notes.md":   {"old_notes.md", "!notes.md", "a/notes_x.md", "!my_notes.md"},
	} {
		got, err := tableOf(want...).Match(t.Context(), Query{Text: query, Limit: 9, Keep: func(_ string, f Flags) bool { return f&Directory == 0 }})
		if err != nil || strings.Join(pathsOf(got), "|") != strings.ReplaceAll(strings.Join(want, "|"), "!", "") {
			t.Errorf("%q: got %q, want %q (%v)", query, pathsOf(got), want, err)
		}
	}
}

func TestAnySpaceAroundAQueryIsDropped(t *testing.T) {
	table := tableOf("user.go", "old_user.go")
	for query, plain := range map[string]string{"\u3000": "", "\u00a0 \u0301": "", "user\u3000": "user"} {
		got, err := table.Match(t.Context(), Query{Text: query, Limit: 9})
		want := plainMatch(table, Query{Text: plain, Limit: 9}, nil)
		if err != nil || !slices.Equal(pathsOf(got), pathsOf(want)) || got[0].Class != want[0].Class {
			t.Errorf("%q: got %+v, want %+v (%v)", query, got, want, err)
		}
	}
}

func TestStrictMatchLeavesOutScatteredLetters(t *testing.T) {
	table := tableOf("order.go", "old_record_reader.go", "border/ship.go", "forward_header.go", "tool/render.go", "!colored_marker.log")
	got, err := table.Match(t.Context(), Query{Text: "order", Limit: 20, Strict: true})
	if want := []string{"order.go", "border", "old_record_reader.go", "border/ship.go"}; err != nil || !slices.Equal(pathsOf(got), want) {
		t.Errorf("got %q, want %q (%v)", pathsOf(got), want, err)
	}
}

func TestBoostsStayWithinTheirTier(t *testing.T) {
	table := tableOf("user.go", "a/user.go", "b/user.go", "c/user.go", "user.gold")
	boosts := table.Boost(map[string]Boost{"user.gold": {Lift: MaxLift}, "c/user.go": {Nudge: 1}, "a/user.go": {Sunk: true}})
	got, err := table.Match(t.Context(), Query{Text: "user.go", Limit: 20, Boosts: boosts})
	if want := []string{"user.go", "c/user.go", "b/user.go", "a/user.go", "user.gold"}; err != nil || !slices.Equal(pathsOf(got), want) {
		t.Errorf("got %q, want %q (%v)", pathsOf(got), want, err)
	}
}

func TestSpans(t *testing.T) {
	for _, c := range [][3]string{
		{"pet", "PanelEditorToolbar.tsx", "P|E|T"},
		{"schedfair", "kernel/sched/fair.c", "sched|fair"},
		{"srv/hand", "server/http/handler.go", "s|rv|hand"},
		{"resume", "re\u0301sume\u0301.md", "re\u0301sume\u0301"},
		{"cors", "src/cors/index.ts", "cors"},
		{"supervisorback", "backend-supervisor.ts", "back|supervisor"},
		{"fair ker", "kernel/sched/fair.c", "ker|fair"},
	} {
		found, _ := tableOf(c[1]).Match(t.Context(), Query{Text: c[0], Limit: 1})
		var parts []string
		for _, span := range found[0].Spans() {
			parts = append(parts, found[0].Path[span[0]:span[1]])
		}
		if got := strings.Join(parts, "|"); got != c[2] {
			t.Errorf("%q in %q marks %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestCancelledMatchFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := tableOf("a").Match(ctx, Query{Text: "a", Limit: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNameScoresFallWithTheMatch(t *testing.T) {
	matcher, previous := newNameMatcher("parse"), 1.01
	for _, name := range []string{"Parse", "parseConfig", "mustParse", "partSet", "unrelated"} {
		score := matcher.score(name)
		if score >= previous || (score == 0) != (name == "unrelated") {
			t.Errorf("%s scores %v after %v", name, score, previous)
		}
		previous = score
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("/ / ", "a b/c")
	f.Add("ksfair", "kernel/sched/fair.c")
	f.Add("srv/hnad x", "Server/http/re\u0301sume\u0301 Handler.go")
	f.Add("_\u0301", "Straße/.設計/index.ts")
	f.Fuzz(func(t *testing.T, query, path string) {
		if !fs.ValidPath(path) || path[0] == '!' || !utf8.ValidString(query) || strings.HasSuffix(query, "/") {
			return
		}
		table := tableOf(path, "kernel/sched/core.c", "user_list.go")
		q := Query{Text: query, Limit: 2}
		got, err := table.Match(t.Context(), q)
		if want := plainMatch(table, q, nil); err != nil || !slices.Equal(pathsOf(got), pathsOf(want)) {
			t.Fatalf("got %q, want %q (%v)", pathsOf(got), pathsOf(want), err)
		}
		for _, m := range got {
			end := 0
			for _, span := range m.Spans() {
				if span[0] < end || span[0] >= span[1] || !utf8.ValidString(m.Path[span[0]:span[1]]) {
					t.Fatalf("%q has the spans %v", m.Path, m.Spans())
				}
				end = span[1]
			}
		}
	})
}
