package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// maxLogged is how many commits of a path are listed.
const maxLogged = 1000

// Read implements [providers.Source].
func (s source) Read(ctx context.Context, id string, window capabilities.Window) (capabilities.ReadResult, error) {
	return excerpt.Read(ctx, s, id, window)
}

// Material implements [excerpt.Source].
func (s source) Material(ctx context.Context, id string) (excerpt.Material, error) {
	before, after, hasPath := strings.Cut(id, ":")
	h, err := s.headOf(ctx, before)
	if err != nil {
		return nil, err
	}
	root := s.view.Current()
	if h.hash != "" && !hasPath {
		return root.Show(ctx, h.hash)
	}
	t, err := s.targetOf(ctx, h, after)
	switch {
	case err != nil:
		return nil, err
	case t.restricted:
		return nil, view.Refusal(t.path, disk.ErrRestricted)
	case t.isLog():
		return s.logOf(ctx, t)
	case isGroup(t.text):
		return root.Diff(ctx, t.text == staged, t.path)
	case t.hash == "":
		return root.DiffRange(ctx, t.ends, t.path)
	case t.object.IsFolder:
		return s.listingOf(ctx, t)
	case t.object.IsSubmodule:
		return excerpt.List{Head: "It was a submodule, at the commit " + t.object.Hash + ".\n"}, nil
	}
	file, err := s.fileOf(ctx, t)
	return file, view.Refusal(t.path, err)
}

// fileOf returns a file as it was. That of a symlink holds the path that it led to.
func (s source) fileOf(ctx context.Context, t target) (excerpt.File, error) {
	root := s.view.Current()
	open, err := root.FileAt(ctx, t.hash, t.path, t.object)
	outline := func(ctx context.Context) (symbols []index.Symbol) {
		content, err := open()
		if err != nil {
			return nil
		}
		defer content.Close()
		symbols, _ = root.OutlineOfFile(ctx, t.path, content.File)
		return symbols
	}
	file := excerpt.File{Name: t.path, Open: open, Outline: outline, Lines: t.lines}
	if t.object.IsLink {
		file.Note = "it was a symlink, and this is where it led"
	}
	return file, err
}

func (s source) listingOf(ctx context.Context, t target) (excerpt.List, error) {
	files, err := s.knownPaths(ctx, t.head, t.path)
	list := excerpt.List{Unit: "files", Entries: make([]excerpt.Entry, len(files))}
	for i, file := range files {
		line := excerpt.OneLine(file) + "\n"
		list.Entries[i] = excerpt.Entry{Brief: line, Whole: line}
	}
	return list, err
}

func (s source) logOf(ctx context.Context, t target) (excerpt.List, error) {
	revisions, err := s.view.Current().LogOf(ctx, t.path, t.object.IsFolder, maxLogged+1)
	list, patched := excerpt.List{Unit: "commits"}, 0
	for _, revision := range revisions[:min(len(revisions), maxLogged)] {
		entry := excerpt.Entry{Brief: revision.Summary, Whole: revision.Summary}
		if patch := revision.Patch; patch.Text != "" {
			entry.Whole, entry.Redactions = patch.Text+"\n", patch.Redactions(0, int64(len(patch.Text)))
			patched++
		}
		list.Entries = append(list.Entries, entry)
	}
	switch {
	case len(revisions) == 0:
		list.Head = "No commit has changed it.\n"
	case len(revisions) > maxLogged:
		list.Omitted = fmt.Sprintf("the commits before the newest %d are left out, and only the newest %d can have a patch", maxLogged, patched)
	case patched < len(revisions):
		list.Omitted = fmt.Sprintf("only the newest %d commits can have a patch", patched)
	}
	return list, err
}
