package document

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
)

// Import is a file that an agent loads, and those that it loads from there.
type Import struct {
	// Path is absolute.
	Path string
	// Tokens counts this file alone. It is 0 if the file is not loaded here.
	Tokens int
	// Note says why the file is not loaded here, or what else to know of it.
	Note    string
	Imports []Import
}

// importers maps the real path of each file that agents load as instructions to the grammars that they read it with.
type importers map[string][]*dialect.Imports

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

// Imports returns what an agent loads from the file at an absolute path, with each file's tokens.
// A file that is no agent's own, such as AGENTS.md, is read as Claude Code would read it.
func (w *Workspace) Imports(ctx context.Context, path string, countTokens func(string) int) (Import, error) {
	doc := Document{Root: w.Roots[0], From: path}
	doc, err := w.place(ctx, doc)
	if err != nil {
		return Import{}, err
	}
	grammars := append(withGrammars(nil, grammarOf(path)), doc.grammars...)
	walk := importWalk{Workspace: w, grammar: append(grammars, grammarOf("CLAUDE.md"))[0], countTokens: countTokens, seen: map[string]bool{}}
	if _, err := walk.read(ctx, path); err != nil {
		return Import{}, err
	}
	return walk.visit(ctx, path, 0), ctx.Err()
}

// importWalk follows the imports of one instruction file, depth first as the agents do.
type importWalk struct {
	*Workspace
	grammar *dialect.Imports
	// countTokens is nil for a walk that only looks for the workspace's documents.
	countTokens func(string) int
	// seen holds the real paths of the files that are loaded.
	seen map[string]bool
}

func (walk importWalk) visit(ctx context.Context, path string, depth int) Import {
	node, file := Import{Path: path}, walk.realPath(ctx, path)
	outside := Innermost(walk.Roots, file) == ""
	switch {
	case walk.seen[file]:
		node.Note = "loaded already"
		return node
	case depth > walk.grammar.MaxDepth:
		node.Note = "not loaded: " + walk.grammar.Agent + " follows a chain of at most " + count(walk.grammar.MaxDepth, "import")
		return node
	case outside && depth > 0 && !walk.grammar.LeavesProject:
		node.Note = "not loaded: it is outside the project"
		return node
	case walk.countTokens == nil && (outside || !isProse(file) && depth > 0):
		return node
	}
	text, err := walk.read(ctx, file)
	if info, statErr := os.Stat(file); statErr == nil && capabilities.CodeOf(err) == capabilities.Restricted {
		walk.seen[file] = true
		node.Tokens, node.Note = capabilities.EstimateTokens(info.Size()), "a secret, which the agent loads all the same"
		return node
	} else if err != nil {
		node.Note = "not loaded: " + err.Error()
		return node
	}
	walk.seen[file] = true
	if walk.countTokens != nil {
		node.Tokens = walk.countTokens(text)
	}
	for _, found := range walk.grammar.Find(text) {
		// An agent tries every word after an @, and passes over those that name nothing.
		switch target := importTarget(file, found.Path); {
		case walk.exists(ctx, target):
			node.Imports = append(node.Imports, walk.visit(ctx, target, depth+1))
		case isProse(file) && isMarkdown(target):
			node.Imports = append(node.Imports, Import{Path: target, Note: "not loaded: it does not exist"})
		}
	}
	return node
}

// read reads a file of the workspace by the workspace's rules, and any other as the user's own settings.
func (walk importWalk) read(ctx context.Context, path string) (string, error) {
	if Innermost(walk.Roots, path) == "" {
		text, err := disk.ReadSettings(path)
		return string(text), err
	}
	doc, err := walk.Load(ctx, path)
	if err != nil {
		return "", err
	}
	return doc.content, nil
}

// importTarget returns the absolute path that an import in a file names.
func importTarget(file, imported string) string {
	if rest, ok := strings.CutPrefix(imported, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, filepath.FromSlash(rest))
		}
	}
	if imported = filepath.FromSlash(imported); filepath.IsAbs(imported) {
		return filepath.Clean(imported)
	}
	return filepath.Join(filepath.Dir(file), imported)
}

// chain returns the real paths of an instruction file and of the workspace's prose that it imports, in order.
func (w *Workspace) chain(ctx context.Context, path string, grammar *dialect.Imports) []string {
	walk := importWalk{Workspace: w, grammar: grammar, seen: map[string]bool{}}
	walk.visit(ctx, path, 0)
	return slices.Sorted(maps.Keys(walk.seen))
}

// findImporters follows the imports of every instruction file of the roots.
func (w *Workspace) findImporters(ctx context.Context) (importers, error) {
	return w.importers.get(ctx, struct{}{}, func() (importers, error) {
		found := importers{}
		for _, traits := range agents.Dialects() {
			if traits.Imports == nil {
				continue
			}
			for _, root := range w.Roots {
				for _, name := range traits.Imports.Files {
					paths, err := w.named(ctx, root, name)
					if err != nil {
						return nil, err
					}
					// The root's own is read even if it is ignored, as CLAUDE.local.md is.
					for _, path := range append(paths, filepath.Join(root, name)) {
						for _, file := range w.chain(ctx, path, traits.Imports) {
							found[file] = withGrammars(found[file], traits.Imports)
						}
					}
				}
			}
		}
		return found, ctx.Err()
	})
}

// named lists the absolute paths of a root's files that have a name, and are not ignored.
func (w *Workspace) named(ctx context.Context, root, name string) ([]string, error) {
	if err := w.catchUp(ctx, root); err != nil {
		return nil, err
	}
	params := capabilities.SearchParams{
		Common: capabilities.Common{Root: root, Wait: new(false)}, Paging: capabilities.Paging{Limit: new(1000)},
		Mode: capabilities.ModeFiles, Query: name,
	}
	var paths []string
	for {
		page, err := w.Service.Search(ctx, params)
		if err != nil {
			return nil, err
		}
		before := len(paths)
		for _, group := range page.Groups {
			if file := filepath.Join(root, filepath.FromSlash(group.Path)); filepath.Base(file) == name {
				paths = append(paths, file)
			}
		}
		// The files of that very name come first.
		if params.After = page.Cursor; params.After == "" || len(paths)-before < len(page.Groups) {
			return paths, nil
		}
	}
}

// file is a real file to check, and what the names that led to it say of it.
type file struct {
	// name is the first path that led to it, unless its real path did too.
	name, real string
	instructs  bool
	grammars   []*dialect.Imports
}

// withImports returns the real files behind some paths, each once and in order, and after each those that it imports.
func (w *Workspace) withImports(ctx context.Context, paths []string) ([]*file, error) {
	var files []*file
	byReal := map[string]*file{}
	add := func(name string, grammar *dialect.Imports) {
		target := w.realPath(ctx, name)
		if byReal[target] == nil {
			byReal[target] = &file{name: name, real: target}
			files = append(files, byReal[target])
		}
		f := byReal[target]
		f.grammars = withGrammars(f.grammars, grammar)
		f.instructs = f.instructs || grammar != nil || isInstructions(Innermost(w.Roots, name), name)
	}
	imported, err := w.findImporters(ctx)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		add(path, grammarOf(path))
		if f := byReal[path]; f != nil {
			f.name = path
		}
	}
	for _, f := range slices.Clone(files) {
		for _, grammar := range withGrammars(f.grammars, imported[f.real]...) {
			for _, path := range w.chain(ctx, f.real, grammar) {
				add(path, grammar)
			}
		}
	}
	return files, ctx.Err()
}
