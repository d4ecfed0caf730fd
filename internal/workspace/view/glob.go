package view

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/providers"
)

// globPrefix starts the id of the group of files that match a glob. The rest is the glob, from the root.
const globPrefix = "glob:"

// Included yields the files that some globs include, in no order. The globs start at the
// root and apply in turn: a folder stands for all below it, and "!" takes away. Ignored files are left out.
func (r *Root) Included(globs []string) iter.Seq[Entry] {
	type rule struct {
		pattern  glob.Pattern
		excludes bool
	}
	var rules []rule
	for _, written := range slices.Backward(globs) {
		text, excludes := strings.CutPrefix(written, "!")
		// A glob that ends in a star names files: "src/*" does not go on into src's folders.
		for _, text := range slices.Compact([]string{text, belowToo(text)}) {
			if pattern, err := glob.Exact(text); err == nil {
				rules = append(rules, rule{pattern, excludes})
			}
		}
	}
	top := ""
	if len(globs) == 1 {
		top = glob.Folder(globs[0])
	}
	return func(yield func(Entry) bool) {
		for e := range r.Walk(top, false) {
			if e.Folder || e.Ignored {
				continue
			}
			at := slices.IndexFunc(rules, func(each rule) bool { return each.pattern.Match(e.Path) })
			if at >= 0 && !rules[at].excludes && !yield(Entry{r, e}) {
				return
			}
		}
	}
}

func belowToo(text string) string {
	if strings.HasSuffix(text, "*") {
		return text
	}
	return strings.TrimSuffix(text, "/") + "/**"
}

// PageOfGlobs returns the first page of the files that some globs include, by path.
func (v *View) PageOfGlobs(ctx context.Context, globs []string, list providers.List) (providers.Page, error) {
	var members []Entry
	for member := range v.Current().Included(globs) {
		if Passes(list.Filter, member) {
			members = append(members, member)
		}
	}
	slices.SortFunc(members, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return v.PageOf(ctx, members, nil, list.Limit)
}

// GlobItem returns the group of the files that match a glob from the root, unless there is none.
func (v *View) GlobItem(pattern string) (capabilities.Item, bool) {
	for range v.Current().Included([]string{pattern}) {
		text := relative(v.WritesFrom().Path, pattern)
		return Members(capabilities.Ref{Source: Files, ID: globPrefix + pattern}, text, "all files that match", "@"+dialect.QuoteIfNeeded(text)), true
	}
	return capabilities.Item{}, false
}

// GlobOf returns the glob of the group with that id, if it is such a group.
func GlobOf(id string) (string, bool) { return strings.CutPrefix(id, globPrefix) }
