package document

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/internal/gitrepo"
)

// maxCommits bounds the history that is read, which in the largest repositories would take minutes.
const maxCommits = 20_000

// The two changes that no commit holds yet. They are named where a commit's id would be.
var (
	unstagedRemoval = gitrepo.Removal{Commit: "unstaged", Age: -2}
	stagedRemoval   = gitrepo.Removal{Commit: "staged", Age: -1}
)

// Histories keeps what each repository's commits removed, for as long as its HEAD stays. The zero value is ready.
type Histories struct {
	mu    sync.Mutex
	byTop map[string]*history
}

// history is the part of a repository's past that only a new commit changes.
type history struct {
	tip      string
	removals memo[struct{}, gitrepo.Removals]
	moves    memo[string, []gitrepo.Move]
	texts    memo[[2]string, string]
}

func (h *Histories) at(top, tip string) *history {
	if h == nil {
		return &history{tip: tip}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if known := h.byTop[top]; known != nil && known.tip == tip {
		return known
	}
	if h.byTop == nil {
		h.byTop = map[string]*history{}
	}
	h.byTop[top] = &history{tip: tip}
	return h.byTop[top]
}

// past knows which paths of a root git once tracked, and where they went. Its paths are git's.
// Without a repository it knows of none, and its notes say why.
type past struct {
	checkout
	*history
	index   gitrepo.Stage
	tracked gitrepo.Tracked
	// removed holds each file that was removed, and each folder above one, with the latest such removal.
	removed map[string]gitrepo.Removal
	// byName lists the keys of removed by their last name.
	byName          map[string][]string
	staged, missing []gitrepo.Move
	untracked       memo[struct{}, []gitrepo.Move]
	// complete says that a path which removed lacks was never tracked, unless it is now.
	complete bool

	mu    sync.Mutex
	notes []string
}

// Prepare reads git's history of every root, which a check otherwise does when it first needs it.
func (w *Workspace) Prepare(ctx context.Context) {
	for _, root := range w.Roots {
		// The only failure is a cancellation, which the check meets too.
		_, _ = w.past(ctx, root)
	}
}

// Unknowns says what the checks so far could not learn from git.
func (w *Workspace) Unknowns(ctx context.Context) []string {
	var notes []string
	for _, root := range w.Roots {
		if p, err := w.past(ctx, root); err == nil {
			p.mu.Lock()
			notes = append(notes, p.notes...)
			p.mu.Unlock()
		}
	}
	return notes
}

// past fails only when ctx ends.
func (w *Workspace) past(ctx context.Context, root string) (*past, error) {
	return w.pasts.get(ctx, root, func() (*past, error) {
		p := &past{removed: map[string]gitrepo.Removal{}, byName: map[string][]string{}}
		if err := p.load(ctx, w, root); err != nil {
			p.note("%v, so stale paths in code spans and repairs from renames are unknown", err)
		}
		return p, ctx.Err()
	})
}

func (p *past) note(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}

func (p *past) load(ctx context.Context, w *Workspace, root string) (err error) {
	if p.checkout, err = findCheckout(root); err != nil {
		return err
	}
	tip, err := p.repo.Tip(ctx)
	if err != nil {
		return err
	}
	p.history, p.index = w.Histories.at(p.repo.Top, tip), p.repo.Stage(w.IndexFile)
	if p.tracked, err = p.index.Paths(ctx); err != nil {
		return err
	}
	if !w.Staged {
		if p.missing, err = p.index.Missing(ctx); err != nil {
			return err
		}
		p.addMoves(p.missing, unstagedRemoval)
	}
	if tip == "" {
		return fmt.Errorf("%s has no commit yet", root)
	}
	if p.staged, err = p.index.Moves(ctx, tip); err != nil {
		return err
	}
	p.addMoves(p.staged, stagedRemoval)
	removals, err := p.removals.get(ctx, struct{}{}, func() (gitrepo.Removals, error) { return p.repo.Removals(ctx, tip, maxCommits) })
	if err != nil {
		return err
	}
	for name, removal := range removals.ByPath {
		p.add(name, removal)
	}
	shallow, err := p.repo.Shallow(ctx)
	switch {
	case shallow:
		p.note("%s is a shallow clone of %s, so what moved before them is unknown; git fetch --unshallow gets the rest", root, count(removals.Commits, "commit"))
	case removals.Commits == maxCommits:
		p.note("only the last %d commits of %s were read, so what moved before them is unknown", maxCommits, root)
	default:
		p.complete = true
	}
	return err
}

func (p *past) addMoves(moves []gitrepo.Move, removal gitrepo.Removal) {
	for _, move := range moves {
		if move.From != "" {
			p.add(move.From, removal)
		}
	}
}

func (p *past) add(name string, removal gitrepo.Removal) {
	for ; name != "."; name = path.Dir(name) {
		known, ok := p.removed[name]
		if !ok {
			p.byName[path.Base(name)] = append(p.byName[path.Base(name)], name)
		} else if known.Age <= removal.Age {
			return
		}
		p.removed[name] = removal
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
	return isEmptyFolder(p.absPath(name))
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
			if p.removed[name] != unstagedRemoval || isOnDisk(p.absPath(name)) {
				return true
			}
		}
	}
}

// predates reports whether a document already held a text when a path was removed, so that the text once named that path.
func (p *past) predates(ctx context.Context, document, text, removed string) bool {
	removal := p.removed[p.gitPath(removed)]
	if removal.Age < 0 {
		return true
	}
	key := [2]string{removal.Commit + "^", p.gitPath(document)}
	before, _ := p.texts.get(ctx, key, func() (string, error) {
		// A document that the commit lacks held nothing.
		content, _ := p.repo.FileAt(ctx, key[0], key[1])
		return string(content), ctx.Err()
	})
	return strings.Contains(before, text)
}
