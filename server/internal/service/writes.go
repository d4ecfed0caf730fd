package service

import (
	"context"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// CreateDirectory implements [capabilities.Service].
func (s *Service) CreateDirectory(ctx context.Context, p capabilities.CreateDirectoryParams) (capabilities.CreateDirectoryResult, error) {
	defer s.flights.Detach()
	p.Wait = new(true)
	r, err := s.begin(ctx, call{params: p, common: p.Common})
	if err != nil {
		return capabilities.CreateDirectoryResult{}, err
	}
	source, id, err := r.target(p.Parent.Ref, p.Parent.Path)
	if err != nil {
		return capabilities.CreateDirectoryResult{}, err
	}
	creator, ok := source.(providers.DirectoryCreator)
	if !ok {
		return capabilities.CreateDirectoryResult{}, capabilities.Errorf(capabilities.InvalidParams, "the source %s has no folders to create one in", source.Info().ID)
	}
	created, err := creator.CreateDirectory(ctx, id, p.Name)
	return capabilities.CreateDirectoryResult{Item: created}, aggregate.Coded(err)
}

// Record implements [capabilities.Service].
func (s *Service) Record(ctx context.Context, p capabilities.RecordParams) (capabilities.RecordResult, error) {
	defer s.flights.Detach()
	p.Wait = new(false)
	r, err := s.begin(ctx, call{params: p, common: p.Common, restsOn: listing})
	if err != nil {
		return capabilities.RecordResult{}, err
	}
	byRoot := map[*view.Root][]string{}
	for _, path := range p.Paths {
		place, err := r.view.Place(path)
		if err != nil {
			return capabilities.RecordResult{}, err
		}
		if place.Path == "" {
			return capabilities.RecordResult{}, capabilities.Errorf(capabilities.InvalidParams, "paths: %q is a root, not a path in one", path)
		}
		// A path that exists is recorded as the disk spells it; one that was deleted can only be taken as given.
		if entry, err := place.Root.Lookup(place.Path); err == nil {
			place.Path = entry.Path
		}
		if !slices.Contains(byRoot[place.Root], place.Path) {
			byRoot[place.Root] = append(byRoot[place.Root], place.Path)
		}
	}
	for root, paths := range byRoot {
		if err := root.Record(ctx, string(p.Action), paths, p.Agent, p.Member); err != nil {
			return capabilities.RecordResult{}, aggregate.Coded(err)
		}
	}
	return capabilities.RecordResult{}, nil
}
