package files

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// Locate returns each folder on the way to a path from the top down, then the entry itself.
func (s source) Locate(path string) ([]capabilities.Item, error) {
	items := []capabilities.Item{}
	entry, err := s.entry(path)
	for err == nil && entry.Path != "" {
		items = append(items, s.view.Item(entry, nil))
		entry, err = s.view.Lookup(entry.Place().Dir())
	}
	slices.Reverse(items)
	return items, view.Refusal(path, err)
}

func (s source) folder(id string) (view.Entry, error) {
	entry, err := s.entry(id)
	if err == nil && !entry.Folder {
		err = capabilities.Errorf(capabilities.InvalidParams, "%q is not a folder", entry.Path)
	}
	return entry, err
}

// Tree opens folders breadth first until it holds so many entries.
func (s source) Tree(ctx context.Context, path string, budget int) (capabilities.TreeResult, error) {
	top, err := s.folder(path)
	if err != nil {
		return capabilities.TreeResult{}, err
	}
	type opening struct {
		folder view.Entry
		node   *capabilities.TreeNode
	}
	var root capabilities.TreeNode
	for queue := []opening{{top, &root}}; len(queue) > 0 && budget > 0; queue = queue[1:] {
		node := queue[0].node
		entries, err := s.list(queue[0].folder)
		if err != nil && node == &root {
			return capabilities.TreeResult{}, err
		} else if err != nil {
			continue // it stays unopened, and has no childCount
		}
		shown := entries[:min(len(entries), budget)]
		node.Children, node.Hidden, budget = make([]capabilities.TreeNode, len(shown)), len(entries)-len(shown), budget-len(shown)
		for i, e := range shown {
			node.Children[i].Item = s.view.Item(e, nil)
			if e.Folder && e.Link == nil && !e.Ignored {
				queue = append(queue, opening{e, &node.Children[i]})
			}
		}
	}
	return capabilities.TreeResult{Root: top.Root.Shown, Tree: root.Children, Hidden: root.Hidden}, ctx.Err()
}

// CreateDirectory implements [providers.DirectoryCreator].
func (s source) CreateDirectory(ctx context.Context, parent, name string) (capabilities.Item, error) {
	folder, err := s.folder(parent)
	if err != nil {
		return capabilities.Item{}, err
	}
	path := view.Join(folder.Path, name)
	if folder, err = s.view.Target(folder); err == nil {
		err = folder.Root.Mkdir(folder.Path, name)
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		return capabilities.Item{}, capabilities.Errorf(capabilities.AlreadyExists, "%q already exists; choose another name", path)
	case errors.Is(err, disk.ErrRestricted):
		return capabilities.Item{}, capabilities.Errorf(capabilities.InvalidParams, "%q is git's own name; choose another", name)
	case err != nil:
		return capabilities.Item{}, view.Refusal(path, err)
	}
	// Waiting until the index has the folder lets the next request see it without waiting.
	now, err := folder.Root.Again(ctx)
	if err != nil {
		return capabilities.Item{}, err
	}
	created, err := now.Lookup(view.Join(folder.Path, name))
	if err != nil {
		return capabilities.Item{}, view.Refusal(path, err)
	}
	return s.view.Item(view.Entry{Root: folder.Root, Entry: created}, nil), nil
}
