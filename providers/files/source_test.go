package files

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/testmain"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
)

func TestMain(m *testing.M) { testmain.Run(m) }

var shop = map[string]string{
	"README.md": "", "src/cart.go": "package src\n\nfunc Add() {}\n", "src/cart_test.go": "", "src/deep/cart.md": "", "src/deep/price.go": "", "src2/cart.go": "",
	"my docs/cart (1).md": "", "my docs/c#sharp.md": "", "my docs/wow !cart.md": "", "my docs/take(2,3)": "", "art/cart.png": "", ".env": "A=1\n",
}

func complete(t rapid.TB, v *view.View, text string) []capabilities.Item {
	t.Helper()
	page, err := New(v).Complete(context.Background(), providers.Query{List: providers.List{Limit: 100}, Text: text})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return page.Items
}

func pathsOf(items []capabilities.Item) (paths []string) {
	for _, item := range items {
		paths = append(paths, item.Path)
	}
	return paths
}

func TestAMarkInANameIsPartOfThatName(t *testing.T) {
	v := viewtest.Of(t, shop)
	for _, file := range []string{"my docs/cart (1).md", "my docs/c#sharp.md", "my docs/wow !cart.md", "my docs/take(2,3)"} {
		for _, text := range []string{file, path.Base(file)} {
			if got := complete(t, v, text); len(got) == 0 || got[0].Path != file || got[0].Range != nil {
				t.Errorf("%q offers %q", text, pathsOf(got))
			}
		}
	}
}

func TestEverySpellingOfAPathPutsItsFileFirst(t *testing.T) {
	files := []string{
		"README.md", ".env", "src/cart.go", "src2/cart.go", "src/deep/cart.md", "my docs/cart (1).md",
		"my docs/c#sharp.md", "my docs/wow !cart.md", "my docs/take(2,3)",
	}
	v := viewtest.Of(t, shop)
	for _, file := range files {
		for _, text := range []string{
			file, "./" + file, strings.ToUpper(file), v.Current().Shown + "/" + file, "src/../" + file, strings.ReplaceAll(file, "/", `\`),
		} {
			if got := complete(t, v, text); len(got) == 0 || got[0].Path != file || got[0].Range != nil {
				t.Errorf("%q offers %q", text, pathsOf(got))
			}
		}
	}
}

func TestAPlaceOrAnExclusionOnlyNarrowsAList(t *testing.T) {
	queries := []string{"cart", "src/cart", "src/"}
	v := viewtest.Of(t, shop)
	for _, text := range queries {
		plain := complete(t, v, text)
		want := slices.DeleteFunc(pathsOf(plain), func(path string) bool { return strings.Contains(path, "test") || strings.Contains(path, "deep") })
		if got := pathsOf(complete(t, v, text+" !TEST !deep")); !slices.Equal(got, want) || len(want) == len(plain) {
			t.Errorf("%q with exclusions offers %q, want %q", text, got, want)
		}
		want = pathsOf(slices.DeleteFunc(plain, func(item capabilities.Item) bool { return item.Kind != capabilities.KindFile }))
		got := complete(t, v, text+":12-20")
		if !slices.Equal(pathsOf(got), want) || slices.ContainsFunc(got, func(item capabilities.Item) bool { return !strings.Contains(item.InsertText, "#L12-20") }) {
			t.Errorf("%q with a place offers %+v, want %q", text, got, want)
		}
	}
}

func TestEveryKindOfQueryKeepsToItsFilters(t *testing.T) {
	v := viewtest.Of(t, shop)
	for _, text := range []string{"", "cart", "crat", "src/", "src/cart", "*.*", "cart:3", "cart !test"} {
		for _, within := range []string{"", "src"} {
			v.Within = view.Place{}
			viewtest.Must(t, v.SetOrigin(t.Context(), "", "", within))
			filter := capabilities.Filter{Types: []capabilities.FileType{capabilities.TypeCode}}
			page, err := New(v).Complete(t.Context(), providers.Query{List: providers.List{Filter: filter, Limit: 100}, Text: text})
			got := pathsOf(page.Items)
			if err != nil || !slices.Contains(got, "src/cart.go") || slices.ContainsFunc(got, func(file string) bool {
				return path.Ext(file) != ".go" || within != "" && !strings.HasPrefix(file, "src/")
			}) {
				t.Errorf("%q within %q offers %q, %v", text, within, got, err)
			}
		}
	}
}

func TestPagesOfAnySizeAddUpToTheWholeListOverTwoRoots(t *testing.T) {
	v := viewtest.Of(t, shop)
	v.Roots = append(v.Roots, viewtest.Of(t, map[string]string{"crt": "", "cart.md": "", "src/chart.go": ""}).Current())
	rapid.Check(t, func(t *rapid.T) {
		text, limits := rapid.SampledFrom([]string{"", "c", "crt", "cart", "src/", "*.go", "s/c"}).Draw(t, "query"), rapid.IntRange(1, 4)
		whole := complete(t, v, text)
		page, err := New(v).Complete(t.Context(), providers.Query{List: providers.List{Limit: limits.Draw(t, "limit")}, Text: text})
		got := page.Items
		for err == nil && page.Next != nil && len(got) <= len(whole) {
			page, err = page.Next(t.Context(), limits.Draw(t, "limit"))
			got = append(got, page.Items...)
		}
		if err != nil || len(whole) < 2 || !slices.EqualFunc(got, whole, func(a, b capabilities.Item) bool { return a.Ref == b.Ref }) {
			t.Fatalf("paged %q, %v, whole %q", pathsOf(got), err, pathsOf(whole))
		}
	})
}

func TestAGlobsGroupIsOfferedOnlyWhenItHoldsJustTheListedFiles(t *testing.T) {
	v := viewtest.Of(t, shop)
	listed := complete(t, v, "*.go")
	members, err := New(v).Children(t.Context(), listed[0].Ref.ID, providers.List{Limit: 100})
	if err != nil || len(members.Items) != 4 || !slices.Equal(pathsOf(members.Items), pathsOf(listed[1:])) {
		t.Errorf("the group has %q, %v, and the list %q", pathsOf(members.Items), err, pathsOf(listed))
	}
	for _, text := range []string{"*.go !test", "*.png"} {
		if got := complete(t, v, text); got[0].Kind != capabilities.KindFile {
			t.Errorf("%q offers %+v", text, got[0])
		}
	}
}

func TestATreeSpendsItsLimitFromTheTopAndCountsWhatItCuts(t *testing.T) {
	s := source{viewtest.Of(t, shop)}
	const folders, atTop = 5, 6
	for limit := 1; limit <= len(shop)+folders+1; limit++ {
		tree, err := s.Tree(t.Context(), "", limit)
		viewtest.Must(t, err)
		shown := 0
		for queue := slices.Clone(tree.Tree); len(queue) > 0; queue = queue[1:] {
			node := queue[0]
			if node.Children != nil && len(node.Children)+node.Hidden != *node.ChildCount {
				t.Errorf("with the limit %d, %s shows %d and hides %d", limit, node.Path, len(node.Children), node.Hidden)
			}
			shown, queue = shown+1, append(queue, node.Children...)
		}
		if shown != min(limit, len(shop)+folders) || tree.Hidden != max(atTop-limit, 0) {
			t.Errorf("the limit %d shows %d, and hides %d at the top", limit, shown, tree.Hidden)
		}
	}
}

func TestPrepareRefusesWhatReadRefuses(t *testing.T) {
	s := New(viewtest.Of(t, shop))
	for id, want := range map[string]capabilities.Code{"README.md": "", ".env": capabilities.Restricted, "../a.go": capabilities.OutsideWorkspace} {
		_, readErr := s.Read(t.Context(), id, capabilities.Window{})
		if _, err := s.Prepare(t.Context(), id); capabilities.CodeOf(err) != want || capabilities.CodeOf(readErr) != want {
			t.Errorf("%s gave %v and %v, want %q", id, err, readErr, want)
		}
	}
}

func FuzzComplete(f *testing.F) {
	v := viewtest.Of(f, shop)
	for _, seed := range append(slices.Sorted(maps.Keys(shop)), "../", "/src/", `my\ docs\c`, "cart#A", "cart(1,2)", "src/**/*.go !test", "! !", "*") {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		page, err := New(v).Complete(t.Context(), providers.Query{List: providers.List{Limit: 5}, Text: text})
		if err != nil && capabilities.CodeOf(err) == "" || len(page.Items) > 5 {
			t.Fatalf("%q offers %q, %v", text, pathsOf(page.Items), err)
		}
		seen := map[capabilities.Ref]bool{}
		for _, item := range page.Items {
			if seen[item.Ref] || item.Path != "" && (!filepath.IsLocal(item.Path) || !v.Current().Has(item.Path)) {
				t.Fatalf("%q offers %q", text, pathsOf(page.Items))
			}
			seen[item.Ref] = true
		}
	})
}

func TestAGlobInAnotherRootListsThatRootsFiles(t *testing.T) {
	v, other := viewtest.Of(t, shop), viewtest.Of(t, map[string]string{"src/a.go": "", "src/b.go": ""}).Current()
	v.Roots = append(v.Roots, other)
	if got := complete(t, v, other.Shown+"/src/*.go"); !slices.Equal(pathsOf(got), []string{"src/a.go", "src/b.go"}) || got[0].Root != other.Shown {
		t.Errorf("got %+v", got)
	}
}
