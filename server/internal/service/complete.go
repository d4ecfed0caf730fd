package service

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/relevance"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// Complete implements [capabilities.Service].
func (s *Service) Complete(ctx context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	// Long texts are cut first, so that neither the fingerprints nor the sources read them whole.
	p.Context, p.Conversation = relevance.Shorten(p.Context), relevance.Shorten(p.Conversation)
	l := listOf(&p, &p.Paging, &p.Common, 50)
	// The draft may change between two pages, so it is no part of the list's fingerprint.
	if p.Context == "" && p.Session != "" {
		p.Context = s.config.Host.drafts.get(p.Session)
	}
	c := call{params: p, common: p.Common, from: p.From, within: p.Within, restsOn: s.completionBasis(p), changes: true}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.CompleteResult, error) {
		result, cursor, err := turnPage(ctx, s, r, l, func(ctx context.Context, limit int) (aggregate.Page[capabilities.CompleteResult], error) {
			query := providers.Query{
				List: providers.List{Filter: p.Filter, Limit: limit}, Text: p.Query, Prompt: p.Context, Conversation: p.Conversation, Open: p.Open,
				Provenance: p.Provenance, IncludeIgnored: p.IncludeIgnored, Explain: p.Explain,
			}
			return r.sources.Complete(ctx, p.Sources, view.Files, query, s.timeout(r.view.Wait))
		})
		result.Cursor, result.Shared = cursor, r.fellBack
		return result, err
	})
}

// typedQuery is a query, and when it came.
type typedQuery struct {
	text string
	at   time.Time
}

func (s *Service) completionBasis(p capabilities.CompleteParams) basis {
	last := s.config.Host.typed.Swap(&typedQuery{p.Query, time.Now()})
	_, keySize := utf8.DecodeLastRuneInString(p.Query)
	asked := p.Sources
	if len(asked) == 0 && !slices.Contains(s.config.Sources, view.Files) {
		asked = s.config.Sources
	}
	switch {
	case basisOf(p.Query, asked...) == content:
		return content
	// An editor drops a first list that comes after further keys, so the bare @ does not wait for the walk.
	case p.Query == "" && p.Sources == nil && p.Types == nil && p.Provenance == nil && p.Within == "":
		return listing
	case last != nil && last.text == p.Query[:len(p.Query)-keySize] && time.Since(last.at) < time.Second:
		return nextKey
	}
	return firstKey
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
