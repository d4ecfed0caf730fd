package dep

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/cores"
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

	// mu guards the outline. unread holds the files that are yet to be outlined, the most wanted first, once begun is set.
	mu          sync.Mutex
	begun       bool
	unread      []string
	definitions []index.Definition
	names       []string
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
		f.latest = &contents{state: now, listing: index.NewListing(paths), complete: complete}
	}
	return f.latest, nil
}

func isWalked(root *view.Root, folder string) bool {
	entry, err := root.Lookup(folder)
	return err == nil && !entry.Ignored
}

func (f *files) snapshot(v *view.View, c *contents) *project.Snapshot {
	tree := index.Tree{Listing: c.listing, Dir: f.Dir}
	if root, _ := f.rootOf(v); root != nil {
		tree.Within = root.Disk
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

// Like implements [elsewhere.Files]. Each key outlines some more of a large package, so that none takes long.
func (f *files) Like(ctx context.Context, v *view.View, text string) (found []index.Definition, freshness capabilities.Freshness, err error) {
	c, err := f.contents(ctx, v)
	if err != nil {
		return nil, freshness, err
	}
	patience := 200 * time.Millisecond
	if v.Wait {
		patience = 20 * time.Second
	}
	snapshot := f.snapshot(v, c)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.outline(ctx, snapshot, time.Now().Add(patience)); err != nil {
		return nil, freshness, err
	}
	if len(c.unread) > 0 {
		freshness = capabilities.Freshness{State: capabilities.Building, Behind: len(c.unread)}
	}
	order, err := index.MatchNames(ctx, c.names, text)
	for _, at := range order {
		if len(found) == elsewhere.MaxDefinitions {
			break
		}
		// The rules may have changed since the file was read.
		if !snapshot.Disk.Restricted(c.definitions[at].Path) {
			found = append(found, c.definitions[at])
		}
	}
	return found, freshness, err
}

// outline parses files until none is left, or until a deadline.
func (c *contents) outline(ctx context.Context, snapshot *project.Snapshot, deadline time.Time) error {
	// A larger file is a bundle, which takes long to parse and has its source beside it.
	const batchSize, maxFileBytes, maxDefinitions = 16, 1 << 20, 100_000
	if !c.begun {
		c.begun, c.unread = true, codeIn(snapshot)
	}
	for len(c.unread) > 0 && time.Now().Before(deadline) {
		batch := c.unread[:min(len(c.unread), batchSize)]
		outlines := make([][]index.Symbol, len(batch))
		err := cores.Each(ctx, cores.Count(), len(batch), func(_, i int) (err error) {
			// A file that is restricted or is not text defines nothing.
			if text, _, unreadable := snapshot.Disk.ReadText(batch[i], maxFileBytes, nil); unreadable == nil {
				outlines[i], err = snapshot.OutlineOf(ctx, batch[i], text)
			}
			return err
		})
		if err != nil {
			return err
		}
		for i, symbols := range outlines {
			for _, symbol := range symbols {
				if symbol.Kind != "export" {
					c.definitions, c.names = append(c.definitions, index.Definition{Path: batch[i], Symbol: symbol}), append(c.names, symbol.Name)
				}
			}
		}
		c.unread = c.unread[len(batch):]
		if len(c.definitions) > maxDefinitions {
			c.unread = nil
		}
	}
	return nil
}

// codeIn lists a package's code, source first. It leaves out the tests, and all but one build of each module.
func codeIn(snapshot *project.Snapshot) (paths []string) {
	for e := range snapshot.Walk("", false) {
		if !e.Folder && index.IsCode(e.Path) && !index.IsTest(e.Path) {
			paths = append(paths, e.Path)
		}
	}
	paths = elsewhere.WithoutBuilds(paths, func(path string) string { return path })
	slices.SortFunc(paths, elsewhere.MostWantedFirst)
	return paths
}
