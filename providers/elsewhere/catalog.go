package elsewhere

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// maxNameBytes limits the start of a text that is tried as a tree's name.
const maxNameBytes = 512

// Catalog is the trees of a shelf, ready to be found by name. It is immutable.
type Catalog struct {
	// Trees has the preferred ones first, and is otherwise in the order of their names.
	Trees []*Tree
	// unknown ends the sentence that is said of a name which no tree has.
	unknown string

	byName map[string]*Tree
	// byAlias holds every other way to name a tree, folded.
	byAlias map[string][]spot
	listing *index.Listing
	boosts  *index.Boosts
}

// spot is a tree, and the text that follows its name.
type spot struct {
	tree *Tree
	rest string
	// exact says that the name was the tree's own.
	exact bool
}

// NewCatalog returns the catalog of some trees. Where versions share a plain name and the document does not decide, the earlier one has it.
func NewCatalog(trees []*Tree, unknown string) *Catalog {
	c := &Catalog{unknown: unknown, byName: make(map[string]*Tree, len(trees)), byAlias: map[string][]spot{}}
	names, boosts := make([]string, 0, len(trees)), map[string]index.Boost{}
	for _, tree := range trees {
		if c.byName[tree.Name] != nil {
			continue
		}
		c.byName[tree.Name], c.Trees, names = tree, append(c.Trees, tree), append(names, tree.Name)
		if tree.Preferred {
			boosts[tree.Name] = index.Boost{Lift: 1}
		}
		// A name may be cut down to its last parts, as github.com/spf13/cobra to cobra.
		for tail, more := cmp.Or(tree.Plain, tree.Name), true; more; _, tail, more = strings.Cut(tail, "/") {
			c.addAlias(tail, spot{tree: tree})
		}
		for alias, folder := range tree.Aliases {
			c.addAlias(alias, spot{tree: tree, rest: folder})
		}
	}
	slices.SortStableFunc(c.Trees, func(a, b *Tree) int {
		return cmp.Or(int(boosts[b.Name].Lift)-int(boosts[a.Name].Lift), strings.Compare(a.Name, b.Name))
	})
	c.listing, c.boosts = index.NewListing(names), index.NewBoosts(boosts)
	return c
}

// Named returns the tree with just that name, or nil.
func (c *Catalog) Named(name string) *Tree { return c.byName[name] }

// folded erases the differences that package indexes ignore.
func folded(name string) string { return separators.Replace(strings.ToLower(name)) }

var separators = strings.NewReplacer("_", "-", ".", "-")

func (c *Catalog) addAlias(alias string, to spot) {
	key := folded(alias)
	if !slices.ContainsFunc(c.byAlias[key], func(s spot) bool { return s.tree == to.tree }) {
		c.byAlias[key] = append(c.byAlias[key], to)
	}
}

// split returns the trees that the longest possible start of a text may name. home is the folder of the document.
// A spot's rest has lost the slash after the name, and isBare says that nothing followed it.
func (c *Catalog) split(text, home string) (spots []spot, isBare bool) {
	if only := c.byName[""]; only != nil {
		return []spot{{tree: only, rest: text, exact: true}}, false
	}
	for end := min(len(text), maxNameBytes); end > 0; end-- {
		if end < len(text) && text[end] != '/' && text[end] != '#' {
			continue
		}
		spots = c.spotsNamed(text[:end], home)
		for i := range spots {
			rest := strings.TrimPrefix(text[end:], "/")
			if spots[i].rest != "" {
				rest = spots[i].rest + "/" + rest
			}
			spots[i].rest = rest
		}
		if spots != nil {
			return spots, end == len(text)
		}
	}
	return nil, false
}

func (c *Catalog) spotsNamed(name, home string) []spot {
	if tree := c.byName[name]; tree != nil {
		return []spot{{tree: tree, exact: true}}
	}
	plainOf := func(s spot) string { return cmp.Or(s.tree.Plain, s.tree.Name) }
	spots := slices.Clone(c.byAlias[folded(name)])
	for i := range spots {
		spots[i].exact = spots[i].tree.Plain == name
	}
	isOwnName := func(s spot) bool { return folded(plainOf(s)) == folded(name) }
	if slices.ContainsFunc(spots, isOwnName) {
		spots = slices.DeleteFunc(spots, func(s spot) bool { return !isOwnName(s) })
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return b.tree.nearness(home) - a.tree.nearness(home) })
	return view.Distinct(spots, plainOf)
}

// nearness grows with the depth of the nearest folder around home that uses the tree.
func (t *Tree) nearness(home string) (nearness int) {
	for _, folder := range t.UsedIn {
		if _, inside := disk.Below(folder, home); inside {
			nearness = max(nearness, len(folder)+1)
		}
	}
	return nearness
}

// NamedIn returns the trees that a search's include names, if each of its globs starts with a tree's name.
// It also returns the include with those names spelled out as the paths of a search have them.
func (c *Catalog) NamedIn(include string, v *view.View) (trees []*Tree, spelled string) {
	spelled = include
	for _, written := range index.IncludedGlobs(include) {
		spots, _ := c.split(strings.TrimPrefix(written, "./"), v.Home().Path)
		if spots == nil {
			return nil, include
		}
		for _, s := range spots {
			trees, spelled = append(trees, s.tree), spelled+",./"+view.Join(s.tree.Name, s.rest)
		}
	}
	return trees, spelled
}

// holds reports whether a path lies below the top of a tree.
func (c *Catalog) holds(path string) bool {
	for end := range len(path) {
		if path[end] == '/' && c.byName[path[:end]] != nil {
			return true
		}
	}
	return false
}

// matching returns the best so many trees for a text, of those that match at least that well.
func (c *Catalog) matching(ctx context.Context, text string, least index.Strength, limit int) ([]*Tree, error) {
	if text == "" {
		return c.Trees[:min(len(c.Trees), limit)], ctx.Err()
	}
	query := index.Query{Text: strings.TrimSuffix(text, "/"), Boosts: c.boosts, Only: least}
	names, err := c.listing.MatchAmong(ctx, query, limit, func(name string) bool { return c.byName[name] != nil })
	trees := make([]*Tree, len(names))
	for i, name := range names {
		trees[i] = c.byName[strings.TrimSuffix(name, "/")]
	}
	return trees, err
}
