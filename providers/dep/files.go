package dep

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/deps"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers/elsewhere"
)

// files is what a package holds. It is listed on first use, and outlined when a definition is first looked for.
type files struct {
	*deps.Package

	mu     sync.Mutex
	latest *contents // guarded by mu
}

// contents is a package at one moment.
type contents struct {
	state    state
	listing  *index.Listing
	complete bool

	// begin starts the outlining, and outlined is closed when that has ended.
	begin    sync.Once
	outlined chan struct{}
	outline  atomic.Pointer[outline]
}

// state differs once a package's files may.
type state struct {
	folder     disk.Stamp
	generation uint64
}

// rootOf returns the root that holds the package, and its folder there, if there is one.
func (f *files) rootOf(v *view.View) (*view.Root, string) {
	for _, root := range v.Roots {
		if below, inside := disk.Below(root.Root(), f.Dir); inside {
			return root, below
		}
	}
	return nil, ""
}

func (f *files) contents(ctx context.Context, v *view.View) (*contents, error) {
	const unwatchedTime = 5 * time.Second
	now, list := state{folder: disk.StampOf(f.Dir)}, f.Files
	root, below := f.rootOf(v)
	switch {
	// One of the project's own packages has the files that the index has, and so none that are ignored.
	case f.IsLive && root != nil && isWalked(root, below):
		now.generation = root.State().Generation
		list = func(context.Context) (paths []string, complete bool, err error) {
			for e := range root.Walk(below, false) {
				if !e.Folder && !e.Ignored && e.Link == nil {
					path, _ := disk.Below(below, e.Path)
					paths = append(paths, path)
				}
			}
			return paths, true, nil
		}
	case f.IsLive:
		now.generation = uint64(v.Began.UnixNano() / int64(unwatchedTime))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.latest == nil || f.latest.state != now {
		paths, complete, err := list(ctx)
		if err != nil {
			return nil, err
		}
		f.latest = &contents{state: now, listing: index.NewListing(paths), complete: complete, outlined: make(chan struct{})}
	}
	return f.latest, nil
}

func isWalked(root *view.Root, folder string) bool {
	entry, err := root.Lookup(folder)
	return err == nil && !entry.Ignored
}

func (f *files) snapshot(v *view.View, c *contents) *project.Snapshot {
	tree := index.Tree{Listing: c.listing, Dir: f.Dir, IsInstalled: !f.IsLive}
	if root, below := f.rootOf(v); root != nil {
		// A repository's links can make any of its folders pass for a package's.
		tree.Within, tree.IsInstalled = root.Snapshot.Snapshot, tree.IsInstalled && deps.IsInstalledAt(below)
	}
	return v.Current().Beside(tree)
}

// Open implements [elsewhere.Files].
func (f *files) Open(ctx context.Context, v *view.View, _ elsewhere.Need) (elsewhere.Opened, error) {
	c, err := f.contents(ctx, v)
	if err != nil {
		return elsewhere.Opened{}, err
	}
	opened := elsewhere.Opened{Snapshot: f.snapshot(v, c)}
	if !c.complete {
		opened.Note = "it has too many files, so the deepest are left out"
	}
	return opened, nil
}
