package view

import (
	"path"
	"slices"
	"sync"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

// importCache remembers, until a file changes, which agents load each file of a project as instructions.
type importCache struct {
	mu         sync.Mutex
	generation uint64
	importers  map[string][]*dialect.Imports
}

// importersOf returns the grammar of each agent that reads a document as instructions:
// because of its name, or because an instruction file imports it or is a link to it.
func (v *View) importersOf(document Place) []*dialect.Imports {
	if document.Root == nil {
		return nil
	}
	if own := agents.ImportsOf(document.Path); own != nil {
		return []*dialect.Imports{own}
	}
	if !document.Root.Has(document.Path) {
		return nil
	}
	return v.importedFiles(document.Root)[document.Path]
}

func (v *View) importedFiles(root *Root) map[string][]*dialect.Imports {
	cache, state := project.Cache[importCache](root.Snapshot), root.State()
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.importers != nil && cache.generation == state.Generation {
		return cache.importers
	}
	importers := map[string][]*dialect.Imports{}
	for _, traits := range agents.Dialects() {
		if traits.Imports == nil {
			continue
		}
		for file := range v.loadedBy(root, traits.Imports) {
			importers[file] = append(importers[file], traits.Imports)
		}
	}
	if !state.Building {
		cache.generation, cache.importers = state.Generation, importers
	}
	return importers
}

// loadedBy returns the files of a root that one agent loads, breadth first from all its instruction files.
func (v *View) loadedBy(root *Root, grammar *dialect.Imports) map[string]bool {
	var level []string
	for _, name := range grammar.Files {
		// One at the top counts even if git ignores it, as CLAUDE.local.md usually is.
		if root.Has(name) {
			level = append(level, name)
		}
		for _, entry := range root.Named(name) {
			if path.Base(entry.Path) == name {
				level = append(level, entry.Path)
			}
		}
	}
	loaded := map[string]bool{}
	for depth := 0; depth <= grammar.MaxDepth; depth++ {
		var next []string
		for _, file := range slices.Compact(slices.Sorted(slices.Values(level))) {
			if loaded[file] {
				continue
			}
			loaded[file] = true
			if target, err := root.Disk.Real(file); err == nil {
				loaded[target] = true
			}
			for _, imported := range grammar.Find(instructionText(root, file)) {
				if place, ok := v.Follow(Place{root, file}.Dir(), imported.Path); ok && place.Root == root && root.Has(place.Path) {
					next = append(next, place.Path)
				}
			}
		}
		level = next
	}
	return loaded
}

// instructionText returns the start of a text file, or "" for one that cannot be read.
func instructionText(root *Root, name string) string {
	const maxBytes = 256 << 10
	file, err := root.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	window, err := file.Bytes(0, maxBytes)
	if err != nil || file.Mime() != "" {
		return ""
	}
	return string(window.Data)
}
