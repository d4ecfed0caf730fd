package editor

import (
	"slices"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
)

// Editors holds what the connected editors have shared, in memory alone. It is safe for concurrent use, and its zero value is empty.
type Editors struct {
	mu sync.Mutex
	// all starts with the one last used.
	all []state
}

// state is one editor's. Its parts are never changed, only replaced.
type state struct {
	capabilities.ShareParams
	connection any
	// roots are absolute, and have no symlink in them.
	roots []string
}

// Share takes in what the editor on a connection has sent. Its paths are absolute.
func (e *Editors) Share(connection any, roots []string, p capabilities.ShareParams) {
	e.mu.Lock()
	defer e.mu.Unlock()
	at := slices.IndexFunc(e.all, func(s state) bool { return s.connection == connection })
	if at < 0 {
		at, e.all = len(e.all), append(e.all, state{})
	}
	next := state{p.Over(e.all[at].ShareParams), connection, roots}
	e.all[at] = next
	if !p.Background {
		e.all = slices.Insert(slices.Delete(e.all, at, at+1), 0, next)
	}
}

// Leave forgets the editor on a connection.
func (e *Editors) Leave(connection any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.all = slices.DeleteFunc(e.all, func(s state) bool { return s.connection == connection })
}

// lastUsedIn returns the editor that was last used among those that have a root open.
func (e *Editors) lastUsedIn(root string) (state, bool) {
	e.mu.Lock()
	all := slices.Clone(e.all)
	e.mu.Unlock()
	for _, s := range all {
		if slices.ContainsFunc(s.roots, func(open string) bool { return isSameProject(open, root) }) {
			return s, true
		}
	}
	return state{}, false
}

// isSameProject also accepts a folder inside another, since an editor may be opened on one package and an agent started at the top.
// A worktree or a repository inside another is a project of its own.
func isSameProject(a, b string) bool {
	if disk.Innermost([]string{a}, b) == "" && disk.Innermost([]string{b}, a) == "" {
		return false
	}
	topA, _ := disk.TopAround(a)
	topB, _ := disk.TopAround(b)
	return topA == topB || topA == "" || topB == ""
}
