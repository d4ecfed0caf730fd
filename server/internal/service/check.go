package service

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/aggregate"
	"github.com/mentionls/mentionls/server/internal/check"
)

func (s *Service) documents(v *view.View, common capabilities.Common, staged bool) *check.Workspace {
	return check.New(v, check.Options{
		Sources: func(v *view.View) resolve.Sources { return s.sources(v) },
		Dialect: common.Dialect, Staged: staged, IndexFile: s.config.GitIndex, ReadsOutside: s.config.ReadsOutside,
	})
}

// readDocuments answers a call about the workspace's documents.
func readDocuments[R any](ctx context.Context, s *Service, c call, staged bool, answer func(*check.Workspace) (R, error)) (result R, err error) {
	c.restsOn = allPaths
	r, err := s.begin(ctx, c)
	if err != nil {
		return result, err
	}
	result, err = answer(s.documents(r.view, c.common, staged))
	return result, aggregate.Coded(err)
}

// Check implements [capabilities.Service].
func (s *Service) Check(ctx context.Context, p capabilities.CheckParams) (capabilities.CheckResult, error) {
	return readDocuments(ctx, s, call{params: p, common: p.Common}, p.Staged, func(w *check.Workspace) (capabilities.CheckResult, error) {
		return w.Check(ctx, p)
	})
}

// Fix implements [capabilities.Service].
func (s *Service) Fix(ctx context.Context, p capabilities.FixParams) (result capabilities.FixResult, err error) {
	err = s.write(ctx, p, p.Common, func(v *view.View) (err error) {
		result, err = s.documents(v, p.Common, false).Fix(ctx, p)
		return err
	})
	if err == nil && len(result.Fixed) > 0 {
		p.Wait = new(true)
		result.CheckResult, err = s.Check(ctx, capabilities.CheckParams{Common: p.Common, Paths: p.Paths, Verbose: p.Verbose})
	}
	return result, err
}

// Imports implements [capabilities.Service].
func (s *Service) Imports(ctx context.Context, p capabilities.ImportsParams) (capabilities.Import, error) {
	return readDocuments(ctx, s, call{params: p, common: p.Common}, false, func(w *check.Workspace) (capabilities.Import, error) {
		return w.Imports(ctx, p.Path)
	})
}

// References implements [capabilities.Service].
func (s *Service) References(ctx context.Context, p capabilities.ReferencesParams) (capabilities.ReferencesResult, error) {
	return readDocuments(ctx, s, call{params: p, common: p.Common}, false, func(w *check.Workspace) (capabilities.ReferencesResult, error) {
		found, err := w.References(ctx, p)
		return capabilities.ReferencesResult{References: found}, err
	})
}

// PlanMove implements [capabilities.Service]. It always waits, since its edits are made unseen.
func (s *Service) PlanMove(ctx context.Context, p capabilities.PlanMoveParams) (capabilities.PlanMoveResult, error) {
	p.Wait = new(true)
	return readDocuments(ctx, s, call{params: p, common: p.Common}, false, func(w *check.Workspace) (capabilities.PlanMoveResult, error) {
		return w.PlanMove(ctx, p)
	})
}
