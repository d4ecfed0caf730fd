package dep

import (
	"fmt"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/deps"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/providertest"
)

func TestConformance(t *testing.T) {
	root := viewtest.Write(t, t.TempDir(), map[string]string{
		"package.json":                        `{"dependencies": {"items": "1"}}`,
		"node_modules/items/package.json":     `{"version": "1.0.0"}`,
		"node_modules/items/lib/a.js":         "function one() {}\nfunction once() {}\nfunction only() {}\n",
		"node_modules/items/lib/b.js":         "b",
		"node_modules/items/lib/c d.js":       "c",
		"node_modules/@item/box/package.json": "{}",
		"node_modules/item-list/index.js":     "list",
	})
	env := []string{"HOME=" + t.TempDir()}
	for _, query := range []string{"item", "items/lib", "items#on"} {
		providertest.Run(t, providertest.Fixture{
			Query: query, Parent: "items/lib/",
			Open: func(t *testing.T) providers.Source { return New(viewtest.Open(t, root)(), env) },
		})
	}
}

func TestAFramesPathIsSpelledAsAMention(t *testing.T) {
	for path, want := range map[string]string{
		"/app/node_modules/a/node_modules/@b/c/lib/d.js":                     "",
		"/app/node_modules/@b/c/lib/d.js":                                    "@b/c/lib/d.js",
		"/app/node_modules/.pnpm/@b+c@1.2.3_d@4.0.0/node_modules/@b/c/e.js":  "@b/c@1.2.3/e.js",
		"C:/venv/Lib/site-packages/flask/app.py":                             "flask/app.py",
		"/usr/lib/python3/dist-packages/six.py":                              "six.py",
		"/home/a.b/go/pkg/mod/github.com/!burnt!sushi/toml@v1.5.0/decode.go": "github.com/burntsushi/toml@v1.5.0/decode.go",
		"/srv/shop.example/go/pkg/mod/gopkg.in/yaml.v3@v3.0.1/yaml.go":       "gopkg.in/yaml.v3@v3.0.1/yaml.go",
		"golang.org/x/sync@v0.1.0/errgroup/errgroup.go":                      "golang.org/x/sync@v0.1.0/errgroup/errgroup.go",
		"/src/vendor/example.com/a/b.go":                                     "example.com/a/b.go",
		"/.cargo/registry/src/index.crates.io-6f/sha-1-0.9.8+x/src/lib.rs":   "sha-1@0.9.8+x/src/lib.rs",
		"/usr/lib/python3.11/json/decoder.py":                                "",
	} {
		if got, _ := (shelf{}).Spell(path); got != want {
			t.Errorf("%s is spelled %q, want %q", path, got, want)
		}
	}
}

func TestAnOutlineThatStopsAtItsLimitIsStaleAndNotBuilding(t *testing.T) {
	tree := map[string]string{}
	for i := range 40 {
		tree[fmt.Sprint("m", i, ".js")] = "function one() {}\n"
	}
	v, f := viewtest.Of(t, nil), &files{Package: &deps.Package{Dir: viewtest.Write(t, t.TempDir(), tree)}}
	c, err := f.contents(t.Context(), v)
	viewtest.Must(t, err)
	c.begin.Do(func() {
		snapshot := f.snapshot(v, c)
		c.outline.Store(&outline{behind: len(tree)})
		c.parse(t.Context(), snapshot, codeIn(snapshot), 1)
	})
	found, freshness, err := f.MatchDefinitions(t.Context(), v, "one")
	if err != nil || len(found) == 0 || len(found) == len(tree) || freshness.State != capabilities.Stale {
		t.Errorf("got %d definitions, %+v, %v", len(found), freshness, err)
	}
}
