package elsewhere

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/providertest"
)

func TestACheckoutConforms(t *testing.T) {
	root := viewtest.Write(t, t.TempDir(), map[string]string{
		"items/a.go": "package a\n\nfunc One() {}\nfunc Once() {}\nfunc Only() {}\n", "items/b (old).md": "b", "items/c#L1": "c", "item.txt": "item", ".env": "A=1",
	})
	for _, query := range []string{"item", "items/a.go#on", "#on", "items/*"} {
		providertest.Run(t, providertest.Fixture{
			Query: query, Parent: "items/",
			Open: func(t *testing.T) providers.Source {
				other := viewtest.Open(t, root)().Current().Snapshot
				return New("other", "other", viewtest.Of(t, nil), Checkout(func(context.Context, index.Need) (*project.Snapshot, error) { return other, nil }))
			},
			OpenBroken: func(t *testing.T) providers.Source {
				return New("other", "other", viewtest.Of(t, nil), Checkout(func(context.Context, index.Need) (*project.Snapshot, error) { return nil, errors.New("gone") }))
			},
		})
	}
}

func sampleCatalog() *Catalog {
	return NewCatalog([]*Tree{
		{Name: "react"}, {Name: "@types/react"}, {Name: "@vue/core"}, {Name: "@babel/core"}, {Name: "example.com/cloud"}, {Name: "example.com/cloud/store"},
		{Name: "ms@2", Plain: "ms", UsedIn: []string{""}}, {Name: "ms@1", Plain: "ms", UsedIn: []string{"old"}},
		{Name: "py_yaml", Aliases: map[string]string{"yaml": "yaml"}},
	}, "")
}

func TestTheLongestNameWins(t *testing.T) {
	for _, c := range []struct{ text, home, want string }{
		{"react/a.js", "", "react a.js"},
		{"React#use", "", "react #use"},
		{"core/a.js", "", "@vue/core a.js, @babel/core a.js"},
		{"example.com/cloud/store/a.go", "", "example.com/cloud/store a.go"},
		{"cloud/stores/a.go", "", "example.com/cloud stores/a.go"},
		{"ms/a.js", "older", "ms@2 a.js"},
		{"ms/a.js", "old/src", "ms@1 a.js"},
		{"Py-Yaml/a.py", "", "py_yaml a.py"},
		{"yaml/a.py", "", "py_yaml yaml/a.py"},
		{"reactive/a.js", "", ""},
	} {
		var got []string
		spots, _ := sampleCatalog().split(c.text, c.home)
		for _, s := range spots {
			got = append(got, s.tree.Name+" "+s.rest)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s in %q is %q, want %s", c.text, c.home, got, c.want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("example.com/cloud/store#A")
	f.Add("yaml//\xff#")
	catalog := sampleCatalog()
	f.Fuzz(func(t *testing.T, text string) {
		spots, _ := catalog.split(text, "")
		for _, s := range spots {
			if !strings.HasSuffix(text, strings.TrimPrefix(s.rest, "yaml/")) {
				t.Errorf("%q leaves %q", text, s.rest)
			}
		}
	})
}

func TestOnlyBuildsOfOneModuleCountAsOne(t *testing.T) {
	files := strings.Fields("dist/a.cjs.prod.js dist/a.esm-browser.js dist/a.cjs.js dist/b.js src/b.ts dist/b.d.ts user.service.ts user.ts x/util.js y/util.js lib/c.py src/c.py")
	got := WithoutBuilds(files, func(file string) string { return file })
	slices.Sort(got)
	if want := "dist/a.cjs.js dist/b.d.ts lib/c.py src/b.ts src/c.py user.service.ts user.ts x/util.js y/util.js"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
