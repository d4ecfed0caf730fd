// Package dep is the source of the packages that a workspace depends on, as they are installed.
// Package deps finds them, and package elsewhere serves their files.
package dep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/workspace/deps"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/elsewhere"
)

// source is the dependencies of a view's current root.
type source struct{ *elsewhere.Source }

// New returns the dependencies of a view. env is the caller's, and says where its package managers keep them.
func New(v *view.View, env []string) providers.Source {
	return source{elsewhere.New(view.Dependencies, "Dependencies", v, shelf{index.Caller{Env: env}})}
}

// YieldsName lets a source of the user's that is called "dep" keep its name.
func (source) YieldsName() {}

type shelf struct{ caller index.Caller }

// catalogs holds a [project.Derived] for each setting of the variables that locate packages, since two callers in one root may differ in those.
var catalogs sync.Map

// Catalog implements [elsewhere.Shelf].
func (s shelf) Catalog(ctx context.Context, v *view.View, _ bool) (*elsewhere.Catalog, error) {
	variables := map[string]string{}
	for _, name := range places.PackageVariables {
		variables[name] = s.caller.Getenv(name)
	}
	derived, _ := catalogs.LoadOrStore(fmt.Sprint(variables), &project.Derived[*elsewhere.Catalog]{
		Make: func(ctx context.Context, in *project.Inputs, _ *elsewhere.Catalog) *elsewhere.Catalog {
			user := places.User{Home: in.Home(), Getenv: func(name string) string { return variables[name] }}
			return catalogOf(deps.Find(ctx, in, user))
		},
	})
	root := v.Current().Snapshot
	// The manifests are found by name, so the first walk has to end.
	if root.State().Building {
		var err error
		if root, err = root.Again(ctx); err != nil {
			return nil, err
		}
	}
	catalog, _ := derived.(*project.Derived[*elsewhere.Catalog]).Get(ctx, root, v.Wait, project.Forever)
	if catalog == nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), index.ErrClosed)
	}
	return catalog, nil
}

func catalogOf(packages deps.Packages) *elsewhere.Catalog {
	versions := map[string]int{}
	for _, p := range packages.All {
		versions[p.Name]++
	}
	trees, taken := make([]*elsewhere.Tree, len(packages.All)), map[string]bool{}
	for i, p := range packages.All {
		t := treeOf(p)
		if versions[p.Name] > 1 {
			t.Plain, t.Name = p.Name, p.Name+"@"+cmp.Or(p.Version, p.Ecosystem)
		}
		for count, name := 2, t.Name; taken[t.Name]; count++ {
			t.Name = fmt.Sprintf("%s+%d", name, count)
		}
		trees[i], taken[t.Name] = t, true
	}
	// Of several versions, one that a manifest asks for has the plain name.
	direct := slices.DeleteFunc(slices.Clone(trees), func(t *elsewhere.Tree) bool { return !t.Preferred })
	unknown := append([]string{"is not among the dependencies that the project has installed or asks for"}, packages.Problems[:min(len(packages.Problems), 3)]...)
	return elsewhere.NewCatalog(append(direct, trees...), strings.Join(unknown, "; "))
}

func treeOf(p *deps.Package) *elsewhere.Tree {
	named := strings.TrimSpace(p.Name + " " + p.Version)
	t := &elsewhere.Tree{
		Name: p.Name, UsedIn: p.UsedIn, Aliases: map[string]string{}, Preferred: p.IsDirect && p.Dir != "",
		Detail: phrase.Join(" · ", p.Version, p.Ecosystem), Note: named, Files: &files{Package: p},
	}
	maps.Copy(t.Aliases, p.Aliases)
	if p.Version != "" {
		t.Aliases[p.Name+"@"+p.Version] = ""
	}
	switch {
	case p.IsRefused:
		t.Detail = "outside the project"
		t.Absent = capabilities.Errorf(capabilities.OutsideWorkspace,
			"%s lies outside the project, where a manifest or a link may not point; to reach it, name its folder under [sources] in your own config.toml", p.Name)
	case p.Dir == "":
		t.Detail, t.Absent = "not installed: "+p.Install, capabilities.Errorf(capabilities.NotFound, "%s is not installed: %s", named, p.Install)
	}
	return t
}

// Gather implements [elsewhere.Shelf]. A search covers the packages that its include names, or else those that a manifest names.
func (s shelf) Gather(ctx context.Context, v *view.View, catalog *elsewhere.Catalog, search capabilities.SearchParams) (elsewhere.Gathered, error) {
	const maxFiles = 50_000
	trees, include := catalog.NamedIn(search.Include, v)
	gathered := elsewhere.Gathered{Parts: map[string]*project.Snapshot{}, Include: include}
	if trees == nil {
		trees = slices.DeleteFunc(slices.Clone(catalog.Trees), func(t *elsewhere.Tree) bool { return !t.Preferred })
		if others := len(catalog.Trees) - len(trees); others > 0 {
			gathered.Omitted = fmt.Sprintf("%d packages that are indirect or not installed were left out; name one in include to search it", others)
		}
	}
	count := 0
	for i, t := range trees {
		if t.Absent != nil {
			return gathered, t.Absent
		}
		if count > maxFiles {
			gathered.Omitted = fmt.Sprintf("only the first %d of %d packages were searched; name one in include", i, len(trees))
			break
		}
		opened, err := t.Files.Open(ctx, v, elsewhere.Need{})
		if err != nil {
			return gathered, err
		}
		gathered.Parts[t.Name], count = opened.Snapshot, count+opened.Snapshot.State().Files
	}
	return gathered, nil
}
