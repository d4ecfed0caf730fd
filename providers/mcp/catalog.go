package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/providers/internal/remote"
)

const (
	// catalogLife bounds how long a change goes unseen on a server that does not announce changes.
	catalogLife = 30 * time.Second
	// failureLife keeps a failed listing, so that callers with short deadlines get to hear of it.
	failureLife = time.Second

	maxResources = 50_000
	maxTemplates = 100
	maxPages     = 5_000
	maxURI       = 2048
)

// resource is something that a server can read out.
type resource struct {
	uri, label, detail string
	// size is 0 where the server did not say.
	size int64
	// group marks a template with variables left to fill, which uri then spells.
	group bool
}

// catalog is all that a server listed at one time. It is immutable.
type catalog struct {
	resources []resource
	byURI     map[string]int
	templates []template
	// cut says that the server lists more than is kept.
	cut bool
}

// listing is one attempt to fetch the catalog. Its other fields are set before done is closed.
type listing struct {
	done    chan struct{}
	catalog *catalog
	err     error
	expires time.Time
}

func (g *listing) running() bool {
	select {
	case <-g.done:
		return false
	default:
		return true
	}
}

func (l *link) listChanged() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changed = true
}

// list returns the current listing, which it starts if need be, and the last catalog that arrived.
func (l *link) list() (*listing, *catalog, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := context.Cause(l.life); err != nil {
		return nil, nil, err
	}
	if g := l.listing; g != nil && (g.running() || !l.changed && time.Now().Before(g.expires)) {
		return g, l.known, nil
	}
	g := &listing{done: make(chan struct{})}
	l.listing, l.changed = g, false
	l.listings.Go(func() {
		defer close(g.done)
		g.catalog, g.err = l.fetchCatalog()
		if g.err != nil {
			g.expires = time.Now().Add(failureLife)
			return
		}
		g.expires = time.Now().Add(catalogLife)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.known = g.catalog
	})
	return g, l.known, nil
}

// catalog waits for the current catalog.
func (l *link) catalog(ctx context.Context) (*catalog, error) {
	g, _, err := l.list()
	if err != nil {
		return nil, err
	}
	select {
	case <-g.done:
		return g.catalog, g.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// quickCatalog is catalog for someone who is typing: rather than wait long for
// the next catalog, it returns the last one, and says that it is stale.
func (l *link) quickCatalog(ctx context.Context) (c *catalog, stale bool, err error) {
	const wait = 50 * time.Millisecond
	g, known, err := l.list()
	if err != nil {
		return nil, false, err
	}
	var enough <-chan time.Time
	if known != nil {
		enough = time.After(wait)
	}
	select {
	case <-g.done:
		return g.catalog, false, g.err
	case <-enough:
		return known, true, nil
	case <-ctx.Done():
		return nil, false, ctx.Err()
	}
}

func (l *link) fetchCatalog() (*catalog, error) {
	if offers := l.session.InitializeResult().Capabilities; offers == nil || offers.Resources == nil {
		return nil, errors.New("it offers no resources, and only those can be mentioned")
	}
	c := &catalog{byURI: map[string]int{}}
	err := l.eachPage(c, func(ctx context.Context, cursor string) (string, error) {
		page, err := l.session.ListResources(ctx, &sdk.ListResourcesParams{Cursor: cursor})
		if err != nil {
			return "", err
		}
		return c.addResources(page), nil
	})
	if err != nil {
		return nil, fmt.Errorf("listing its resources: %w", err)
	}
	err = l.eachPage(c, func(ctx context.Context, cursor string) (string, error) {
		page, err := l.session.ListResourceTemplates(ctx, &sdk.ListResourceTemplatesParams{Cursor: cursor})
		if err != nil {
			return "", err
		}
		return c.addTemplates(page), nil
	})
	if err != nil {
		return nil, fmt.Errorf("listing its templates: %w", err)
	}
	return c, nil
}

// eachPage follows a list's cursors to its end. A server may lack either list.
func (l *link) eachPage(c *catalog, fetch func(ctx context.Context, cursor string) (next string, err error)) error {
	cursor := ""
	for range maxPages {
		next, err := call(l.life, l, func(ctx context.Context) (string, error) { return fetch(ctx, cursor) })
		switch {
		case refusedWith(err, jsonrpc.CodeMethodNotFound):
			return nil
		case err != nil || next == "":
			return err
		case next == cursor:
			return errors.New("a page's cursor leads back to that page")
		}
		cursor = next
	}
	c.cut = true
	return nil
}

// addResources keeps a page's resources, and returns the cursor to go on with.
func (c *catalog) addResources(page *sdk.ListResourcesResult) string {
	for _, r := range page.Resources {
		if r == nil || !mentionable(r.URI) {
			continue
		}
		if _, seen := c.byURI[r.URI]; seen {
			continue
		}
		if len(c.resources) == maxResources {
			c.cut = true
			return ""
		}
		c.byURI[r.URI] = len(c.resources)
		c.resources = append(c.resources, resource{
			uri: r.URI, label: labelOf(r.Title, r.Name, r.URI), detail: labelOf(r.Description, r.URI), size: max(r.Size, 0),
		})
	}
	return page.NextCursor
}

// addTemplates keeps a page's templates, and returns the cursor to go on with.
func (c *catalog) addTemplates(page *sdk.ListResourceTemplatesResult) string {
	for _, listed := range page.ResourceTemplates {
		if listed == nil || !mentionable(listed.URITemplate) {
			continue
		}
		if len(c.templates) == maxTemplates {
			c.cut = true
			return ""
		}
		if t, ok := parseTemplate(listed.URITemplate); ok {
			t.label, t.detail = labelOf(listed.Title, listed.Name, t.raw), labelOf(listed.Description, t.raw)
			c.templates = append(c.templates, t)
		}
	}
	return page.NextCursor
}

// mentionable reports whether text can be a URI, and stand in a line of a prompt.
func mentionable(text string) bool {
	return len(text) <= maxURI && strings.Contains(text, ":") && !strings.ContainsFunc(text, unicode.IsControl)
}

// labelOf returns the first choice that has anything to show.
func labelOf(choices ...string) string {
	for i, choice := range choices {
		choices[i] = remote.OneLine(choice, maxLabel)
	}
	return cmp.Or(choices...)
}

// top lists the templates, then the resources, in the server's order.
func (c *catalog) top() []resource {
	all := make([]resource, 0, len(c.templates)+len(c.resources))
	for _, t := range c.templates {
		all = append(all, t.resource(nil))
	}
	return distinct(append(all, c.resources...))
}

// group finds the template, and the values so far, that a group's id spells.
func (c *catalog) group(id string) (template, []string, bool) {
	filled, _, _ := strings.Cut(id, "{")
	for _, t := range c.templates {
		if values, _, ok := t.bind(filled); ok && t.spell(values) == id {
			return t, values, true
		}
	}
	return template{}, nil, false
}

// find returns the listed resource, or the group, with that id.
func (c *catalog) find(id string) (resource, bool) {
	if i, ok := c.byURI[id]; ok {
		return c.resources[i], true
	}
	if t, values, ok := c.group(id); ok {
		return t.resource(values), true
	}
	return resource{}, false
}

// describe names any URI, as well as the catalog can.
func (c *catalog) describe(uri string) resource {
	if r, ok := c.find(uri); ok {
		return r
	}
	for _, t := range c.templates {
		if values, last, ok := t.bind(strings.TrimSuffix(uri, t.end)); ok {
			if r := t.resource(append(values, last)); r.uri == uri {
				return r
			}
		}
	}
	return resource{uri: uri, label: labelOf(uri)}
}
