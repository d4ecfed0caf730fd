package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
)

const (
	// maxAsked limits how many templates one keystroke asks the server to complete.
	maxAsked = 3
	// maxSuggestions is ten times what MCP lets a server suggest at once.
	maxSuggestions = 1000
)

// Complete implements providers.Source. Listed resources that match come first,
// then what the server suggests for its templates.
func (s *Source) Complete(ctx context.Context, query providers.Query) (providers.Page, error) {
	return ask(ctx, s, func(l *link) (providers.Page, error) {
		c, stale, err := l.quickCatalog(ctx)
		if err != nil {
			return providers.Page{}, err
		}
		found, err := rank(ctx, c.top(), query.Text)
		if err != nil {
			return providers.Page{}, err
		}
		if query.Text != "" {
			suggested, err := l.suggestForText(ctx, c, query.Text)
			found = distinct(append(found, suggested...))
			// One template's failure leaves the rest of the list standing, and marks it as incomplete.
			if err != nil && (len(found) == 0 || ctx.Err() != nil || l.life.Err() != nil) {
				return providers.Page{}, err
			}
			stale = stale || err != nil
		}
		page, err := s.paginate(ctx, found, query.List)
		if stale || c.cut {
			page.Freshness.State = capabilities.Stale
		}
		return page, err
	})
}

// Children implements providers.Source. A template's entries are the server's suggestions for its next variable.
func (s *Source) Children(ctx context.Context, id string, list providers.List) (providers.Page, error) {
	entries, err := ask(ctx, s, func(l *link) ([]resource, error) {
		c, err := l.catalog(ctx)
		switch {
		case err != nil:
			return nil, err
		case id == "" && c.cut:
			return nil, capabilities.Errorf(capabilities.TooLarge, "the source %s lists too much to browse; search it, or mention a resource by its URI", s.name)
		case id == "":
			return c.top(), nil
		}
		if t, values, ok := c.group(id); ok {
			suggested, err := l.suggest(ctx, c, t, values, "")
			return distinct(suggested), err
		}
		if _, ok, err := l.lookUp(ctx, c, id); err != nil || ok {
			return nil, err // A resource has no entries.
		}
		return nil, s.notFound(id)
	})
	if err != nil {
		return providers.Page{}, err
	}
	return s.paginate(ctx, entries, list)
}

// suggestForText completes the templates whose URIs the text starts to spell. Where it spells none, the
// text is a search, and is offered to the first variable of the first few templates.
// It returns what the others suggested, even if some fail.
func (l *link) suggestForText(ctx context.Context, c *catalog, text string) ([]resource, error) {
	asked := slices.DeleteFunc(slices.Clone(c.templates), func(t template) bool { return !strings.HasPrefix(text, t.slots[0].before) })
	spelled := len(asked) > 0
	if spelled {
		// The template that the text has spelled furthest is the likeliest.
		slices.SortStableFunc(asked, func(a, b template) int { return cmp.Compare(b.spelled(text), a.spelled(text)) })
	} else {
		asked = c.templates
	}
	asked = asked[:min(len(asked), maxAsked)]
	found, failures := make([][]resource, len(asked)), make([]error, len(asked))
	var asking sync.WaitGroup
	for i, t := range asked {
		values, typed, _ := t.bind(text)
		if !spelled {
			typed = text
		}
		asking.Go(func() { found[i], failures[i] = l.suggest(ctx, c, t, values, typed) })
	}
	asking.Wait()
	return slices.Concat(found...), cmp.Or(failures...)
}

// suggest asks the server for values of the first variable that values leaves open.
func (l *link) suggest(ctx context.Context, c *catalog, t template, values []string, typed string) ([]resource, error) {
	if l.noSuggestions.Load() {
		return nil, nil
	}
	params := &sdk.CompleteParams{
		Ref:      &sdk.CompleteReference{Type: "ref/resource", URI: t.raw},
		Argument: sdk.CompleteParamsArgument{Name: t.slots[len(values)].name, Value: typed},
		Context:  &sdk.CompleteContext{Arguments: map[string]string{}},
	}
	for i, value := range values {
		params.Context.Arguments[t.slots[i].name] = value
	}
	reply, err := call(ctx, l, func(ctx context.Context) (*sdk.CompleteResult, error) { return l.session.Complete(ctx, params) })
	switch {
	case refusedWith(err, jsonrpc.CodeMethodNotFound):
		l.noSuggestions.Store(true)
		return nil, nil
	case refusedWith(err, jsonrpc.CodeInvalidParams):
		return nil, nil // That is how a server says that it has no suggestions for a template.
	case err != nil:
		return nil, fmt.Errorf("completing %s: %w", t.raw, err)
	case len(reply.Completion.Values) > maxSuggestions:
		return nil, fmt.Errorf("it suggests %d values at once, and MCP allows 100", len(reply.Completion.Values))
	}
	var found []resource
	for _, value := range reply.Completion.Values {
		r := t.resource(append(slices.Clip(values), value))
		if i, listed := c.byURI[r.uri]; listed {
			r = c.resources[i]
		}
		if value != "" && mentionable(r.uri) {
			found = append(found, r)
		}
	}
	return found, nil
}

// paginate makes the items of one page only, since a catalog may be long.
func (s *Source) paginate(ctx context.Context, all []resource, list providers.List) (providers.Page, error) {
	all = slices.DeleteFunc(all, func(r resource) bool { return !view.PassesKind(list.Filter, r.kind()) })
	return view.Pager[resource]{First: view.AllOf(all), Item: s.item}.Page(ctx, list.Limit)
}

func (r resource) kind() capabilities.Kind {
	if r.group {
		return capabilities.KindGroup
	}
	return capabilities.KindResource
}

func (s *Source) items(resources []resource) []capabilities.Item {
	items := make([]capabilities.Item, len(resources))
	for i, r := range resources {
		items[i] = s.item(r)
	}
	return items
}

func (s *Source) item(r resource) capabilities.Item {
	item := capabilities.Item{
		Ref: capabilities.Ref{Source: s.name, ID: r.uri}, Kind: r.kind(),
		Label: r.label, Detail: r.detail, InsertText: mention.FormatSource(s.name, r.uri),
	}
	if r.size > 0 {
		item.Size = &r.size
	}
	return item
}

func (s *Source) notFound(id string) error {
	return capabilities.Errorf(capabilities.NotFound, "the source %s has no %.200q; complete @%[1]s: to see what it has", s.name, id)
}
