package query

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/waittest"
)

// answers is all that an indexer says to a range of queries.
func (w *workspace) answers() (all []any) {
	for _, query := range [][2]string{{"find", "lease"}, {"def", "RenewLease"}, {"refs", "RenewLease"}, {"sym", "renew"}, {"q", "renewed leases"}, {"q", "lock"}} {
		r := w.search(query[0], query[1])
		all = append(all, r.Groups, r.Total, r.Freshness, r.Features, r.Related)
	}
	return append(all, slices.Sorted(slices.Values(w.leads("renew"))), slices.Sorted(slices.Values(w.leads("cafe"))))
}

func TestUpdatedEqualsFresh(t *testing.T) {
	w := newWorkspace(t, nil, eager)
	changes := rapid.Custom(func(t *rapid.T) bool {
		for range 6 {
			w.change(t)
		}
		return true
	})
	for seed := range 12 {
		changes.Example(seed)
		fresh := w.second(t.TempDir()).wait()
		if got, want := w.wait().answers(), fresh.answers(); !reflect.DeepEqual(got, want) {
			t.Fatalf("round %d:\n got %+v\nwant %+v", seed, got, want)
		}
		check(fresh.Close())
	}
}

// cacheFiles lists what is stored, relative to the cache's folder.
func (w *workspace) cacheFiles() (names []string) {
	check(fs.WalkDir(os.DirFS(w.options.CacheDir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestRestartReadsNothing(t *testing.T) {
	w := newWorkspace(t, project()).wait()
	w.settle()
	check(w.Close())
	before := w.cacheFiles()
	w.open()
	stored := w.View(nil).Get("cmd/run.go")
	if !stored.Known || w.wait().View(nil).Get("cmd/run.go") != stored {
		t.Error("some file's filter was built again")
	}
	w.settle()
	for _, name := range w.cacheFiles() {
		if !slices.Contains(before, name) && name != "holder" {
			t.Errorf("some file was indexed again, into %s", name)
		}
	}
	if status := w.Status(); status.Progress != (indexer.Progress{}) || status.IndexBytes == 0 || status.Problems != nil {
		t.Errorf("got %+v", status)
	}
	expect(t, "leads", w.leads("kubernetes"), "docs/guide.md")
}

func TestStatusFollowsTheWork(t *testing.T) {
	var changes atomic.Int64
	w := newWorkspace(t, project(), func(o *indexer.Options) { o.OnChange = func() { changes.Add(1) } })
	if status := w.Status(); !status.Progress.Building || !w.Progress(indexer.Filters).Building || status.IndexBytes != 0 {
		t.Errorf("a lazy indexer that nobody waited for: %+v", status)
	}
	w.wait()
	if changes.Load() == 0 || w.View(nil).Get("empty.txt") != nil {
		t.Errorf("%d changes were told; an empty file's entry is %v", changes.Load(), w.View(nil).Get("empty.txt"))
	}
	told := changes.Load()
	w.rescanFiles()
	if during := w.Status().Progress; during != (indexer.Progress{}) || w.wait().Status().Progress != (indexer.Progress{}) || changes.Load() != told {
		t.Errorf("a rescan that found nothing showed: %+v", during)
	}
	w.write("new.txt", "text")
	if got := w.Status().Progress; got != (indexer.Progress{Behind: 1}) || w.wait().Status().Progress != (indexer.Progress{}) {
		t.Errorf("after a write: %+v", got)
	}
	if got := newWorkspace(t, nil, uncached).Status().Progress; got != (indexer.Progress{Unavailable: true}) {
		t.Errorf("with no cache: %+v", got)
	}
}

func TestEagerIndexerIndexesUnasked(t *testing.T) {
	changed := make(chan struct{}, 1)
	w := newWorkspace(t, project(), eager, notify(changed))
	for w.Status().Progress != (indexer.Progress{}) {
		waittest.Receive(t, changed)
	}
	expect(t, "leads", w.leads("kubernetes"), "docs/guide.md")
}

func TestCacheIsPrivate(t *testing.T) {
	w := newWorkspace(t, project()).wait()
	check(w.Close())
	for _, name := range append(w.cacheFiles(), ".", "words", "symbols") {
		if mode := must(os.Stat(filepath.Join(w.options.CacheDir, name))).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", name, mode)
		}
	}
}

func TestNewlyRestrictedContentNeverSurfaces(t *testing.T) {
	w := newWorkspace(t, project()).wait()
	w.options.Disk = disk.New(w.root, disk.Options{Restrict: []string{"web"}})
	w.restart()
	for _, state := range []string{"still stored", "dropped"} {
		expect(t, state, w.leads("useCart"))
		for _, mode := range []string{"find", "def", "sym", "q"} {
			if r := w.search(mode, "useCart"); r.Total+r.Files > 0 || r.Candidates != nil || r.Note != "" {
				t.Errorf("%s, %s: got %+v", state, mode, r)
			}
		}
		w.wait()
	}
	w.settle()
	for _, name := range w.cacheFiles() {
		stored := strings.ToLower(string(must(os.ReadFile(filepath.Join(w.options.CacheDir, name)))))
		if strings.Contains(stored, "usecart") || strings.Contains(stored, "hooks.tsx") {
			t.Errorf("%s still holds some of the file", name)
		}
	}
}

func TestCloseKeepsProgressAndReleasesWaiters(t *testing.T) {
	files := map[string]string{}
	for i := range 40 {
		files[fmt.Sprintf("%d.go", i)] = fmt.Sprintf("package p\n\nfunc Name%d() {}\n", i) + strings.Repeat("var _ = 1 + 2\n", 500)
	}
	var w *workspace
	wordsDone := make(chan struct{}, 100)
	w = newWorkspace(t, files, func(o *indexer.Options) {
		o.OnChange = func() {
			if !w.Progress(indexer.Words).Building {
				wordsDone <- struct{}{}
			}
		}
	})
	waited := make(chan error)
	go func() { waited <- w.Wait(context.Background()) }()
	waittest.Receive(t, wordsDone)
	check(errors.Join(w.Close(), w.Close()))
	if err := waittest.Receive(t, waited); err != nil && !errors.Is(err, indexer.ErrClosed) {
		t.Errorf("Wait: %v", err)
	}
	w.open()
	if leads := w.leads("name7"); len(leads) != 1 {
		t.Errorf("got %v from the stored words", leads)
	}
	expect(t, "once finished", w.wait().leads("name7"), "7.go defines")
}

func TestAFileThatKeepsChangingRestsAndIsStillFound(t *testing.T) {
	w := newWorkspace(t, map[string]string{"app.log": "start\n"}, eager)
	w.wait()
	for i := range 20 {
		w.write("app.log", w.files["app.log"]+fmt.Sprintf("request number%d\n", i))
	}
	params := capabilities.SearchParams{Query: "number19", Mode: capabilities.ModeFind}
	if result := must(w.Search(t.Context(), Query{SearchParams: params})).Result; result.Total != 1 {
		t.Errorf("got %+v", result)
	}
	w.expectAnswer("which request is number19", "app.log")
	if !w.Fresh(indexer.Symbols) {
		t.Errorf("after a wait the progress is %+v", w.Progress(indexer.Symbols))
	}
}
