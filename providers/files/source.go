// Package files is the source of a workspace's files and folders.
//
// An entry's id is its absolute path, so that it names its root as well.
package files

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

// The ids of the groups.
const (
	recent  = "recent"
	changed = "changed"
)

// source is the files that a view sees.
type source struct{ view *view.View }

// New returns the files of a view.
func New(v *view.View) providers.Source { return source{v} }

// Info implements [providers.Source].
func (source) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: view.Files, Label: "Files", Capabilities: capabilities.SourceCapabilities{
		Browse: true, Search: true, Read: true, CreateDirectory: true, Provenance: []string{"agents", "members"},
	}}
}

func (s source) group(id string) (capabilities.Item, bool) {
	if pattern, ok := view.GlobOf(id); ok {
		return s.view.GlobItem(pattern)
	}
	ref := capabilities.Ref{Source: view.Files, ID: id}
	switch id {
	case recent:
		return view.Members(ref, "Recent", "mentioned lately", ""), true
	case changed:
		return view.Members(ref, "Changed", "changed in git", ""), true
	}
	return capabilities.Item{}, false
}

// Shortcuts implements [providers.Shortcutter].
func (s source) Shortcuts(context.Context) ([]capabilities.Item, error) {
	var items []capabilities.Item
	for _, id := range []string{recent, changed} {
		item, _ := s.group(id)
		items = append(items, item)
	}
	for _, root := range s.view.Roots[1:] {
		top, err := root.Lookup("")
		if err != nil {
			return nil, err
		}
		item := s.view.Item(view.Entry{Root: root, Entry: top}, nil)
		item.Kind, item.Members, item.Detail = capabilities.KindGroup, true, path.Dir(root.Shown)
		items = append(items, item)
	}
	return items, nil
}

func (s source) members(ctx context.Context, group string) ([]string, error) {
	const maxRecent = 200
	if group == changed {
		return s.view.Changed(ctx, false)
	}
	paths := s.view.Current().Recent(ctx)
	return paths[:min(len(paths), maxRecent)], nil
}

// entry returns what an id, or a path, names.
func (s source) entry(id string) (view.Entry, error) {
	place, err := s.view.Place(id)
	if err != nil {
		return view.Entry{}, err
	}
	entry, err := s.view.Lookup(place)
	return entry, view.Refusal(place.Path, err)
}

// Children implements [providers.Source].
func (s source) Children(ctx context.Context, id string, list providers.List) (providers.Page, error) {
	if pattern, ok := view.GlobOf(id); ok {
		return s.view.PageOfGlobs(ctx, []string{pattern}, list)
	}
	if _, ok := s.group(id); ok {
		paths, err := s.members(ctx, id)
		if err != nil {
			return providers.Page{}, err
		}
		return s.view.PageOfMembers(ctx, paths, list)
	}
	parent, err := s.entry(id)
	if err != nil {
		return providers.Page{}, err
	}
	if !parent.Folder {
		return s.symbolsOf(ctx, parent, list)
	}
	entries, err := s.list(parent)
	if err != nil {
		return providers.Page{}, err
	}
	if list.Kinds != nil || list.Types != nil {
		entries = slices.DeleteFunc(entries, func(e view.Entry) bool { return !browsable(ctx, list.Filter, e) })
	}
	return s.view.PageOf(ctx, entries, nil, list.Limit)
}

// browsable keeps a folder under a filter of types only if a file of such a type is somewhere below it.
func browsable(ctx context.Context, filter capabilities.Filter, e view.Entry) bool {
	if !e.Folder || filter.Types == nil {
		return view.Passes(filter, e)
	}
	if !filter.AllowsKind(capabilities.KindDirectory) {
		return false
	}
	for below := range e.Root.Walk(e.Path, true) {
		if ctx.Err() != nil || !below.Folder && slices.Contains(filter.Types, view.TypeOf(below.Path)) {
			return ctx.Err() == nil
		}
	}
	return false
}

// list returns a folder's entries in browse order.
func (s source) list(folder view.Entry) ([]view.Entry, error) {
	target, err := s.view.Target(folder)
	if err != nil {
		return nil, view.Refusal(folder.Path, err)
	}
	found, err := target.Root.List(target.Path)
	entries := make([]view.Entry, len(found))
	for i, e := range found {
		entries[i] = view.Entry{Root: target.Root, Entry: e}
	}
	return entries, view.Refusal(folder.Path, err)
}

func (s source) symbolsOf(ctx context.Context, file view.Entry, list providers.List) (providers.Page, error) {
	outline, err := s.view.Outline(ctx, file)
	if err != nil && !errors.Is(err, disk.ErrNotRegular) {
		return providers.Page{}, view.Refusal(file.Path, err)
	}
	items, err := s.view.Matching(ctx, outline, "")
	if err != nil {
		return providers.Page{}, err
	}
	return view.PageOfItems(ctx, items, list)
}

// Resolve implements [providers.Source].
func (s source) Resolve(ctx context.Context, text string) (capabilities.Resolution, error) {
	return resolve.New(s.view, nil).Resolve(ctx, text)
}

// Read implements [providers.Source].
func (s source) Read(ctx context.Context, id string, window capabilities.Window) (capabilities.ReadResult, error) {
	if _, ok := s.group(id); ok {
		return capabilities.ReadResult{}, capabilities.Errorf(capabilities.InvalidParams, "a group has no content of its own; browse it with children, or expand it")
	}
	place, err := s.view.Place(id)
	if err != nil {
		return capabilities.ReadResult{}, err
	}
	return s.view.Read(ctx, place, window)
}

// Search implements [providers.Searcher].
func (s source) Search(ctx context.Context, p capabilities.SearchParams) (providers.SearchPage, error) {
	if p.Mode == capabilities.ModeFiles {
		place, err := s.view.Place(strings.ReplaceAll(p.Query, `\`, "/"))
		if err != nil {
			return providers.SearchPage{}, err
		}
		if place.Root != s.view.Current() {
			return providers.SearchPage{}, capabilities.Errorf(capabilities.InvalidParams,
				"%.200q is in the root %s, and a search covers only the current one; name that root in the request", p.Query, place.Root.Shown)
		}
		p.Query = place.Path
	}
	page, err := s.view.Current().Search(ctx, p)
	return view.Rewritten(page, func(result *capabilities.SearchResult) {
		for i, group := range result.Groups {
			result.Groups[i].InsertText = s.view.MentionOf(group.Path)
		}
	}), err
}

// Prepare implements [providers.Source]. It refuses what read would: a URI hands the content to whoever gets it.
func (s source) Prepare(_ context.Context, id string) (providers.Prepared, error) {
	if item, ok := s.group(id); ok {
		return view.Lazy(item, nil)
	}
	entry, err := s.entry(id)
	if err != nil {
		return providers.Prepared{}, err
	}
	item := s.view.Item(entry, nil)
	_, err = s.view.Target(entry)
	if item.Restricted {
		err = disk.ErrRestricted
	} else if entry.Link != nil && entry.Link.Broken {
		err = fs.ErrNotExist
	}
	reference := capabilities.Reference{Item: item, URI: dialect.URI(entry.Place().Abs())}
	return providers.Prepared{Reference: reference}, view.Refusal(entry.Path, err)
}
