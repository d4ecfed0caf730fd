// Package sets is the source of the configured sets: named globs, each a group
// whose members are found when it is browsed or expanded. A set's id is its name.
package sets

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

const sourceID, prefix = "sets", "set"

// source is the sets of a view's current root.
type source struct{ view *view.View }

// New returns the sets that a view's config defines.
func New(v *view.View) providers.Source { return source{v} }

// Info implements [providers.Source].
func (source) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: sourceID, Label: "Sets", Prefix: prefix, Capabilities: capabilities.SourceCapabilities{Browse: true, Search: true}}
}

func (s source) item(name string) (capabilities.Item, error) {
	globs, ok := s.view.Current().Sets[name]
	if !ok {
		return capabilities.Item{}, capabilities.Errorf(capabilities.NotFound, "there is no set %.200q; define it under [sets] in .mentionls.toml", name)
	}
	return view.Members(capabilities.Ref{Source: sourceID, ID: name}, name, strings.Join(globs, ", "), mention.FormatSource(prefix, name)), nil
}

// Shortcuts implements [providers.Shortcutter].
func (s source) Shortcuts(context.Context) ([]capabilities.Item, error) {
	var items []capabilities.Item
	for _, name := range slices.Sorted(maps.Keys(s.view.Current().Sets)) {
		item, _ := s.item(name)
		items = append(items, item)
	}
	return items, nil
}

func (s source) matching(ctx context.Context, text string) ([]capabilities.Item, error) {
	all, _ := s.Shortcuts(ctx)
	return view.RankItems(ctx, all, text)
}

// Complete implements [providers.Source].
func (s source) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	items, err := s.matching(ctx, query.Text)
	if err != nil {
		return providers.Page{}, err
	}
	return view.PageOfItems(ctx, items, query.List)
}

// Children implements [providers.Source]. A set's entries are its files, by path.
func (s source) Children(ctx context.Context, id string, list providers.List) (providers.Page, error) {
	if id == "" {
		return s.Complete(ctx, providers.Query{List: list})
	}
	if _, err := s.item(id); err != nil {
		return providers.Page{}, err
	}
	return s.view.PageOfGlobs(ctx, s.view.Current().Sets[id], list)
}

// Resolve implements [providers.Source].
func (s source) Resolve(ctx context.Context, name string) (capabilities.Resolution, error) {
	resolution, err := view.Resolution(s.item(name))
	if resolution.Status == capabilities.StatusMissing {
		resolution.Candidates, err = s.matching(ctx, name)
	}
	return resolution, err
}

// Read implements [providers.Source].
func (source) Read(context.Context, string, capabilities.Window) (capabilities.ReadResult, error) {
	return capabilities.ReadResult{}, capabilities.Errorf(capabilities.InvalidParams, "a set has no content of its own; browse it with children, or expand it")
}

// Prepare implements [providers.Source].
func (s source) Prepare(_ context.Context, id string) (providers.Prepared, error) {
	return view.Lazy(s.item(id))
}
