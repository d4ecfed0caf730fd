package check

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/text"
)

// historyTimeout is how long a caller who does not wait gives git's history, which takes seconds to read in a large repository.
const historyTimeout = 300 * time.Millisecond

// past knows, for one request, which paths of a root git once tracked and where they went.
// Without a repository it knows of none, and its notes say why.
type past struct {
	checkout
	*removals
	// pending says that the history is still being read, so that this past is empty.
	pending bool

	untracked memo[struct{}, []gitrepo.Move]
	// formerPaths maps each file that has moved since the last commit to its path there.
	formerPaths memo[struct{}, map[string]string]
	mu          sync.Mutex
	// notes say what git could not tell. They are guarded by mu.
	notes []string
}

// prepare has git's history read in the background, which takes about as long as the rest of a check.
func (w *Workspace) prepare(ctx context.Context) {
	for _, root := range w.view.Roots {
		if root.InRepository() {
			histories.Get(ctx, root.Snapshot, true, 0)
		}
	}
}

// unknowns says what the checks so far could not learn from git.
func (w *Workspace) unknowns(ctx context.Context) (notes []string) {
	for _, root := range w.roots {
		p := w.past(ctx, root)
		p.mu.Lock()
		notes = append(notes, p.notes...)
		p.mu.Unlock()
	}
	return notes
}

// past returns the past of the root at a path. It is empty if ctx ends.
func (w *Workspace) past(ctx context.Context, root string) *past {
	p, err := w.pasts.get(ctx, root, func() (*past, error) { return w.readPast(ctx, w.root(root)), ctx.Err() })
	if err != nil {
		return &past{removals: &removals{history: &history{}}, pending: true}
	}
	return p
}

func (w *Workspace) readPast(ctx context.Context, root *view.Root) *past {
	p := &past{removals: &removals{history: &history{}}}
	timeout := historyTimeout
	if w.view.Wait {
		timeout = project.Forever
	}
	var err error
	if p.checkout, err = w.checkoutOf(root); err == nil {
		var found *removals
		current := true
		if w.Staged || w.IndexFile != "" {
			found = readRemovals(ctx, &project.Inputs{Snapshot: root.Snapshot}, root.Repo().WithIndex(w.IndexFile), !w.Staged)
		} else {
			found, current = usualRemovals.Get(ctx, root.Snapshot, true, timeout)
		}
		if !current {
			w.lackedHistory.Store(true)
			p.pending = true
			return p
		}
		p.removals, err = found, found.err
	}
	switch {
	case errors.Is(err, errNoCommit):
		p.note("%s has no commit yet, so stale paths in code spans and repairs from renames are unknown", root.Shown)
	case err != nil:
		p.note("%v, so stale paths in code spans and repairs from renames are unknown", err)
	case p.shallow:
		p.note("%s is a shallow clone of %s, so what moved before them is unknown; git fetch --unshallow gets the rest", root.Shown, text.Count(p.commits.Commits, "commit"))
	case !p.complete:
		p.note("only the last %d commits of %s were read, so what moved before them is unknown", maxCommits, root.Shown)
	}
	return p
}

func (p *past) note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}

// once reports whether git removed an absolute path, or something below it.
func (p *past) once(abs string) bool {
	_, ok := p.removed[p.gitPath(abs)]
	return ok
}

// notCheckedOut reports whether a path that the disk lacks may be there in a full
// checkout: a sparse checkout leaves it out, or it is in a submodule that was not fetched.
func (p *past) notCheckedOut(abs string) bool {
	name := p.gitPath(abs)
	if p.tracked.Has(name) {
		return p.removed[name] != unstagedRemoval
	}
	if !isBehindEntry(p.tracked, name) {
		return false
	}
	for !p.tracked.Has(name) {
		name = path.Dir(name)
	}
	return p.workspace.isEmptyFolder(p.absPath(name))
}

// endingIn lists, in order, the absolute paths that git removed and that end in a tail.
func (p *past) endingIn(tail string) []string {
	var found []string
	for _, name := range p.byName[path.Base(tail)] {
		if strings.HasSuffix("/"+name, "/"+tail) {
			found = append(found, p.absPath(name))
		}
	}
	slices.Sort(found)
	return found
}

// tracksTail reports whether a tracked file or folder ends in a tail.
func (p *past) tracksTail(tail string) bool {
	all := string(p.tracked)
	for at := 0; ; at++ {
		next := strings.Index(all[at:], tail)
		if next < 0 {
			return false
		}
		at += next
		end := at + len(tail)
		if (at == 0 || all[at-1] == '/' || all[at-1] == 0) && (all[end] == '/' || all[end] == 0) {
			name := all[strings.LastIndexByte(all[:at], 0)+1 : end]
			if p.removed[name] != unstagedRemoval || p.workspace.isOnDisk(p.absPath(name)) {
				return true
			}
		}
	}
}
