package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/relevance"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// Complete implements [capabilities.Service].
func (s *Service) Complete(ctx context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	p.Context = p.Context[max(len(p.Context)-relevance.MaxPromptBytes, 0):]
	result, err := s.complete(ctx, p, true)
	if age := result.Freshness.AgeMs; err == nil && age > 0 && mayLackAChange(p.Query, result.Items) && (s.waits(p.Common) || age > trustedAgeMs) {
		return s.complete(ctx, p, false)
	}
	return result, err
}

// trustedAgeMs is how old a rescan may be and still serve a caller who does not wait. While somebody types, it is never as old.
const trustedAgeMs = 1000

// mayLackAChange reports whether a page from a tree that was only glanced at needs a full look. It does
// if a file on it is gone, or if no name on it holds what was typed, which may be the name of a new file.
func mayLackAChange(query string, items []capabilities.Item) bool {
	name := strings.ToLower(query[strings.LastIndexAny(query, "/ ")+1:])
	isGone := func(item capabilities.Item) bool {
		return item.Kind == capabilities.KindFile && item.Size == nil && item.Link == nil
	}
	holdsName := func(item capabilities.Item) bool { return strings.Contains(strings.ToLower(item.Label), name) }
	return strings.HasSuffix(query, "/") || slices.ContainsFunc(items, isGone) || !slices.ContainsFunc(items, holdsName)
}

func (s *Service) complete(ctx context.Context, p capabilities.CompleteParams, glance bool) (capabilities.CompleteResult, error) {
	c := call{params: p, common: p.Common, from: p.From, keystroke: glance, rescan: !glance, changes: true, content: namesSymbol(p.Query) || s.asksSymbols(p.Sources)}
	// An editor drops a first list that comes after further keys, so the bare @ does not wait for the walk.
	c.listing = p.Query == "" && p.Sources == nil && p.Types == nil && p.Provenance == nil && p.Within == ""
	l := listOf(&p, &p.Paging, &p.Common, 50)
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.CompleteResult, error) {
		result, cursor, err := turnPage(ctx, s, r, l, func(ctx context.Context, limit int) (aggregate.Page[capabilities.CompleteResult], error) {
			r.view.Prompt, r.view.OpenPaths = p.Context, p.Open
			if p.Within != "" {
				var err error
				if r.view.Within, err = r.view.Folder("within", p.Within); err != nil {
					return aggregate.Page[capabilities.CompleteResult]{}, err
				}
			}
			query := providers.Query{
				List: providers.List{Filter: p.Filter, Limit: limit}, Text: p.Query,
				Provenance: p.Provenance, IncludeIgnored: p.IncludeIgnored, Explain: p.Explain,
			}
			return r.sources.Complete(ctx, p.Sources, view.Files, query, s.timeout(r.view.Wait))
		})
		result.Cursor, result.Shared = cursor, r.fellBack
		return result, err
	})
}

// asksSymbols reports whether a query with no prefix goes to the symbols, which rest on what files hold.
func (s *Service) asksSymbols(named []string) bool {
	if len(named) == 0 && !slices.Contains(s.config.Only, view.Files) {
		named = s.config.Only
	}
	return slices.Contains(named, view.Symbols)
}

// timeout gives a source that is asked alone the time to start. One among others gets little, so as not to hold them up.
func (s *Service) timeout(wait bool) aggregate.Timeout {
	return func(source providers.Source, alone bool) time.Duration {
		id := source.Info().ID
		switch outside := s.isOutside(id); {
		case id == view.Files, alone && !outside:
			return 0
		case alone, wait && !outside:
			return 5 * time.Second
		case wait:
			return time.Second
		}
		return 150 * time.Millisecond
	}
}
