package symbols

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
)

func labels(page providers.Page) (all []string) {
	for _, item := range page.Items {
		all = append(all, item.Label)
	}
	return all
}

func resolved(t *testing.T, s providers.Source, name string) capabilities.Item {
	t.Helper()
	found, err := s.Resolve(t.Context(), name)
	if err != nil || found.Item == nil {
		t.Fatalf("%s is %+v, %v", name, found, err)
	}
	return *found.Item
}

func TestANameResolvesOnlyToItsOneDefinition(t *testing.T) {
	s := New(viewtest.Of(t, map[string]string{
		"a.h": "int total(void);\n", "a.c": "int total(void) {\n\treturn 1;\n}\n", "b.py": "def twice():\n    pass\n", "c.py": "def twice():\n    pass\n",
	}))
	if item := resolved(t, s, "total"); item.Path != "a.c" {
		t.Errorf("the prototype won: %+v", item)
	}
	for name, want := range map[string]capabilities.Status{"twice": capabilities.StatusAmbiguous, "twic": capabilities.StatusMissing} {
		if found, err := s.Resolve(t.Context(), name); err != nil || found.Status != want || found.Item != nil || len(found.Candidates) != 2 {
			t.Errorf("%s is %+v, %v", name, found, err)
		}
	}
}

func TestAnIDFollowsItsSymbolThroughEdits(t *testing.T) {
	const own, namesake = "def run():\n    return 1\n", "def run():\n    return 2\n"
	root := viewtest.Write(t, t.TempDir(), map[string]string{"c#/a.py": strings.Repeat("\n", 20) + own})
	current := viewtest.Open(t, root)
	id := resolved(t, New(current()), "run").Ref.ID
	for text, want := range map[string]string{
		own: own,
		namesake + strings.Repeat("\n", 21) + own:                           own,
		strings.Repeat("\n", 18) + own + strings.Repeat("\n", 9) + namesake: own,
		strings.Repeat("\n", 20) + "def renamed():\n    pass\n":             "",
	} {
		viewtest.Write(t, root, map[string]string{"c#/a.py": text})
		if read, err := New(current()).Read(t.Context(), id, capabilities.Window{}); err != nil || read.Content != want || read.Present != (want != "") {
			t.Errorf("in %q it is %+v, %v", text, read, err)
		}
	}
}

func TestChildrenAreTheSymbolsInside(t *testing.T) {
	s := New(viewtest.Of(t, map[string]string{"a.py": "class Cart:\n    def add(self): pass\n    def drop(self): pass\n\nclass Till:\n    def pay(self): pass\n"}))
	for name, want := range map[string][]string{"Cart": {"add", "drop"}, "Till": {"pay"}, "add": nil} {
		if page, err := s.Children(t.Context(), resolved(t, s, name).Ref.ID, providers.List{Limit: 9}); err != nil || !slices.Equal(labels(page), want) {
			t.Errorf("%s has %q, %v", name, labels(page), err)
		}
	}
}

func TestPagesGoPastWhatTheFirstOneFetched(t *testing.T) {
	const count = minListed + 90
	text := ""
	for i := range count {
		text += fmt.Sprintf("def step%d(): pass\n", i)
	}
	page, err := New(viewtest.Of(t, map[string]string{"a.py": text})).Complete(t.Context(), providers.Query{List: providers.List{Limit: 70}, Text: "step"})
	got := labels(page)
	for err == nil && page.Next != nil && len(got) <= count {
		page, err = page.Next(t.Context(), 70)
		got = append(got, labels(page)...)
	}
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(got)))); err != nil || len(got) != count || distinct != count {
		t.Errorf("got %d symbols, %d of them distinct, %v", len(got), distinct, err)
	}
}

func TestTheEmptyQueryOffersHeadingsOnlyWhereThereIsNoCode(t *testing.T) {
	for want, tree := range map[string]map[string]string{
		"Cart": {"README.md": "# Shop\n", "src/a.py": "class Cart:\n    def add(self): pass\n"},
		"Shop": {"README.md": "# Shop\n"},
	} {
		if page, err := New(viewtest.Of(t, tree)).Complete(t.Context(), providers.Query{List: providers.List{Limit: 9}}); err != nil || !slices.Equal(labels(page), []string{want}) {
			t.Errorf("got %q, %v, want %s", labels(page), err, want)
		}
	}
}

func FuzzID(f *testing.F) {
	const text = "def run():\n    pass\n"
	s := New(viewtest.Of(f, map[string]string{"a.py": text, ".env": text}))
	for _, seed := range []string{"a.py#1:run", "a.py#-9:run", ".env#1:run", "../a.py#1:run", "a.py", "#", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, id string) {
		read, err := s.Read(t.Context(), id, capabilities.Window{})
		if err != nil && capabilities.CodeOf(err) == "" || read.Present && (read.Path != "a.py" || read.Content != text || !strings.HasSuffix(id, ":run")) {
			t.Fatalf("%q gave %+v, %v", id, read, err)
		}
	})
}
