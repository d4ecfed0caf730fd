package check

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// This file finds the files to check.

// documentsBelow lists, in order, the Markdown and instruction files in and below
// a folder of a root. It leaves out those that are ignored or restricted, and broken links other than instruction files.
func (w *Workspace) documentsBelow(ctx context.Context, folder string) ([]string, error) {
	root := disk.Innermost(w.roots, folder)
	files := w.walkDocuments(root, folder)
	if w.Staged {
		staged, err := w.stage(ctx, root)
		if err != nil {
			return nil, err
		}
		files = staged.documents(folder, files)
	}
	slices.Sort(files)
	return slices.Compact(files), ctx.Err()
}

func (w *Workspace) walkDocuments(root, folder string) (files []string) {
	resolved := w.realPath(folder)
	top, err := w.placeOf(resolved)
	if err != nil {
		return nil
	}
	for entry := range top.Root.Walk(top.Path, false) {
		name := filepath.Base(entry.Path)
		isLinkedFolder := entry.Folder && entry.Link != nil
		if !isLinkedFolder && (entry.Folder || !filetype.IsMarkdown(name) && folder == resolved && !agents.IsInstructions(entry.Path)) {
			continue
		}
		rest, _ := disk.Below(top.Path, entry.Path)
		abs := filepath.Join(folder, filepath.FromSlash(rest))
		target, err := w.view.Target(view.Entry{Root: top.Root, Entry: entry})
		switch {
		case entry.Link != nil && entry.Link.Broken && !entry.Ignored && isInstructions(root, abs):
			files = append(files, abs)
		case err != nil, entry.Link != nil && entry.Link.Broken, entry.Restricted(), target.Restricted():
		case entry.Ignored && !slices.Contains(agents.PersonalFiles(), name), disk.Innermost(w.roots, abs) != root:
		case !isLinkedFolder:
			if isDocument(root, abs) {
				files = append(files, abs)
			}
		// A linked folder may lead in a circle, so only one of instructions is entered, and no link inside that.
		case folder == resolved && isInstructions(root, filepath.Join(abs, "rule.md")):
			files = append(files, w.walkDocuments(root, abs)...)
		}
	}
	return files
}

// file is a real file to check, and what the names that led to it say of it.
type file struct {
	// name is the first path that led to it, unless its real path did too.
	name, resolved string
	instructs      bool
	grammars       []*dialect.Imports
}

// withImports returns the real files behind some paths, each once and in order, and then the prose that agents load from them.
func (w *Workspace) withImports(ctx context.Context, paths []string) ([]*file, error) {
	var files []*file
	byReal := map[string]*file{}
	add := func(name string, grammar *dialect.Imports) {
		target := w.realPath(name)
		if byReal[target] == nil {
			byReal[target] = &file{name: name, resolved: target}
			files = append(files, byReal[target])
		}
		f := byReal[target]
		f.grammars = withGrammars(f.grammars, grammar)
		f.instructs = f.instructs || grammar != nil || isInstructions(disk.Innermost(w.roots, name), name)
	}
	for _, path := range paths {
		add(path, grammarOf(path))
		if f := byReal[path]; f != nil {
			f.name = path
		}
	}
	for _, f := range slices.Clone(files) {
		for _, grammar := range w.withImporters(ctx, f.grammars, f.resolved) {
			for _, path := range w.proseLoadedFrom(ctx, f, grammar) {
				add(path, grammar)
			}
		}
	}
	return files, ctx.Err()
}
