package elsewhere

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	maxNearest = 5
	// maxTried limits the trees that are looked into for a short name which they share.
	maxTried = 20
)

// finding is what a text stands for. With a tree, its items are those of that tree's root.
type finding struct {
	capabilities.Resolution
	tree *tree
}

// public returns the resolution with the source's items.
func (f finding) public() capabilities.Resolution {
	if f.tree == nil {
		return f.Resolution
	}
	if f.Item != nil {
		f.Item = new(f.tree.item(*f.Item))
	}
	f.Also, f.Candidates, f.FromRoot = f.tree.items(f.Also), f.tree.items(f.Candidates), false
	return f.Resolution
}

// Resolve implements [providers.Source].
func (s *Source) Resolve(ctx context.Context, text string) (capabilities.Resolution, error) {
	found, err := s.find(ctx, text)
	resolution := found.public()
	if resolution.Status == capabilities.StatusMissing && len(resolution.Candidates) > 0 {
		resolution.Reason = phrase.Notes(resolution.Reason, "the nearest is "+strings.TrimPrefix(resolution.Candidates[0].InsertText, "@"))
	}
	return resolution, err
}

// InLibrary implements [resolve.Libraries].
func (s *Source) InLibrary(ctx context.Context, frame mention.Reading) (capabilities.Resolution, bool) {
	found, ok := s.atFrame(ctx, frame)
	return found.public(), ok
}

// atFrame finds the file that a path in a library stands for. It is exact if that is the very file.
func (s *Source) atFrame(ctx context.Context, frame mention.Reading) (finding, bool) {
	written := strings.ReplaceAll(frame.Path, `\`, "/")
	text, ok := s.spelled(written)
	if !ok {
		return finding{}, false
	}
	// Of several versions, the one for the frame's own folder is meant.
	from := *s.view
	if place, err := from.Place(written); err == nil {
		from.From = place
	}
	found, err := s.In(&from).find(ctx, view.WithLines(text, frame.Range))
	// A file of that name elsewhere in the package is not the frame's.
	if err != nil || found.Status != capabilities.StatusResolved || !strings.HasSuffix(written, "/"+found.Item.Path) {
		return finding{}, false
	}
	// Nor is another copy, where this machine has the frame's own.
	own, err := disk.RealPath(filepath.FromSlash(written))
	isHere := err == nil && filepath.IsAbs(own)
	found.Exact = own == found.tree.Snapshot.Disk.Abs(found.Item.Path)
	return found, found.Exact || !isHere
}

func (s *Source) spelled(path string) (string, bool) {
	speller, ok := s.shelf.(Speller)
	if !ok {
		return "", false
	}
	return speller.Spell(strings.ReplaceAll(path, `\`, "/"))
}

// mustFind returns what an id names, or the error that says why it names nothing.
func (s *Source) mustFind(ctx context.Context, id string) (finding, error) {
	found, err := s.find(ctx, id)
	switch {
	// An id is a whole path. Another file that merely ends so is not the item.
	case err != nil || found.Status == capabilities.StatusResolved && found.Exact:
		return found, err
	case found.Status == capabilities.StatusOutside:
		return found, capabilities.Errorf(capabilities.OutsideWorkspace, "%s", found.Reason)
	}
	return found, capabilities.Errorf(capabilities.NotFound, "%s", cmp.Or(found.Reason, fmt.Sprintf("%.200q does not exist", id)))
}

func (s *Source) find(ctx context.Context, text string) (finding, error) {
	catalog, spots, err := s.spotsOf(ctx, text, false)
	if spots == nil {
		catalog, spots, err = s.spotsOf(ctx, text, true)
	}
	switch {
	// The tree may be among those that could not be had.
	case spots == nil && err != nil:
		return finding{}, err
	case spots == nil:
		name, _, _ := strings.Cut(text, "#")
		nearest, err := catalog.matching(ctx, name, index.Weak, maxNearest)
		if first, _, hasPath := strings.Cut(name, "/"); len(nearest) == 0 && hasPath && first != "" {
			nearest, err = catalog.matching(ctx, first, index.Strong, maxNearest)
		}
		reason := fmt.Sprintf("%.200q %s", name, catalog.unknown)
		return finding{Resolution: capabilities.Resolution{Status: capabilities.StatusMissing, Reason: reason, Candidates: s.treeItems(nearest)}}, err
	}
	return s.findAmong(ctx, spots[:min(len(spots), maxTried)])
}

func (s *Source) spotsOf(ctx context.Context, text string, thorough bool) (*Catalog, []spot, error) {
	catalog, err := s.shelf.Catalog(ctx, s.view, thorough)
	if catalog == nil {
		return nil, nil, err
	}
	spots, _ := catalog.split(text, s.view.Home().Path)
	if spots != nil {
		return catalog, spots, err
	}
	if spelled, ok := s.spelled(text); ok {
		spots, _ = catalog.split(spelled, s.view.Home().Path)
	}
	return catalog, spots, err
}

// findAmong looks in each tree that a text may start with, and never guesses among several that have it.
func (s *Source) findAmong(ctx context.Context, spots []spot) (finding, error) {
	var first finding
	var resolved []finding
	for i, at := range spots {
		found, err := s.findIn(ctx, at.tree, at.rest)
		if err != nil {
			return finding{}, err
		}
		found.Exact = found.Exact && (at.exact || found.Item == nil)
		if found.Status == capabilities.StatusResolved {
			resolved = append(resolved, found)
		} else if i == 0 {
			first = found
		}
	}
	switch len(resolved) {
	case 0:
		return first, nil
	case 1:
		return resolved[0], nil
	}
	ambiguous := capabilities.Resolution{Status: capabilities.StatusAmbiguous}
	for _, found := range resolved {
		ambiguous.Candidates = append(ambiguous.Candidates, *found.public().Item)
	}
	return finding{Resolution: ambiguous}, nil
}

// findIn resolves the text that follows a tree's name.
func (s *Source) findIn(ctx context.Context, in *Tree, text string) (finding, error) {
	if in.Absent != nil {
		// The mention itself is sound, which Exact says.
		absent := capabilities.Resolution{Status: capabilities.StatusMissing, Exact: true, Reason: in.Absent.Error()}
		if capabilities.CodeOf(in.Absent) == capabilities.OutsideWorkspace {
			absent.Status, absent.Exact = capabilities.StatusOutside, false
		}
		return finding{Resolution: absent}, nil
	}
	if name, ok := strings.CutPrefix(text, "#"); ok {
		return s.findDefinition(ctx, in, "", name)
	}
	reference := "@" + dialect.Quote(cmp.Or(text, "."))
	reading := mention.Read(reference).Likeliest
	t, err := s.open(ctx, in, Need{Reading, path.Clean(reading.Path)})
	if err != nil {
		return finding{}, err
	}
	if folder, err := t.Snapshot.Lookup(strings.TrimSuffix(reading.Path, "/")); err == nil && folder.Folder && reading.Symbol != "" {
		return s.findDefinition(ctx, in, folder.Path, reading.Symbol)
	}
	resolution, err := resolve.New(t.inner, nil).Resolve(ctx, reference)
	switch resolution.Status {
	case capabilities.StatusMissing:
		if file := t.imported(reading.Path); file != "" {
			found, err := s.findIn(ctx, in, file+reading.Place)
			found.Exact = false
			return found, err
		}
	case capabilities.StatusOutside:
		resolution.Reason = "it leads out of " + cmp.Or(in.Name, s.id)
	case capabilities.StatusFailed:
		err = cmp.Or[error](err, capabilities.Errorf(capabilities.SourceFailed, "%s", resolution.Reason))
	}
	return finding{resolution, t}, err
}

// imported returns the one module that a path without its ending names, as in "lodash/debounce", or "".
func (t *tree) imported(module string) string {
	siblings, _ := t.Snapshot.List(strings.TrimSuffix(strings.TrimSuffix(module, path.Base(module)), "/")) // A folder that is not there has none.
	var files []string
	for _, e := range siblings {
		if !e.Folder && index.IsCode(e.Path) && e.Path == module+path.Ext(e.Path) && !isOfDeclarations(e.Path) {
			files = append(files, e.Path)
		}
	}
	files = WithoutBuilds(files, func(file string) string { return file })
	if len(files) != 1 || files[0] == module {
		return ""
	}
	return files[0]
}
