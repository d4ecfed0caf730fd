package mcp

import (
	"context"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
)

const maxCandidates = 10

// Resolve implements providers.Source. The text is a URI, or the label of a listed resource.
func (s *Source) Resolve(ctx context.Context, text string) (capabilities.Resolution, error) {
	return ask(ctx, s, func(l *link) (capabilities.Resolution, error) {
		c, err := l.catalog(ctx)
		if err != nil {
			return capabilities.Resolution{}, err
		}
		r, ok, err := l.lookUp(ctx, c, text)
		if err != nil {
			return capabilities.Resolution{}, err
		}
		if ok {
			return capabilities.Resolution{Status: capabilities.StatusResolved, Exact: true, Item: new(s.item(r))}, nil
		}
		return s.resolveLabel(ctx, c, text)
	})
}

func (s *Source) resolveLabel(ctx context.Context, c *catalog, text string) (_ capabilities.Resolution, err error) {
	var named []resource
	for _, r := range c.resources {
		if strings.EqualFold(r.label, text) {
			named = append(named, r)
		}
	}
	status := capabilities.StatusAmbiguous
	switch len(named) {
	case 0:
		status = capabilities.StatusMissing
		named, err = rank(ctx, c.resources, text)
	case 1:
		return capabilities.Resolution{Status: capabilities.StatusResolved, Item: new(s.item(named[0]))}, nil
	}
	return capabilities.Resolution{Status: status, Candidates: s.items(named[:min(len(named), maxCandidates)])}, err
}

// lookUp finds an id in the catalog, or else by reading it, which is MCP's only test of existence.
func (l *link) lookUp(ctx context.Context, c *catalog, id string) (resource, bool, error) {
	if r, ok := c.find(id); ok {
		return r, true, nil
	}
	read, err := l.read(ctx, id)
	if err != nil || read == nil {
		return resource{}, false, err
	}
	r := c.describe(id)
	r.size = int64(len(read.data))
	return r, true, nil
}
