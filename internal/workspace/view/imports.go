package view

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

// The reasons why an agent passes over a file that exists.
var (
	ErrLoadedAlready = errors.New("loaded already")
	ErrTooDeep       = errors.New("the chain of imports is too long")
)

// Import is a file that an agent tries to load, and those that it tries from there.
type Import struct {
	// Path is absolute, as the import spells it. Real has its links followed.
	Path, Real string
	// Depth counts the imports that led to it.
	Depth int
	Text  string
	// Err says why its text is not loaded here. A restricted file has one too, though the agent loads it.
	Err     error
	Imports []Import
}

// ImportReader follows the links in an absolute path, and reads the text there. It returns the real path even if it cannot read that.
type ImportReader func(abs string) (resolved, text string, err error)

// WalkImports follows the imports of the instruction file at an absolute path as the agent does: depth first, in the
// order in which they are written. If the agent loads each file once, and first meets one late in a long chain, what
// that file imports stays out of reach even where a shorter chain leads to it. home is the folder that "~" stands for.
func WalkImports(grammar *dialect.Imports, abs, home string, read ImportReader) Import {
	// Files that all import each other have too many chains to list, so after this many steps each is loaded only once.
	const maxRepeats = 10_000
	type file struct {
		Import
		targets []string
	}
	files, loaded, steps := map[string]file{}, map[string]bool{}, 0
	var visit func(abs string, depth int) Import
	visit = func(abs string, depth int) Import {
		f, known := files[abs]
		if !known {
			f.Real, f.Text, f.Err = read(abs)
			for _, found := range grammar.Find(importingPart(f.Import)) {
				f.targets = append(f.targets, ImportTarget(f.Real, found.Path, home))
			}
			files[abs] = f
		}
		node := f.Import
		node.Path, node.Depth, steps = abs, depth, steps+1
		switch {
		case !node.isLoaded():
		case loaded[node.Real]:
			node.Text, node.Err = "", ErrLoadedAlready
		case depth > grammar.MaxDepth:
			node.Text, node.Err = "", ErrTooDeep
		default:
			loaded[node.Real] = true
			for _, target := range f.targets {
				node.Imports = append(node.Imports, visit(target, depth+1))
			}
			loaded[node.Real] = !grammar.Repeats || steps > maxRepeats
		}
		return node
	}
	return visit(abs, 0)
}

// importingPart leaves out the bulk of a large file of code or data, which would take seconds to parse as Markdown.
func importingPart(file Import) string {
	const maxCodeBytes = 256 << 10
	if filetype.IsProse(file.Real) {
		return file.Text
	}
	return file.Text[:min(len(file.Text), maxCodeBytes)]
}

// ImportTarget returns the absolute path that an import in a file names.
func ImportTarget(file, imported, home string) string {
	if rest, ok := strings.CutPrefix(imported, "~/"); ok {
		return filepath.Join(home, filepath.FromSlash(rest))
	}
	imported = filepath.FromSlash(imported)
	if filepath.IsAbs(imported) {
		return filepath.Clean(imported)
	}
	return filepath.Join(filepath.Dir(file), imported)
}

func (i Import) isLoaded() bool { return i.Err == nil || errors.Is(i.Err, disk.ErrRestricted) }

// Loaded lists the files of a tree that the agent loads, each before those that it imports.
func (i Import) Loaded() []Import {
	if !i.isLoaded() {
		return nil
	}
	loaded := []Import{i}
	for _, imported := range i.Imports {
		loaded = append(loaded, imported.Loaded()...)
	}
	return loaded
}

// Importer is an agent that loads a file as instructions.
type Importer struct {
	*dialect.Imports
	// Depth counts the imports of the shortest chain by which it loads the file.
	Depth int
}

// Importers maps the real path of each file that agents load from a root's instruction files to those agents.
type Importers map[string][]Importer

func (all Importers) add(resolved string, importer Importer) {
	at := slices.IndexFunc(all[resolved], func(other Importer) bool { return other.Imports == importer.Imports })
	if at < 0 {
		all[resolved] = append(all[resolved], importer)
	} else {
		all[resolved][at].Depth = min(all[resolved][at].Depth, importer.Depth)
	}
}

var importers = project.Derived[Importers]{Make: findImporters}

// Importers returns the files of the root that agents load, by their paths in it. It looks only once for a request.
func (r *Root) Importers(ctx context.Context, wait bool) Importers {
	// A file may have been written just now, and a keystroke goes on without the answer only if the disk is very slow.
	timeout := 2 * time.Second
	if wait {
		timeout = project.Forever
	}
	r.findImporters.Do(func() { r.importers, _ = importers.Get(ctx, r.Snapshot, wait, timeout) })
	return r.importers
}

func findImporters(_ context.Context, in *project.Inputs, _ Importers) Importers {
	alone := &View{Roots: []*Root{NewRoot(in.Snapshot, in.Root())}}
	read := func(abs string) (resolved, text string, err error) {
		place, err := alone.Place(abs)
		if err != nil {
			return abs, "", err
		}
		in.OnFile(place.Path)
		place, text, err = alone.Text(place)
		return in.Disk.Abs(place.Path), text, err
	}
	found := Importers{}
	for _, traits := range agents.Dialects() {
		if traits.Imports == nil {
			continue
		}
		for _, name := range traits.Imports.Files {
			// One at the top counts even if git ignores it, as CLAUDE.local.md usually is.
			for _, start := range append(in.OnPaths(func(s *project.Snapshot) []string { return s.FilesNamed(name) }), name) {
				for _, file := range WalkImports(traits.Imports, in.Disk.Abs(start), in.Home(), read).Loaded() {
					resolved, _ := disk.Below(in.Root(), file.Real)
					found.add(resolved, Importer{traits.Imports, file.Depth})
				}
			}
		}
	}
	return found
}

// importersOf returns the grammar of each agent that reads a document as instructions:
// because of its name, or because an instruction file imports it or is a link to it.
func (v *View) importersOf(ctx context.Context, document Place) []*dialect.Imports {
	if document.Root == nil {
		return nil
	}
	if own := agents.ImportsOf(document.Path); own != nil {
		return []*dialect.Imports{own}
	}
	if !document.Root.Has(document.Path) {
		return nil
	}
	resolved, _ := v.Real(document)
	var grammars []*dialect.Imports
	for _, importer := range resolved.Root.Importers(ctx, v.Wait)[resolved.Path] {
		grammars = append(grammars, importer.Imports)
	}
	return grammars
}
