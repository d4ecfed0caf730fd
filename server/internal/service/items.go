package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/resolve"
	"github.com/mentionls/mentionls/server/internal/aggregate"
	"github.com/mentionls/mentionls/server/internal/expand"
)

// Sources implements [capabilities.Service].
func (s *Service) Sources(ctx context.Context, p capabilities.SourcesParams) (capabilities.SourcesResult, error) {
	return read(ctx, s, call{method: "sources", params: p, common: p.Common}, func(ctx context.Context, r *request) (capabilities.SourcesResult, error) {
		result := capabilities.SourcesResult{Sources: []capabilities.SourceInfo{}, Shared: r.fellBack}
		for _, source := range r.sources {
			info := source.Info()
			info.Capabilities.Provenance = append([]string{}, info.Capabilities.Provenance...)
			result.Sources = append(result.Sources, info)
		}
		// A repository that git cannot read leaves the recorded authors, and a filter by provenance reports it.
		agents, members, _ := r.view.Current().Authors(ctx)
		result.Provenance = capabilities.Authors{Agents: authors(agents), Members: authors(members)}
		return result, ctx.Err()
	})
}

func authors(names map[string]string) []capabilities.Author {
	list := []capabilities.Author{}
	for _, id := range slices.Sorted(maps.Keys(names)) {
		list = append(list, capabilities.Author{ID: id, Label: cmp.Or(names[id], id)})
	}
	return list
}

// Tree implements [capabilities.Service].
func (s *Service) Tree(ctx context.Context, p capabilities.TreeParams) (capabilities.TreeResult, error) {
	return read(ctx, s, call{method: "tree", params: p, common: p.Common}, func(ctx context.Context, r *request) (result capabilities.TreeResult, err error) {
		source, err := r.files()
		if err == nil {
			result, err = source.Tree(ctx, p.Path, pageSize(p.Limit, largestPage))
		}
		result.Shared = r.fellBack
		return result, err
	})
}

// Locate implements [capabilities.Service].
func (s *Service) Locate(ctx context.Context, p capabilities.LocateParams) (capabilities.LocateResult, error) {
	return read(ctx, s, call{method: "locate", params: p, common: p.Common, from: p.From}, func(_ context.Context, r *request) (result capabilities.LocateResult, err error) {
		source, err := r.files()
		if err == nil {
			result.Items, err = source.Locate(p.Path)
		}
		result.Shared = r.fellBack
		return result, err
	})
}

// Resolve implements [capabilities.Service].
func (s *Service) Resolve(ctx context.Context, p capabilities.ResolveParams) (capabilities.Resolution, error) {
	c := call{method: "resolve", params: p, common: p.Common, from: p.From, content: namesSymbol(p.Reference)}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.Resolution, error) {
		return resolve.New(r.view, r.sources).Resolve(ctx, p.Reference)
	})
}

// Parse implements [capabilities.Service].
func (s *Service) Parse(ctx context.Context, p capabilities.ParseParams) (capabilities.ParseResult, error) {
	c := call{method: "parse", params: p, common: p.Common, from: p.From, content: namesSymbol(p.Text)}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.ParseResult, error) {
		mentions, err := resolve.New(r.view, r.sources).Parse(ctx, p.Text)
		return capabilities.ParseResult{Mentions: mentions}, err
	})
}

// namesSymbol reports whether answering about a text may take the content index.
func namesSymbol(text string) bool { return strings.Contains(text, "sym:") }

// Read implements [capabilities.Service].
func (s *Service) Read(ctx context.Context, p capabilities.ReadParams) (capabilities.ReadResult, error) {
	c := call{method: "read", params: p, common: p.Common, indexed: p.Ref != nil && s.isOutside(p.Ref.Source)}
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
	c := call{method: "expand", params: p, common: p.Common, from: p.From, content: namesSymbol(p.Text)}
	return read(ctx, s, c, func(ctx context.Context, r *request) (capabilities.ExpandResult, error) {
		result, err := expand.Expand(ctx, r.view, r.sources, p)
		result.Shared = result.Shared || r.fellBack
		return result, err
	})
}

// Prepare implements [capabilities.Service]. It always waits, and never shares an answer.
func (s *Service) Prepare(ctx context.Context, p capabilities.PrepareParams) (capabilities.PrepareResult, error) {
	p.Wait = new(true)
	r, err := s.begin(ctx, call{params: p, common: p.Common, from: p.From})
	if err != nil {
		return capabilities.PrepareResult{}, err
	}
	references, err := r.sources.Prepare(ctx, p.Refs)
	return capabilities.PrepareResult{References: references, Shared: r.fellBack}, aggregate.Coded(err)
}
