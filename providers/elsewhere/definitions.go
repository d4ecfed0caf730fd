package elsewhere

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// This file answers TREE#Name and TREE/FOLDER#Name, which do not say what file the definition is in.

func (s *Source) findDefinition(ctx context.Context, in *Tree, folder, name string) (finding, error) {
	t, err := s.open(ctx, in, Need{Defining, name})
	if err != nil {
		return finding{}, err
	}
	all, _, err := t.Snapshot.Definitions(ctx, name, true, s.view.Wait, MaxDefinitions)
	if err != nil {
		return finding{}, err
	}
	meant := likeliest(below(folder, all), name)
	if len(meant) == 0 {
		reason := fmt.Sprintf("no readable file of %s defines %.200q", cmp.Or(view.Join(in.Name, folder), s.id), name)
		return finding{Resolution: capabilities.Resolution{Status: capabilities.StatusMissing, Reason: phrase.Notes(reason, t.Opened.Note)}}, nil
	}
	if len(meant) == 1 {
		return s.findIn(ctx, in, meant[0].Path+"#"+name)
	}
	found := finding{capabilities.Resolution{Status: capabilities.StatusAmbiguous}, t}
	for _, d := range meant {
		file := view.Entry{Root: t.inner.Current(), Entry: index.Entry{Path: d.Path}}
		found.Candidates = append(found.Candidates, t.inner.FullyNamed(file, d.Symbol))
	}
	return found, nil
}

func below(folder string, all []index.Definition) []index.Definition {
	return slices.DeleteFunc(slices.Clone(all), func(d index.Definition) bool {
		_, inside := disk.Below(folder, d.Path)
		return !inside
	})
}

// likeliest keeps those of a name's definitions that a user of the tree would mean, one for each module.
func likeliest(all []index.Definition, name string) []index.Definition {
	for _, isLesser := range []func(index.Definition) bool{
		func(d index.Definition) bool { return index.IsTest(d.Path) },
		func(d index.Definition) bool { return d.Kind == "heading" || d.Kind == "export" },
		func(d index.Definition) bool { return d.Kind == "method" || d.Kind == "property" },
		func(d index.Definition) bool { return strings.Contains(path.Base(d.Path), ".min.") },
		func(d index.Definition) bool { return d.Kind == "variable" || d.Kind == "constant" },
		func(d index.Definition) bool { return d.Declaration || isOfDeclarations(d.Path) },
		func(d index.Definition) bool { return index.Weight(d.Path) < 1 },
		func(d index.Definition) bool { return filetype.Title(d.Path) != name },
	} {
		if kept := slices.DeleteFunc(slices.Clone(all), isLesser); len(kept) > 0 {
			all = kept
		}
	}
	return WithoutBuilds(all, func(d index.Definition) string { return d.Path })
}

// definitionItems offers the definitions of a tree, or of one of its folders, for a part of a name.
func (s *Source) definitionItems(ctx context.Context, in *Tree, folder, text string) ([]capabilities.Item, capabilities.Freshness, error) {
	all, freshness, err := in.Files.MatchDefinitions(ctx, s.view, text)
	var items []capabilities.Item
	for _, d := range below(folder, all) {
		file := view.Join(in.Name, d.Path)
		item := capabilities.Item{
			Kind: capabilities.KindSymbol, Label: d.Name, Detail: phrase.Join(" · ", d.Container, file),
			Range: view.Lines(d.Symbol), SymbolKind: d.Kind, Language: filetype.Of(d.Path).Language,
		}
		items = append(items, view.Identified(item, s.id, file))
	}
	return items, freshness, err
}
