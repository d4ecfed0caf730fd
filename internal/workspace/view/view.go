// Package view is the workspace as one request sees it: a snapshot of each
// root, and where the request stands. It turns what clients write into places,
// and entries into items, for every built-in source.
package view

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

// Root is one root's snapshot.
type Root struct {
	*project.Snapshot
	// Shown is the absolute root as the client spells it, with forward slashes.
	Shown string
	// Changed is set for a request whose items say how they differ from HEAD. It may be nil.
	Changed *project.ChangeList
	// Sets maps the name of each configured set to its globs. Dialect is the one for a request that names none.
	Sets    map[string][]string
	Dialect capabilities.Dialect
	// id starts the ids of its entries, and spellings are the absolute paths that lead to it.
	id        string
	spellings []string

	findImporters sync.Once
	importers     Importers
}

// NewRoot returns a root that the client knows by the absolute path spelled.
func NewRoot(snapshot *project.Snapshot, spelled string) *Root {
	resolved, shown := filepath.ToSlash(snapshot.Root()), filepath.ToSlash(spelled)
	return &Root{Snapshot: snapshot, Shown: shown, id: resolved, spellings: []string{resolved, shown}}
}

// StandIn returns a root that stands in for r: r's paths and refs lead to it.
func (r *Root) StandIn(snapshot *project.Snapshot) *Root {
	checkout := NewRoot(snapshot, snapshot.Root())
	checkout.id, checkout.spellings = r.id, append(checkout.spellings, r.spellings...)
	checkout.Sets, checkout.Dialect = r.Sets, r.Dialect
	return checkout
}

// View is the roots and the settings of one request. It is immutable once [View.SetOrigin] has run.
type View struct {
	// Began is when the request came.
	Began time.Time
	// Roots starts with the current one.
	Roots []*Root
	// Base is set when the current root is a scope's checkout: it is the root behind it.
	Base    *Root
	Dialect capabilities.Dialect
	Wait    bool
	// Prefixes are those of the built-in sources, which start a mention even where their source is left out.
	Prefixes []string
	// From is the document being written. Its Root is nil if that is in no root.
	From Place

	// Within is the folder below which a completion looks. Its Root is nil if there is none.
	Within Place
	// origin is the base parameter. Its Root is nil if there is none.
	origin Place
	// importers holds the grammar of each agent that reads the document as instructions.
	importers []*dialect.Imports
}

// Current returns the current root.
func (v *View) Current() *Root { return v.Roots[0] }

// ContentTimeout returns how long a ranking may wait for a root's content index. Only that of a tiny tree comes soon enough.
func (v *View) ContentTimeout(root *Root) time.Duration {
	const tinyTree, timeout = 300, 2 * time.Second
	if v.Wait && root.State().Files <= tinyTree {
		return timeout
	}
	return 0
}

// In returns the view with another of its roots as the current one, and with no origin.
func (v *View) In(root *Root, dialect capabilities.Dialect) *View {
	moved := &View{Began: v.Began, Roots: []*Root{root}, Dialect: cmp.Or(dialect, root.Dialect), Wait: v.Wait, Prefixes: v.Prefixes}
	for _, other := range v.Roots {
		if other != root {
			moved.Roots = append(moved.Roots, other)
		}
	}
	if root == v.Current() {
		moved.Base = v.Base
	}
	return moved
}

// Only returns the view of a request at the same moment, in a tree outside the workspace.
func (v *View) Only(tree *project.Snapshot) *View {
	return &View{Began: v.Began, Roots: []*Root{NewRoot(tree, tree.Root())}, Dialect: capabilities.Claude, Wait: v.Wait}
}

// Place is a path in a root. Nothing need be there.
type Place struct {
	Root *Root
	Path string
}

// Join joins two paths, either of which may be "".
func Join(dir, name string) string {
	if dir == "" || name == "" || strings.HasSuffix(dir, "/") {
		return dir + name
	}
	return dir + "/" + name
}

// Abs returns the place's absolute path, with forward slashes.
func (p Place) Abs() string { return Join(p.Root.Shown, p.Path) }

// ID returns the id of a ref to the place.
func (p Place) ID() string { return Join(p.Root.id, p.Path) }

// Dir returns the place's folder.
func (p Place) Dir() Place {
	return Place{p.Root, p.Path[:max(strings.LastIndexByte(p.Path, '/'), 0)]}
}

// Slashed turns a path or a file: URI from a client into a path with forward slashes.
func Slashed(text string) string {
	if strings.HasPrefix(text, "file://") {
		return dialect.PathOfURI(text)
	}
	return filepath.ToSlash(text)
}

// Place returns the place of a parameter: a path from the current root, an absolute path or a file: URI.
func (v *View) Place(text string) (Place, error) {
	text = Slashed(text)
	if place, ok := v.Follow(Place{Root: v.Current()}, text); ok {
		return place, nil
	}
	return Place{}, Outside(text)
}

// Outside is the refusal of a path that is in no root.
func Outside(path string) error {
	return capabilities.Errorf(capabilities.OutsideWorkspace, "%.200q is outside the workspace; add its folder as a root to reach it", path)
}

// Follow returns where a path leads from a folder, if that is inside the roots.
func (v *View) Follow(dir Place, text string) (Place, bool) {
	if strings.HasPrefix(text, "/") || filepath.IsAbs(text) {
		return v.placeOfAbs(path.Clean(text))
	}
	switch joined := path.Join(dir.Path, text); {
	case joined == "." || joined == "":
		return Place{dir.Root, ""}, true
	case joined == ".." || strings.HasPrefix(joined, "../"):
		return v.placeOfAbs(path.Join(dir.Root.Shown, joined))
	default:
		return Place{dir.Root, joined}, true
	}
}

func (v *View) placeOfAbs(abs string) (Place, bool) {
	for _, root := range v.Roots {
		for _, spelling := range root.spellings {
			if rest, ok := disk.Below(spelling, abs); ok {
				return Place{root, rest}, true
			}
		}
	}
	return Place{}, false
}

// ExpandHome replaces the ~ that starts a path.
func ExpandHome(file string) string {
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return Join(filepath.ToSlash(home), rest)
		}
	}
	return file
}
