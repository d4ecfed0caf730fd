package workbench

import (
	"context"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/deps"
)

// Dependencies implements [capabilities.Workbench].
func (s *Session) Dependencies(ctx context.Context, p capabilities.DependenciesParams) (capabilities.DependenciesResult, error) {
	result := capabilities.DependenciesResult{Projects: []capabilities.Project{}}
	v, err := s.View(ctx, p.Common)
	if err == nil {
		result.Projects, err = s.host.installer.List(ctx, v.Current().Snapshot, s.options.Env)
	}
	return result, err
}

// Install implements [capabilities.Workbench].
func (s *Session) Install(ctx context.Context, p capabilities.InstallParams) (capabilities.InstallResult, error) {
	result := capabilities.InstallResult{Queued: []string{}}
	if err := p.Validate(); err != nil {
		return result, err
	}
	if !s.options.AllowInstall {
		return result, capabilities.Errorf(capabilities.ReadOnly,
			"installing runs a repository's code, and this connection does not allow it; start the server with --allow-install")
	}
	v, err := s.currentView(ctx, p.Common)
	if err != nil {
		return result, err
	}
	projects, err := deps.Detect(ctx, v.Current().Snapshot, s.options.Env)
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
		if s.host.installer.Start(project, s.options.Env) && !slices.Contains(result.Queued, project.Dir) {
			result.Queued = append(result.Queued, project.Dir)
		}
	}
	return result, nil
}
