// Package refs is the source of the uses of a name, each in the definition that holds it. An id is the name.
package refs

import (
	"context"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/symbols"
)

// sourceID is the source's id, and its prefix.
const sourceID = "refs"

const (
	// maxOffered is how many definitions completion takes its names from.
	maxOffered = 200
	maxNearest = 5
)

// source is the uses that a view sees.
type source struct{ view *view.View }

// New returns the uses in a view's roots.
func New(v *view.View) providers.Source { return source{v} }

// Info implements [providers.Source].
func (source) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{ID: sourceID, Label: "Uses", Prefix: sourceID, Capabilities: capabilities.SourceCapabilities{Search: true, Read: true}}
}

// RestsOnContent marks a source that needs the content index. A request that waits then also waits for the latest writes.
func (source) RestsOnContent() {}

// YieldsName lets a source of the user's have this one's name.
func (source) YieldsName() {}

func itemOf(name string) capabilities.Item {
	return view.Identified(capabilities.Item{Kind: capabilities.KindResource, Label: name, Detail: "its uses"}, sourceID, name)
}

// Complete implements [providers.Source]. It offers the names that the source of symbols would, each once.
func (s source) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	list := query.List
	query.List = providers.List{Limit: maxOffered}
	defined, err := symbols.New(s.view).Complete(ctx, query)
	if err != nil {
		return providers.Page{}, err
	}
	var items []capabilities.Item
	for _, symbol := range defined.Items {
		if symbol.SymbolKind == "heading" {
			continue
		}
		name := symbol.Label
		if owner, _, hasOwner := strings.Cut(symbol.Detail, " · "); hasOwner && strings.ContainsAny(query.Text, ".:") {
			name = owner + "." + name
		}
		item := itemOf(name)
		item.Detail += " · " + symbol.Detail
		items = append(items, item)
	}
	page, err := view.PageOfItems(ctx, view.Distinct(items, func(item capabilities.Item) string { return item.Label }), list)
	page.Freshness = defined.Freshness
	return page, err
}

// item returns the item of a name that some code uses or defines.
func (s source) item(ctx context.Context, name string) (capabilities.Item, error) {
	var exists atomic.Bool
	for _, root := range s.view.Roots {
		if exists.Load() || name == "" || strings.ContainsFunc(name, unicode.IsSpace) {
			break
		}
		_, _, err := root.Uses(ctx, ownName(name), 1, func(usage index.Usage) {
			if len(usage.Uses) > 0 || len(definitionsIn(usage, ownName(name))) > 0 {
				exists.Store(true)
			}
		})
		if err != nil {
			return capabilities.Item{}, err
		}
	}
	if !exists.Load() {
		return capabilities.Item{}, notFound(name)
	}
	return itemOf(name), nil
}

func notFound(name string) error {
	return capabilities.Errorf(capabilities.NotFound, "no readable code uses or defines %.200q", name)
}

// ownName drops the brackets of a call, and the type before a method's name.
func ownName(name string) string {
	name = strings.TrimSuffix(name, "()")
	return name[strings.LastIndexAny(strings.TrimRight(name, ".:"), ".:")+1:]
}

// Children implements [providers.Source].
func (s source) Children(ctx context.Context, id string, _ providers.List) (providers.Page, error) {
	if id == "" {
		return providers.Page{}, capabilities.Errorf(capabilities.InvalidParams, "uses are not browsed from the top; complete a name")
	}
	_, err := s.item(ctx, id)
	return providers.Page{}, err
}

// Resolve implements [providers.Source].
func (s source) Resolve(ctx context.Context, name string) (capabilities.Resolution, error) {
	resolution, err := view.Resolution(s.item(ctx, name))
	if resolution.Status == capabilities.StatusMissing {
		noWait := *s.view
		noWait.Wait = false
		var nearest providers.Page
		nearest, err = source{&noWait}.Complete(ctx, providers.Query{Text: name, List: providers.List{Limit: maxNearest}})
		resolution.Candidates = nearest.Items
	}
	return resolution, err
}

// Read implements [providers.Source].
func (s source) Read(ctx context.Context, id string, window capabilities.Window) (capabilities.ReadResult, error) {
	return excerpt.Read(ctx, s, id, window)
}

// Prepare implements [providers.Source].
func (s source) Prepare(ctx context.Context, id string) (providers.Prepared, error) {
	return view.Lazy(s.item(ctx, id))
}
