package elsewhere

import (
	"context"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/files"
)

// Source is a shelf as one request sees it.
type Source struct {
	id, label string
	view      *view.View
	shelf     Shelf

	mu sync.Mutex
	// opened keeps each tree open for the whole request. Mentions of one file then share a root, and can be merged. It is guarded by mu.
	opened map[opening]*tree
}

type opening struct {
	name string
	need Need
}

// New returns the source of a shelf. Its id is its prefix too. It does nothing until it is asked.
func New(id, label string, v *view.View, shelf Shelf) *Source {
	return &Source{id: id, label: label, view: v, shelf: shelf}
}

// In returns the same source for another request.
func (s *Source) In(v *view.View) *Source { return New(s.id, s.label, v, s.shelf) }

// Info implements [providers.Source].
func (s *Source) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: s.id, Label: s.label, Prefix: s.id, Capabilities: capabilities.SourceCapabilities{Browse: true, Search: true, Read: true}}
}

// tree is an open tree.
type tree struct {
	*Tree
	Opened
	// inner has the tree for its only root.
	inner *view.View
	// prefix is the source's.
	prefix string
}

func (t *tree) files() providers.Source { return files.New(t.inner) }

func (s *Source) open(ctx context.Context, of *Tree, need Need) (*tree, error) {
	if of.Absent != nil {
		return nil, of.Absent
	}
	key := opening{of.Name, need}
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.opened[key]; known != nil {
		return known, ctx.Err()
	}
	opened, err := of.Files.Open(ctx, s.view, need)
	if err != nil {
		return nil, err
	}
	if s.opened == nil {
		s.opened = map[opening]*tree{}
	}
	s.opened[key] = &tree{of, opened, s.view.Only(opened.Snapshot), s.id}
	return s.opened[key], ctx.Err()
}

// Children implements [providers.Source].
func (s *Source) Children(ctx context.Context, id string, list providers.List) (providers.Page, error) {
	if id == "" {
		catalog, err := s.shelf.Catalog(ctx, s.view, false)
		if catalog == nil {
			return providers.Page{}, err
		}
		if catalog.Named("") == nil {
			page, cancelled := view.PageOfItems(ctx, s.treeItems(catalog.Trees), list)
			page.Failure = err
			return page, cancelled
		}
	}
	found, err := s.mustFind(ctx, id)
	if err != nil {
		return providers.Page{}, err
	}
	return found.tree.page(found.tree.files().Children(ctx, found.Item.Ref.ID, list))
}

// page turns a page of the tree's root into one of the source's.
func (t *tree) page(page providers.Page, err error) (providers.Page, error) {
	page.Items = t.items(page.Items)
	if next := page.Next; next != nil {
		page.Next = func(ctx context.Context, limit int) (providers.Page, error) { return t.page(next(ctx, limit)) }
	}
	return page, err
}

// Read implements [providers.Source].
func (s *Source) Read(ctx context.Context, id string, window capabilities.Window) (capabilities.ReadResult, error) {
	return excerpt.Read(ctx, s, id, window)
}

// Material implements [excerpt.Source].
func (s *Source) Material(ctx context.Context, id string) (excerpt.Material, error) {
	found, err := s.mustFind(ctx, id)
	if err != nil {
		return nil, err
	}
	t, item := found.tree, found.Item
	switch item.Kind {
	case capabilities.KindGroup:
		return nil, capabilities.Errorf(capabilities.InvalidParams, "a group has no content of its own; browse it with children, or expand it")
	case capabilities.KindDirectory:
		if t, err = s.open(ctx, t.Tree, Need{Mapping, item.Path}); err != nil {
			return nil, err
		}
	}
	entry, err := t.inner.Lookup(view.Place{Root: t.inner.Current(), Path: item.Path})
	notes := []string{t.Tree.Note, t.Opened.Note}
	return excerpt.Place{View: t.inner, Entry: entry, Lines: item.Range, Note: phrase.Notes(notes...)}, view.Refusal(item.Path, err)
}

// Prepare implements [providers.Source].
func (s *Source) Prepare(ctx context.Context, id string) (providers.Prepared, error) {
	found, err := s.mustFind(ctx, id)
	if err != nil {
		return providers.Prepared{}, err
	}
	if found.Item.Restricted {
		return providers.Prepared{}, view.Refusal(id, disk.ErrRestricted)
	}
	return view.Lazy(found.tree.item(*found.Item), nil)
}
