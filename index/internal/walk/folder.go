package walk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mentionls/mentionls/index/internal/ignore"
	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/internal/disk"
)

// listed is what listing one folder found. With neither a scope nor an error, there was no room to list it.
type listed struct {
	entries    []paths.Entry
	scope      *ignore.Scope
	problems   []string
	partials   []string
	unfinished bool
	// linked says that the folder is a linked git worktree.
	linked bool
	err    error
}

// list runs on many goroutines, and changes nothing in the walker.
func (w *Walker) list(ctx context.Context, t task) listed {
	if result, ok := w.amend(ctx, t); ok {
		return result
	}
	w.watcher.Add(t.dir)
	found, err := w.disk.List(t.dir)
	if err != nil {
		return listed{err: err}
	}
	var result listed
	hasGit := false
	for _, e := range found {
		if e.Type == disk.Directory && strings.HasPrefix(e.Name, disk.PartialPrefix) {
			result.partials = append(result.partials, paths.Join(t.dir, e.Name))
		}
		hasGit = hasGit || e.Name == ".git"
		if ignore.IsRuleFile(e.Name) {
			w.watcher.AddRules(t.dir, e.Name)
		}
	}
	if hasGit {
		w.watcher.Follow(filepath.Join(w.disk.Abs(t.dir), ".git", "HEAD"))
	}
	result.scope, result.problems = t.parent.Enter(ctx, t.dir, found)
	if repo, _ := result.scope.Repo(); hasGit && repo.Top != w.disk.Abs(t.dir) {
		result.unfinished = true
	} else if hasGit {
		result.linked = repo.IsLinked() && t.dir != ""
		// A folder that .git points to is as private as .git itself.
		found = slices.DeleteFunc(found, func(e disk.Entry) bool {
			abs := filepath.Join(repo.Top, e.Name)
			return e.Type == disk.Directory && (abs == repo.Dir || abs == repo.Common)
		})
	}
	result.entries = Entries(found, func(name string) {
		result.problems = append(result.problems, fmt.Sprintf("%q is left out: its name is not UTF-8", paths.Join(t.dir, name)))
	})
	room := disk.MaxPathBytes - len(w.disk.Abs(t.dir)) - 1
	for i, e := range result.entries {
		if len(e.Name) >= room {
			result.problems = append(result.problems, fmt.Sprintf("%q cannot be read or searched: its path is over %d bytes", ".../"+e.Name, disk.MaxPathBytes))
		}
		if result.scope.Judge(ctx, e.Name, e.Flags == paths.Directory).Ignored {
			result.entries[i].Flags |= paths.Ignored
		}
	}
	return result
}

// amend gives a wide folder's new listing from its old one, by looking only at the entries that came or went.
// It reports false where the whole folder is to be listed, as for a name that bears on the rules or needs a warning.
func (w *Walker) amend(ctx context.Context, t task) (listed, bool) {
	const minEntries, maxNames = 1000, 100
	isUnusual := func(name string) bool {
		return name[0] == '.' || disk.IsPrivate(name) || !utf8.ValidString(name) || len(w.disk.Abs(t.dir))+len(name)+1 >= disk.MaxPathBytes
	}
	count, _ := w.table.Count(t.dir)
	if t.only == nil || t.deep || count < minEntries || len(t.only) > maxNames || w.unfinished[t.dir] || slices.ContainsFunc(t.only, isUnusual) {
		return listed{}, false
	}
	result := listed{scope: cmp.Or(w.scopes[t.dir], t.parent).In(t.dir), problems: w.problems[t.dir], partials: w.partials[t.dir]}
	result.entries, _ = w.table.List(t.dir)
	for _, name := range t.only {
		at, found := slices.BinarySearchFunc(result.entries, name, func(e paths.Entry, name string) int { return strings.Compare(e.Name, name) })
		if found {
			result.entries = slices.Delete(result.entries, at, at+1)
		}
		kind, _, err := w.disk.Stat(paths.Join(t.dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		entry := paths.Entry{Name: name, Flags: FlagsOf(kind)}
		if err != nil || found && runtime.GOOS != "linux" {
			return listed{}, false // Elsewhere the name may now be spelled in another letter case.
		}
		if result.scope.Judge(ctx, name, kind == disk.Directory).Ignored {
			entry.Flags |= paths.Ignored
		}
		result.entries = slices.Insert(result.entries, at, entry)
	}
	return result, true
}

// Entries returns what is shown of a folder, sorted by name. A name that JSON cannot carry goes to leftOut.
func Entries(found []disk.Entry, leftOut func(name string)) []paths.Entry {
	entries := make([]paths.Entry, 0, len(found))
	for _, e := range found {
		if !utf8.ValidString(e.Name) {
			leftOut(e.Name)
		} else if !disk.IsPrivate(e.Name) {
			entries = append(entries, paths.Entry{Name: e.Name, Flags: FlagsOf(e.Type)})
		}
	}
	slices.SortFunc(entries, func(a, b paths.Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// FlagsOf returns the flags of an entry of that type.
func FlagsOf(kind disk.Type) paths.Flags {
	return [...]paths.Flags{disk.Directory: paths.Directory, disk.Symlink: paths.Symlink, disk.Special: paths.Special}[kind]
}

// take folds one folder's listing into the refresh, and queues the folders below it.
func (r *refresh) take(t task, result listed) {
	if result.scope == nil {
		r.takeFailure(t.dir, result.err)
		return
	}
	delete(r.problems, t.dir)
	if result.problems != nil {
		r.problems[t.dir] = result.problems
	}
	delete(r.unfinished, t.dir)
	if result.unfinished {
		r.unfinished[t.dir] = true
	}
	delete(r.partials, t.dir)
	if result.partials != nil {
		r.partials[t.dir] = result.partials
	}
	delete(r.links, t.dir)
	r.foundLinked = r.foundLinked || result.linked
	deep := r.takeScope(t, result.scope) || t.deep
	before, wasListed := r.table.List(t.dir)
	r.Sweeping = r.Sweeping || deep && wasListed
	if !wasListed || !slices.Equal(before, result.entries) {
		r.listings = append(r.listings, paths.Listing{Dir: t.dir, Entries: result.entries})
		r.entries += len(result.entries) - len(before)
		r.compare(t.dir, before, result.entries)
	}
	for _, e := range result.entries {
		if e.Flags&paths.Symlink != 0 {
			r.links[t.dir] = append(r.links[t.dir], paths.Join(t.dir, e.Name))
		}
		if e.Flags != paths.Directory {
			continue
		}
		dir := paths.Join(t.dir, e.Name)
		if _, known := r.table.Count(dir); deep || !known {
			r.add(task{dir: dir, deep: deep, parent: result.scope})
		}
	}
}

func (r *refresh) takeFailure(dir string, err error) {
	if err == nil {
		r.full = true
		return
	}
	r.dropListings(dir)
	if dir == "" || !errors.Is(err, fs.ErrNotExist) {
		r.problems[dir] = []string{fmt.Sprintf("the folder %q is left out: %v", r.disk.Abs(dir), err)}
	}
}

// takeScope records a folder's rules, and reports whether they changed.
func (r *refresh) takeScope(t task, scope *ignore.Scope) (changed bool) {
	before := r.scopes[t.dir]
	if before == nil {
		before = t.parent
	}
	delete(r.scopes, t.dir)
	if t.dir == "" || !scope.Equal(t.parent) {
		r.scopes[t.dir] = scope
	}
	return !scope.Equal(before)
}

// compare notes the entries that are in only one of two sorted listings, or differ between them.
func (r *refresh) compare(dir string, before, after []paths.Entry) {
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(before) > 0 && len(after) > 0 && before[0] == after[0]:
			before, after = before[1:], after[1:]
		case len(after) == 0 || len(before) > 0 && before[0].Name <= after[0].Name:
			if before[0].Flags == paths.Directory {
				r.dropListings(paths.Join(dir, before[0].Name))
			}
			r.touch(dir, before[0])
			before = before[1:]
		default:
			r.touch(dir, after[0])
			after = after[1:]
		}
	}
}

func (r *refresh) touch(dir string, e paths.Entry) {
	// Past this many, comparing all files is no dearer than keeping the list.
	const maxTouched = 10_000
	r.Sweeping = r.Sweeping || len(r.Touched) > maxTouched
	if e.Flags == 0 && !r.Sweeping {
		r.Touched = append(r.Touched, paths.Join(dir, e.Name))
	}
}

// dropListings forgets a folder and all below it.
func (r *refresh) dropListings(top string) {
	r.dropped[top] = true
	for dir := range r.table.Folders(top) {
		count, _ := r.table.Count(dir)
		r.dropped[dir], r.entries, r.Sweeping = true, r.entries-count, true
		delete(r.scopes, dir)
		delete(r.unfinished, dir)
		delete(r.links, dir)
		delete(r.partials, dir)
	}
	for dir := range r.problems {
		if dir == top || top == "" || strings.HasPrefix(dir, top+"/") {
			delete(r.problems, dir)
		}
	}
}
