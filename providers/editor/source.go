// Package editor is the source of what an editor shows: its problems, its selection and its terminal. An id is one of those three words.
//
// Editors send those with mention/share as they change, so one that is suspended or busy still answers.
// Restrictions and masking are applied when a part is read, by the rules of the reader.
package editor

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

// sourceID is the source's id, and its prefix.
const sourceID = "editor"

const noEditor = "no editor has this project open"

// part is one thing that an editor shares.
type part struct {
	id, detail string
	material   func(source, context.Context, state) (excerpt.Material, error)
}

var parts = []part{
	{"problems", "the errors and warnings, with their lines", source.problems},
	{"selection", "the selected text", source.selection},
	{"terminal", "the last command, with its output", source.terminal},
}

// source is the editor that has a view's current root open.
type source struct {
	view    *view.View
	editors *Editors
}

// New returns the editors as a view sees them.
func New(v *view.View, editors *Editors) providers.Source { return source{v, editors} }

// Info implements [providers.Source].
func (source) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: sourceID, Label: "Editor", Prefix: sourceID, Capabilities: capabilities.SourceCapabilities{Browse: true, Search: true, Read: true}}
}

// YieldsName lets a source of the user's have this one's name.
func (source) YieldsName() {}

func (s source) items() []capabilities.Item {
	from := noEditor
	if editor, ok := s.editors.lastUsedIn(s.view.Current().Root()); ok {
		from = "from " + editor.name()
	}
	items := make([]capabilities.Item, len(parts))
	for i, p := range parts {
		items[i] = view.Identified(capabilities.Item{Kind: capabilities.KindResource, Label: p.id, Detail: p.detail + " · " + from}, sourceID, p.id)
	}
	return items
}

func (s state) name() string {
	return excerpt.Clip(excerpt.OneLine(cmp.Or(s.Editor, "the editor")), 40)
}

func indexOf(id string) (int, error) {
	at := slices.IndexFunc(parts, func(p part) bool { return p.id == id })
	if at < 0 {
		return 0, capabilities.Errorf(capabilities.NotFound, "an editor has problems, selection and terminal, and no %.80q", id)
	}
	return at, nil
}

// item needs no editor, so that a document which mentions a part is sound wherever it is checked.
func (s source) item(id string) (capabilities.Item, error) {
	at, err := indexOf(id)
	return s.items()[at], err
}

// Complete implements [providers.Source].
func (s source) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	items, err := view.RankItems(ctx, s.items(), query.Text)
	if err != nil {
		return providers.Page{}, err
	}
	return view.PageOfItems(ctx, items, query.List)
}

// Children implements [providers.Source].
func (s source) Children(ctx context.Context, id string, list providers.List) (providers.Page, error) {
	if id == "" {
		return view.PageOfItems(ctx, s.items(), list)
	}
	_, err := indexOf(id)
	return providers.Page{}, err
}

// Resolve implements [providers.Source].
func (s source) Resolve(ctx context.Context, id string) (capabilities.Resolution, error) {
	resolution, err := view.Resolution(s.item(id))
	if resolution.Status == capabilities.StatusMissing {
		resolution.Candidates, err = view.RankItems(ctx, s.items(), id)
	}
	return resolution, err
}

// Material implements [excerpt.Source].
func (s source) Material(ctx context.Context, id string) (excerpt.Material, error) {
	at, err := indexOf(id)
	if err != nil {
		return nil, err
	}
	editor, ok := s.editors.lastUsedIn(s.view.Current().Root())
	if !ok {
		return nil, capabilities.Errorf(capabilities.NotFound, noEditor)
	}
	for _, root := range s.view.Roots {
		root.Disk.Expire()
	}
	return parts[at].material(s, ctx, editor)
}

// Read implements [providers.Source].
func (s source) Read(ctx context.Context, id string, window capabilities.Window) (capabilities.ReadResult, error) {
	return excerpt.Read(ctx, s, id, window)
}

// Prepare implements [providers.Source].
func (s source) Prepare(_ context.Context, id string) (providers.Prepared, error) {
	return view.Lazy(s.item(id))
}

// place returns where an editor's file really is. It fails with outside_workspace or restricted.
func (s source) place(abs string) (view.Place, error) {
	place, err := s.view.Place(abs)
	if err != nil {
		place, err = s.view.Place(disk.RealPathAsFarAsExists(filepath.FromSlash(abs)))
	}
	if err != nil {
		return place, capabilities.Errorf(capabilities.OutsideWorkspace, "it is in a file outside the workspace")
	}
	// A file that is not saved yet leads nowhere, and is judged by its name.
	target, err := s.view.Real(place)
	if err = view.Refusal(place.Path, err); capabilities.CodeOf(err) == capabilities.OutsideWorkspace {
		return place, err
	}
	if place.Root.Disk.RestrictedName(place.Path) || target.Root.Disk.RestrictedName(target.Path) {
		return place, view.Refusal(place.Path, disk.ErrRestricted)
	}
	return target, nil
}

// shown returns a file's path as a prompt names it.
func (s source) shown(place view.Place) string {
	if place.Root == s.view.Current() {
		return excerpt.OneLine(place.Path)
	}
	return excerpt.OneLine(place.Abs())
}

// open returns a file as the editor has it.
func (s source) open(place view.Place, unsaved *string) (*disk.Content, error) {
	if unsaved != nil {
		return place.Root.Disk.ContentOf(place.Path, []byte(*unsaved))
	}
	return s.view.Open(place)
}

// copies returns the finder of what the restricted files of all roots hold.
func (s source) copies(ctx context.Context) (*disk.Copies, error) {
	copies := disk.NewCopies()
	for _, root := range s.view.Roots {
		restricted, err := root.RestrictedFiles(ctx)
		if err != nil {
			return nil, err
		}
		copies.Add(root.Disk, restricted)
	}
	return copies, nil
}
