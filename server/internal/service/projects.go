package service

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/deps"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// Dependencies implements [capabilities.Service].
func (s *Service) Dependencies(ctx context.Context, p capabilities.DependenciesParams) (capabilities.DependenciesResult, error) {
	result := capabilities.DependenciesResult{Projects: []capabilities.Project{}}
	v, err := s.view(ctx, p.Common)
	if err == nil {
		result.Projects, err = s.config.Host.installer.List(ctx, v.Current().Snapshot, s.config.Env)
	}
	return result, err
}

// Install implements [capabilities.Service].
func (s *Service) Install(ctx context.Context, p capabilities.InstallParams) (capabilities.InstallResult, error) {
	result := capabilities.InstallResult{Queued: []string{}}
	if err := p.Validate(); err != nil {
		return result, err
	}
	if !s.config.AllowInstall {
		return result, capabilities.Errorf(capabilities.ReadOnly,
			"installing runs a repository's code, and this connection does not allow it; start the server with --allow-install")
	}
	p.StrictScope = true // The root must never stand in for a worktree that has gone.
	v, err := s.currentView(ctx, p.Common)
	if err != nil {
		return result, err
	}
	projects, err := deps.Detect(ctx, v.Current().Snapshot, s.config.Env)
	if err != nil {
		return result, err
	}
	// Every folder is checked before any install starts.
	var chosen []deps.Project
	for _, dir := range p.Dirs {
		place, err := v.Place(dir)
		if err != nil {
			return result, err
		}
		before := len(chosen)
		for _, project := range projects {
			if place == (view.Place{Root: v.Current(), Path: project.Dir}) {
				chosen = append(chosen, project)
			}
		}
		if len(chosen) == before {
			return result, capabilities.Errorf(capabilities.NotFound, "%.200q is no project of this root; mention/dependencies lists them", dir)
		}
	}
	for _, project := range chosen {
		if s.config.Host.installer.Start(project, s.config.Env) && !slices.Contains(result.Queued, project.Dir) {
			result.Queued = append(result.Queued, project.Dir)
		}
	}
	return result, nil
}

// Scopes implements [capabilities.Service].
func (s *Service) Scopes(ctx context.Context, p capabilities.ScopesParams) (capabilities.ScopesResult, error) {
	result := capabilities.ScopesResult{Scopes: []capabilities.Scope{}}
	p.Scope = ""
	v, err := s.currentView(ctx, p.Common)
	if err != nil || !v.Current().InRepository() {
		return result, err
	}
	repo := v.Current().Repo()
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return result, aggregate.Coded(fmt.Errorf("listing the worktrees: %w", err))
	}
	for _, worktree := range worktrees {
		if worktree.Top != repo.Top {
			result.Scopes = append(result.Scopes, capabilities.Scope{Path: filepath.ToSlash(worktree.Top), Branch: worktree.Branch})
		}
	}
	return result, nil
}
