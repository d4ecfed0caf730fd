package query

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/waittest"
)

func TestMain(m *testing.M) {
	check(flag.Set("rapid.seed", "1")) // the command line may name another
	// A catalog that is cut short in the middle of a transaction can never be closed.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("go.etcd.io/bbolt.(*DB).Close"))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// workspace stands in for the index that owns an indexer: it writes files and reports them.
type workspace struct {
	*indexer.Indexer
	*Searcher
	t       *testing.T
	root    string
	options indexer.Options
	files   map[string]string
}

// newWorkspace writes files and opens an indexer on them. A lazy one indexes only in Wait, so tests know its state.
func newWorkspace(t *testing.T, files map[string]string, configure ...func(*indexer.Options)) *workspace {
	t.Helper()
	w := &workspace{t: t, root: must(filepath.EvalSymlinks(t.TempDir())), files: map[string]string{}}
	w.options = indexer.Options{Disk: disk.New(w.root, disk.Options{}), CacheDir: filepath.Join(t.TempDir(), "cache"), Lazy: true}
	for _, change := range configure {
		change(&w.options)
	}
	for path, text := range files {
		w.writeQuietly(path, text)
	}
	w.open()
	t.Cleanup(func() { check(w.Close()) })
	return w
}

func eager(o *indexer.Options)    { o.Lazy = false }
func uncached(o *indexer.Options) { o.CacheDir = "" }

// notify has each change of status fill a channel that holds one value.
func notify(changed chan<- struct{}) func(*indexer.Options) {
	return func(o *indexer.Options) {
		o.OnChange = func() {
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}
}

func (w *workspace) open() {
	parser := outline.NewParser(false)
	w.t.Cleanup(parser.Close)
	w.Indexer = indexer.Open(w.options)
	w.Searcher = NewSearcher(w.Indexer, w.options.Disk, parser, w.options.Models)
	w.rescanFiles()
}

func (w *workspace) restart() {
	check(w.Close())
	w.open()
}

// second opens another indexer on the same files.
func (w *workspace) second(cacheDir string) *workspace {
	other := *w
	other.options.CacheDir = cacheDir
	other.open()
	w.t.Cleanup(func() { check(other.Close()) })
	return &other
}

func (w *workspace) list() indexer.Paths {
	return slices.Values(slices.DeleteFunc(slices.Collect(maps.Keys(w.files)), w.options.Disk.Restricted))
}

func (w *workspace) rescanFiles() { w.Update(w.list(), nil, true) }

func (w *workspace) writeQuietly(path, text string) {
	name := filepath.Join(w.root, path)
	check(os.MkdirAll(filepath.Dir(name), 0o700))
	check(os.WriteFile(name, []byte(text), 0o600))
	w.files[path] = text
}

func (w *workspace) write(path, text string) {
	w.writeQuietly(path, text)
	w.Update(w.list(), []string{path}, false)
}

func (w *workspace) remove(path string) {
	waittest.Remove(w.t, filepath.Join(w.root, path))
	delete(w.files, path)
	w.Update(w.list(), []string{path}, false)
}

func (w *workspace) wait() *workspace {
	ctx, cancel := context.WithTimeout(w.t.Context(), waittest.Timeout)
	defer cancel()
	check(w.Wait(ctx))
	return w
}

// settle waits until the stores have stopped writing.
func (w *workspace) settle() {
	ctx, cancel := context.WithTimeout(w.t.Context(), waittest.Timeout)
	defer cancel()
	check(w.Settle(ctx))
}

// result is a page whose errors fail the test.
type result struct {
	capabilities.SearchResult
	Next func(limit int) result
}

func (w *workspace) resultOf(page Page) result {
	r := result{SearchResult: page.Result}
	if page.Next != nil {
		r.Next = func(limit int) result { return w.resultOf(must(page.Next(w.t.Context(), limit))) }
	}
	return r
}

func queryOf(mode, text string) Query {
	return Query{SearchParams: capabilities.SearchParams{Mode: capabilities.Mode(mode), Query: text}}
}

func (w *workspace) search(mode, text string, configure ...func(*Query)) result {
	q := queryOf(mode, text)
	for _, change := range configure {
		change(&q)
	}
	return w.resultOf(must(w.Search(w.t.Context(), q)))
}

// fixedNames matches the same paths to every text.
type fixedNames []string

func (fixedNames) Holding(context.Context, string, int) []string { return nil }

func (fixedNames) Named(string) []string { return nil }

func (n fixedNames) Convincing(context.Context, string, int) []string { return n }

func (n fixedNames) All(_ context.Context, _ string, keep func(string) bool, limit int) ([]string, error) {
	kept := slices.DeleteFunc(slices.Clone(n), func(path string) bool { return !keep(path) })
	return kept[:min(limit, len(kept))], nil
}

func (w *workspace) leads(query string) (paths []string) {
	for _, lead := range must(w.Leads(w.t.Context(), query, 20)) {
		if lead.Defines {
			lead.Path += " defines"
		}
		paths = append(paths, lead.Path)
	}
	return paths
}

func pathsOf(r result) (paths []string) {
	for _, g := range r.Groups {
		paths = append(paths, g.Path)
	}
	return paths
}

func placesOf(r result) (places []string) {
	for _, g := range r.Groups {
		for _, h := range g.Hits {
			places = append(places, fmt.Sprintf("%s:%d", g.Path, h.Line))
		}
	}
	return places
}

func kindsOf(h capabilities.Hit) (kinds []string) {
	for _, tag := range h.Tags {
		kinds = append(kinds, tag.Kind)
	}
	return kinds
}

func expect(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (w *workspace) expectProblem(part string) {
	w.t.Helper()
	if problems := w.Status().Problems; !strings.Contains(strings.Join(problems, "\n"), part) {
		w.t.Errorf("no problem says %q: %q", part, problems)
	}
}

// project is a little of everything.
func project() map[string]string {
	return map[string]string{
		"lease/store.go":      "package lease\n\ntype Store struct{}\n\n// RenewLease extends the holder's time.\nfunc (s *Store) RenewLease(id string) error {\n\treturn nil\n}\n",
		"lease/store_test.go": "package lease\n\n// A lease is renewed, and a renewed lease lasts.\nfunc TestExpiry(t *T) {\n\tnewStore().RenewLease(\"a\")\n}\n",
		"cmd/run.go":          "package main\n\nfunc run(s *lease.Store) {\n\t// RenewLease is called below.\n\tprintln(\"RenewLease\")\n\ts.RenewLease(\"a\")\n}\n",
		"web/hooks.tsx":       "export const useCart = () => {\n  console.log(total(1, 2));\n  console.log(\"a\", \"b\");\n  // console.log(x)\n  return <div />;\n};\n",
		"tools/report.py":     "class Report:\n    def render(self):\n        return maxBackoffWithJitter\n\ndef render():\n    pass\n",
		"docs/guide.md":       "# Guide\n## Getting started\nInstall it.\n### Deploying\nIt runs on Kubernetes.\n## Later\n",
		"empty.txt":           "",
		"blob.bin":            "x\x00RenewLease",
		".env":                "TOKEN=sesame RenewLease",
	}
}
