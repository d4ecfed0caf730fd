package service

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// Status implements [capabilities.Service]. If new rules replace a workspace while it waits, it waits for the new one.
func (s *Service) Status(ctx context.Context, p capabilities.StatusParams) (capabilities.StatusResult, error) {
	for {
		result, err := s.status(ctx, p)
		if !errors.Is(err, index.ErrClosed) {
			return result, err
		}
	}
}

func (s *Service) status(ctx context.Context, p capabilities.StatusParams) (capabilities.StatusResult, error) {
	r, err := s.begin(ctx, call{params: p, common: p.Common, restsOn: content})
	if err != nil {
		return capabilities.StatusResult{}, err
	}
	result := capabilities.StatusResult{Version: s.config.Version, PID: os.Getpid(), Shared: r.fellBack}
	for i, current := range r.currents {
		if r.view.Wait {
			if err := r.view.Roots[i].AwaitIndexed(ctx); err != nil {
				return capabilities.StatusResult{}, err
			}
		}
		status := current.Project.Status()
		change := Change(r.view.Roots[i].Shown, status)
		root := capabilities.RootStatus{
			Root: change.Root, Files: status.Files, Directories: status.Directories, Paths: change.Paths, Content: change.Content,
			Watch: "events", IndexBytes: status.IndexBytes, Encoding: current.Encoding, ConfigProblems: current.ConfigProblems,
			Problems: append([]string{}, slices.Concat(current.ConfigProblems, current.Problems, current.Project.Problems(ctx))...),
		}
		if status.Polling {
			root.Watch = "poll"
		}
		result.Roots = append(result.Roots, root)
	}
	if p.Path != "" {
		result.Verdict = verdict(ctx, r.view, p.Path)
	}
	return result, nil
}

func verdict(ctx context.Context, v *view.View, path string) *capabilities.Verdict {
	place, err := v.Place(path)
	if err != nil {
		return &capabilities.Verdict{Path: path, Reasons: []string{err.Error()}}
	}
	offered, reasons := place.Root.Explain(ctx, place.Path)
	return &capabilities.Verdict{Path: place.Path, Offered: offered, Reasons: append([]string{}, reasons...)}
}

// Change describes a root's state as the notification of a change does.
func Change(root string, status index.Status) capabilities.IndexChange {
	change := capabilities.IndexChange{Root: root, Paths: capabilities.Freshness{State: capabilities.Fresh}, Content: status.Content.Freshness(), Generation: status.Generation}
	if status.Building {
		change.Paths.State, change.Content.State = capabilities.Building, capabilities.Building
	}
	return change
}
