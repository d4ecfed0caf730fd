package service

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/server/internal/aggregate"
	"github.com/mentionls/mentionls/server/internal/expand"
)

// Resolve implements [capabilities.Service].
func (s *Service) Resolve(ctx context.Context, p capabilities.ResolveParams) (capabilities.Resolution, error) {
	c := call{params: p, common: p.Common, from: p.From, restsOn: basisOf(p.Reference)}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.Resolution, error) {
		return resolve.New(r.view, r.sources).Resolve(ctx, p.Reference)
	})
}

// Parse implements [capabilities.Service].
func (s *Service) Parse(ctx context.Context, p capabilities.ParseParams) (capabilities.ParseResult, error) {
	c := call{params: p, common: p.Common, from: p.From, restsOn: basisOf(p.Text)}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.ParseResult, error) {
		mentions, err := resolve.New(r.view, r.sources).Parse(ctx, p.Text)
		return capabilities.ParseResult{Mentions: mentions}, err
	})
}

// Read implements [capabilities.Service].
func (s *Service) Read(ctx context.Context, p capabilities.ReadParams) (capabilities.ReadResult, error) {
	c := call{params: p, common: p.Common}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.ReadResult, error) {
		source, id, err := r.target(p.Ref, p.Path)
		if err != nil {
			return capabilities.ReadResult{}, err
		}
		result, err := source.Read(ctx, id, p.Window)
		result.Shared = result.Shared || r.view.Base == nil
		return result, err
	})
}

// Expand implements [capabilities.Service].
func (s *Service) Expand(ctx context.Context, p capabilities.ExpandParams) (capabilities.ExpandResult, error) {
	c := call{params: p, common: p.Common, from: p.From, restsOn: basisOf(p.Text)}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.ExpandResult, error) {
		result, err := expand.Expand(ctx, r.view, r.sources, p)
		result.Shared = result.Shared || r.fellBack
		return result, err
	})
}

// Prepare implements [capabilities.Service]. It always waits, and is never merged with another read.
func (s *Service) Prepare(ctx context.Context, p capabilities.PrepareParams) (capabilities.PrepareResult, error) {
	p.Wait = new(true)
	r, err := s.begin(ctx, call{params: p, common: p.Common, from: p.From})
	if err != nil {
		return capabilities.PrepareResult{}, err
	}
	references, err := r.sources.Prepare(ctx, p.Refs)
	return capabilities.PrepareResult{References: references, Shared: r.fellBack}, aggregate.Coded(err)
}

// MediaTicket implements [capabilities.Service]. Package web answers it for the connections that it serves.
func (s *Service) MediaTicket(context.Context, capabilities.MediaTicketParams) (capabilities.MediaTicketResult, error) {
	return capabilities.MediaTicketResult{}, capabilities.Errorf(capabilities.InvalidParams,
		"only 'mentionls serve' streams media; on this connection, use mention/read")
}
