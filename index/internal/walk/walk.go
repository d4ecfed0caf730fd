// Package walk keeps a path table equal to a tree on disk, by listing folders
// breadth first and in parallel: all of them at first, then those that changed.
package walk

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mentionls/mentionls/index/internal/ignore"
	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/watch"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

// MaxEntries is where a walk stops.
const MaxEntries = 2_000_000

// firstGlimpse is how long a walk runs before it shows what it has so far.
const firstGlimpse = time.Second

// Walker is one workspace's tree. It is for one goroutine.
type Walker struct {
	disk       *disk.Disk
	rules      *ignore.Rules
	watcher    watch.Watcher
	maxEntries int

	table *paths.Table
	above *ignore.Scope
	// scopes holds the folders whose rules differ from their parents', and the root.
	scopes   map[string]*ignore.Scope
	problems map[string][]string
	// unfinished holds the folders that have a .git which is not yet a repository.
	unfinished map[string]bool
	// links and partials hold, by folder, the paths of the symlinks and of the folders that copies are made in.
	links, partials map[string][]string
	full            bool
}

// New returns a walker with an empty table, which stops after so many entries.
func New(d *disk.Disk, ignoreGlobs []string, watcher watch.Watcher, maxEntries int) *Walker {
	return &Walker{
		disk: d, rules: ignore.New(d, ignoreGlobs, watcher.Follow), watcher: watcher, maxEntries: maxEntries,
		table: &paths.Table{}, scopes: map[string]*ignore.Scope{}, problems: map[string][]string{}, unfinished: map[string]bool{},
		links: map[string][]string{}, partials: map[string][]string{},
	}
}

// Table returns the tree as last seen.
func (w *Walker) Table() *paths.Table { return w.table }

// Links returns the paths of the tree's symlinks, in order.
func (w *Walker) Links() []string { return sortedValues(w.links) }

// Partials returns the paths of the folders in which a copy is being made, or was when its process was killed.
func (w *Walker) Partials() []string { return sortedValues(w.partials) }

func sortedValues(byFolder map[string][]string) []string {
	all := slices.Concat(slices.Collect(maps.Values(byFolder))...)
	slices.Sort(all)
	return all
}

// Repo returns the work tree whose rules apply at the root.
func (w *Walker) Repo() (gitrepo.Repo, bool) {
	if root := w.scopes[""]; root != nil {
		return root.Repo()
	}
	return gitrepo.Repo{}, false
}

// Problems names each thing that was left out, and why.
func (w *Walker) Problems() []string {
	problems := w.rules.Problems()
	if w.full {
		problems = append(problems, fmt.Sprintf("the walk stopped at %d entries; deeper folders complete once their path is spelled", w.maxEntries))
	}
	for _, dir := range slices.Sorted(maps.Keys(w.problems)) {
		problems = append(problems, w.problems[dir]...)
	}
	return problems
}

// Outcome is what a refresh did to the set of files.
type Outcome struct {
	// Touched lists the files that came or went, unless Sweeping is set.
	Touched []string
	// Sweeping says that whole folders came or went, or that rules changed.
	Sweeping bool
}

// task is a folder to list.
type task struct {
	dir string
	// deep lists the folders below it too, even those that are already in the table.
	deep   bool
	parent *ignore.Scope
	// only, if set, names the entries that may differ from the table's.
	only []string
}

// refresh is the state of one Refresh.
type refresh struct {
	*Walker
	Outcome
	// levels holds the tasks of each depth.
	levels   map[int]map[string]task
	listings []paths.Listing
	dropped  map[string]bool
	entries  int
	// foundLinked says that a linked worktree was walked, which the rules may not know of yet.
	foundLinked bool
}

// Refresh brings the table up to date with changes. A long one calls glimpse now and then, with the table so far.
func (w *Walker) Refresh(ctx context.Context, changes watch.Changes, glimpse func()) Outcome {
	r := w.refresh(ctx, changes, glimpse)
	if r.foundLinked {
		again := w.refresh(ctx, watch.Changes{Folders: map[string]bool{}, Followed: true}, glimpse)
		r.Sweeping = r.Sweeping || again.Sweeping
	}
	return r.Outcome
}

func (w *Walker) refresh(ctx context.Context, changes watch.Changes, glimpse func()) *refresh {
	r := &refresh{Walker: w, levels: map[int]map[string]task{}, dropped: map[string]bool{}}
	_, _, r.entries = w.table.Counts()
	for dir, deep := range w.staleFolders(ctx, changes) {
		if w.isWalked(dir) {
			r.add(task{dir: dir, deep: deep})
		}
	}
	for dir, names := range changes.Entries {
		if _, whole := changes.Folders[dir]; !whole && w.isWalked(dir) {
			r.add(task{dir: dir, only: names})
		}
	}
	start, pause := time.Now(), firstGlimpse
	for depth := 0; len(r.levels) > 0 && ctx.Err() == nil; depth++ {
		r.runLevel(ctx, depth)
		if time.Since(start) > pause && len(r.levels) > 0 && len(r.dropped) == 0 {
			r.apply()
			glimpse()
			pause = 2 * time.Since(start)
		}
	}
	r.apply()
	for dir := range r.dropped {
		// An unreadable folder stays watched, so that it is seen again when it can be read.
		if w.problems[dir] == nil {
			w.watcher.Remove(dir)
		}
	}
	return r
}

// staleFolders adds, to the folders that changed, those whose rules did.
func (w *Walker) staleFolders(ctx context.Context, changes watch.Changes) map[string]bool {
	for path := range changes.Files {
		if dir, name := paths.Split(path); ignore.IsRuleFile(name) {
			changes.MarkFolder(dir, false)
		}
	}
	if changes.Followed || changes.Lost || w.above == nil {
		for dir, deep := range w.rules.Recheck(ctx) {
			changes.MarkFolder(dir, deep)
		}
		above := w.rules.Above(ctx)
		if changes.Lost || w.above == nil || !above.Equal(w.above) {
			changes.MarkFolder("", true)
		}
		w.above = above
		// A repository that was being made when its folder was listed may be whole now.
		for dir := range w.unfinished {
			changes.MarkFolder(dir, false)
		}
	}
	return changes.Folders
}

func (w *Walker) isWalked(dir string) bool {
	flags, ok := w.table.Lookup(dir)
	return dir == "" || ok && flags == paths.Directory
}

func depthOf(dir string) int {
	if dir == "" {
		return 0
	}
	return strings.Count(dir, "/") + 1
}

func (r *refresh) add(t task) {
	depth := depthOf(t.dir)
	if r.levels[depth] == nil {
		r.levels[depth] = map[string]task{}
	}
	t.deep = t.deep || r.levels[depth][t.dir].deep
	r.levels[depth][t.dir] = t
}

// scopeAbove returns the scope of a folder's parent.
func (w *Walker) scopeAbove(dir string) *ignore.Scope {
	if dir == "" {
		return w.above
	}
	parent, _ := paths.Split(dir)
	for at := parent; ; at, _ = paths.Split(at) {
		if scope := w.scopes[at]; scope != nil {
			return scope.In(parent)
		}
	}
}

func (r *refresh) runLevel(ctx context.Context, depth int) {
	var tasks []task
	for _, t := range r.levels[depth] {
		if r.isDropped(t.dir) {
			continue
		}
		if t.parent == nil {
			t.parent = r.scopeAbove(t.dir)
		}
		tasks = append(tasks, t)
	}
	delete(r.levels, depth)
	slices.SortFunc(tasks, func(a, b task) int { return strings.Compare(a.dir, b.dir) })

	results := make([]listed, len(tasks))
	var room atomic.Int64
	room.Store(int64(r.maxEntries - r.entries))
	// A folder that cancellation leaves out has no result, and the table is then not published.
	_ = cores.Each(ctx, runtime.GOMAXPROCS(0), len(tasks), func(_, i int) error {
		known, isKnown := r.table.Count(tasks[i].dir)
		if isKnown || room.Load() > 0 {
			results[i] = r.list(ctx, tasks[i])
			room.Add(int64(known - len(results[i].entries)))
		}
		return nil
	})
	for i, result := range results {
		r.take(tasks[i], result)
	}
}

func (r *refresh) isDropped(dir string) bool {
	parent, _ := paths.Split(dir)
	return r.dropped[dir] || r.dropped[parent]
}

func (r *refresh) apply() {
	if len(r.listings) > 0 || len(r.dropped) > 0 {
		r.table, r.listings = r.table.Apply(r.listings, slices.Collect(maps.Keys(r.dropped))), nil
	}
}
