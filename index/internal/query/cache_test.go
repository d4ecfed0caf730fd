package query

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/internal/waittest"
)

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func overwrite(name string, from, length int) {
	file := must(os.OpenFile(name, os.O_WRONLY, 0))
	must(file.WriteAt(noise(length), int64(from)))
	check(file.Close())
}

// harms are the ways to damage a file of some size. Those that leave a trace have to be reported.
var harms = []struct {
	name     string
	reported bool
	do       func(name string, size int)
}{
	{"deleted", false, func(name string, _ int) { check(os.Remove(name)) }},
	{"emptied", true, func(name string, _ int) { check(os.Truncate(name, 0)) }},
	{"truncated", true, func(name string, size int) { check(os.Truncate(name, int64(size/8))) }},
	{"noise", true, func(name string, size int) { overwrite(name, 0, size) }},
	{"noise after the start", true, func(name string, size int) { overwrite(name, min(size/2, 2*os.Getpagesize()), size/2+1) }},
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	w := newWorkspace(t, project()).wait()
	want := w.answers()
	for _, pattern := range []string{"filters", "words/version", "words/root.bolt", "words/*.zap", "symbols/root.bolt", "symbols/*.zap"} {
		for _, harm := range harms {
			check(w.Close())
			for _, name := range must(filepath.Glob(filepath.Join(w.options.CacheDir, pattern))) {
				harm.do(name, int(must(os.Stat(name)).Size()))
			}
			w.open()
			if got := w.wait().answers(); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s %s:\n got %+v\nwant %+v", pattern, harm.name, got, want)
			}
			if harm.reported && w.Status().Problems == nil {
				t.Errorf("%s %s: no problem is reported", pattern, harm.name)
			}
		}
	}
	w.restart()
	expect(t, "problems once mended", w.wait().Status().Problems)
}

func TestDamageWhileInUse(t *testing.T) {
	for _, pattern := range []string{"filters", "*/root.bolt", "*/*.zap"} {
		for _, harm := range harms[:4] {
			t.Run(pattern+" "+harm.name, func(t *testing.T) {
				w := newWorkspace(t, project()).wait()
				w.settle()
				for _, name := range must(filepath.Glob(filepath.Join(w.options.CacheDir, pattern))) {
					harm.do(name, int(must(os.Stat(name)).Size()))
				}
				expect(t, "def at once", placesOf(w.search("def", "RenewLease")), "lease/store.go:6")
				expect(t, "q at once", pathsOf(w.search("q", "kubernetes")), "docs/guide.md")
				w.write("new.go", "package p\n\nfunc Umbrella() {}\n")
				w.settle() // Some damage shows only when the store is next saved.
				expect(t, "a new file", w.wait().leads("umbrella"), "new.go defines")
				expect(t, "an old file", w.leads("kubernetes"), "docs/guide.md")
				w.restart()
				expect(t, "after a restart", w.wait().leads("umbrella"), "new.go defines")
			})
		}
	}
}

func TestCacheFolderDeletedWhileInUse(t *testing.T) {
	w := newWorkspace(t, project()).wait()
	w.settle()
	check(os.RemoveAll(w.options.CacheDir))
	w.write("new.txt", "umbrella")
	expect(t, "a new file", w.wait().leads("umbrella"), "new.txt")
	expect(t, "a symbol", w.leads("useCart"), "web/hooks.tsx defines")
	w.second(w.options.CacheDir).wait().expectProblem("another process holds it")
}

func TestCacheThatCannotBeWritten(t *testing.T) {
	for _, obstacle := range []string{"lock/x", "filters.new/x", "words"} {
		w := newWorkspace(t, project())
		name := filepath.Join(w.options.CacheDir, obstacle)
		check(os.MkdirAll(filepath.Dir(name), 0o700))
		check(os.WriteFile(name, nil, 0o600))
		w.wait().expectProblem("there is no content index")
		r := w.search("q", "where are leases renewed?")
		if r.Freshness.State != capabilities.Stale || r.Groups[0].Path != "lease/store.go" || !slices.Contains(r.Features, "bm25") {
			t.Errorf("%s: got %+v", obstacle, r)
		}
		check(os.RemoveAll(w.options.CacheDir))
		// The cache is tried again only after a pause.
		for end := time.Now().Add(waittest.Timeout); w.wait().Status().Progress.Unavailable && time.Now().Before(end); {
			time.Sleep(20 * time.Millisecond)
		}
		expect(t, obstacle+" removed", w.wait().leads("kubernetes"), "docs/guide.md")
		expect(t, "problems", w.Status().Problems)
	}
}

func TestHeldLockIsTriedAgain(t *testing.T) {
	holder := newWorkspace(t, project()).wait()
	w := holder.second(holder.options.CacheDir).wait()
	w.expectProblem("another process holds it")
	if status := w.Status(); !status.Progress.Unavailable || w.Progress(indexer.Filters) != (indexer.Progress{}) {
		t.Errorf("got %+v", status)
	}
	w.write("new.txt", "umbrella")
	expect(t, "find", pathsOf(w.wait().search("find", "umbrella")), "new.txt")
	check(holder.Close())
	expect(t, "leads", w.wait().leads("umbrella"), "new.txt")
	expect(t, "problems", w.Status().Problems)
}
