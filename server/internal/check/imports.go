package check

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/text"
)

var (
	errLeavesProject = errors.New("it is outside the project")
	errUnseen        = errors.New("it is outside the workspace, so it is not looked at or counted")
)

func grammarOf(path string) *dialect.Imports { return agents.ImportsOf(filepath.ToSlash(path)) }

// withGrammars returns the grammars and those of more that are new.
func withGrammars(grammars []*dialect.Imports, more ...*dialect.Imports) []*dialect.Imports {
	for _, grammar := range more {
		if grammar != nil && !slices.Contains(grammars, grammar) {
			grammars = append(slices.Clip(grammars), grammar)
		}
	}
	return grammars
}

// importersOf returns the agents that load the file at a real path from the instruction files of its root.
func (w *Workspace) importersOf(ctx context.Context, resolved string) []view.Importer {
	place, err := w.placeOf(resolved)
	if err != nil {
		return nil
	}
	return place.Root.Importers(ctx, true)[place.Path]
}

// importDepth returns the length of the shortest chain of imports by which an agent loads the file at a real path, or -1.
func (w *Workspace) importDepth(ctx context.Context, resolved string, grammar *dialect.Imports) int {
	for _, importer := range w.importersOf(ctx, resolved) {
		if importer.Imports == grammar {
			return importer.Depth
		}
	}
	return -1
}

// withImporters adds to some grammars those of the agents that load the file at a real path.
func (w *Workspace) withImporters(ctx context.Context, grammars []*dialect.Imports, resolved string) []*dialect.Imports {
	for _, importer := range w.importersOf(ctx, resolved) {
		grammars = withGrammars(grammars, importer.Imports)
	}
	return grammars
}

// proseLoadedFrom returns the real paths of a file and of the prose that an agent loads through it, in order.
func (w *Workspace) proseLoadedFrom(ctx context.Context, f *file, grammar *dialect.Imports) (paths []string) {
	// The agent comes to an imported file part of the way along a chain, and so may stop sooner than a walk from that file does.
	startsChain := grammarOf(f.name) == grammar
	for _, loaded := range view.WalkImports(grammar, f.resolved, w.view.Current().Home(), w.importReader(ctx)).Loaded() {
		if loaded.Depth == 0 || filetype.IsProse(loaded.Real) && loaded.Err == nil && (startsChain || w.importDepth(ctx, loaded.Real, grammar) >= 0) {
			paths = append(paths, loaded.Real)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (w *Workspace) importReader(ctx context.Context) view.ImportReader {
	return func(abs string) (resolved, content string, err error) {
		content, err = w.read(ctx, abs)
		if capabilities.CodeOf(view.Refusal(abs, err)) == capabilities.OutsideWorkspace {
			return abs, "", errUnseen
		}
		return w.realPath(abs), content, err
	}
}

// Imports returns what an agent loads from a file, with each file's tokens.
// A file that is no agent's own, such as AGENTS.md, is read as Claude Code would read it.
func (w *Workspace) Imports(ctx context.Context, path string) (capabilities.Import, error) {
	start := w.absolute(path)
	target := w.realPath(start)
	grammars := w.withImporters(ctx, withGrammars(nil, grammarOf(start), grammarOf(target)), target)
	grammar := append(grammars, agents.Dialect(capabilities.Claude).Imports)[0]
	inside := w.importReader(ctx)
	tree := view.WalkImports(grammar, start, w.view.Current().Home(), func(abs string) (resolved, content string, err error) {
		resolved, content, err = inside(abs)
		if !errors.Is(err, errUnseen) || !w.ReadsOutside {
			return resolved, content, err
		}
		raw, err := disk.ReadSettings(abs)
		if err == nil && abs != start && !grammar.LeavesProject {
			return abs, "", errLeavesProject
		}
		return disk.RealPathAsFarAsExists(abs), string(raw), err
	})
	switch {
	case errors.Is(tree.Err, errUnseen):
		return capabilities.Import{}, view.Outside(path)
	case tree.Err != nil:
		return capabilities.Import{}, view.Refusal(w.Shown(start), tree.Err)
	}
	return w.describe(tree, grammar, map[string]int{}), ctx.Err()
}

// describe counts the tokens of each real file once, in counted.
func (w *Workspace) describe(file view.Import, grammar *dialect.Imports, counted map[string]int) capabilities.Import {
	node := capabilities.Import{Path: w.Shown(file.Path), Imports: []capabilities.Import{}}
	switch err := file.Err; {
	case err == nil:
		if counted[file.Real] == 0 {
			counted[file.Real] = tokens.Approximate(file.Text)
		}
		node.OwnTokens = counted[file.Real]
	case errors.Is(err, view.ErrLoadedAlready), errors.Is(err, errUnseen):
		node.Note = err.Error()
	case errors.Is(err, view.ErrTooDeep):
		node.Note = "not loaded: " + chainLimit(grammar)
	case errors.Is(err, fs.ErrNotExist):
		node.Note = "not loaded: it does not exist"
	case errors.Is(err, errLeavesProject):
		node.Note = "not loaded: " + err.Error()
	case errors.Is(err, disk.ErrRestricted):
		node.Note = "a secret, which the agent loads all the same"
		if entry, err := w.entryAt(file.Real); err == nil {
			size, _ := entry.Size()
			node.OwnTokens = capabilities.EstimateTokens(size)
		}
	default:
		node.Note = "not loaded: " + view.Refusal(node.Path, err).Error()
	}
	node.Tokens = node.OwnTokens
	for _, imported := range file.Imports {
		// An agent tries every word after an @. One that is not known to name a file is shown only if it looks like an import.
		mayBeNoFile := errors.Is(imported.Err, errUnseen) || errors.Is(imported.Err, fs.ErrNotExist)
		if !mayBeNoFile || filetype.IsProse(file.Real) && filetype.IsMarkdown(imported.Path) {
			child := w.describe(imported, grammar, counted)
			node.Imports, node.Tokens = append(node.Imports, child), node.Tokens+child.Tokens
		}
	}
	return node
}

func chainLimit(grammar *dialect.Imports) string {
	return grammar.Agent + " follows a chain of at most " + text.Count(grammar.MaxDepth, "import")
}
