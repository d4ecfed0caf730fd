package service

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// Share implements [capabilities.Service]. It looks at no file's content, since an editor calls it as the user works.
func (s *Service) Share(_ context.Context, p capabilities.ShareParams) (capabilities.ShareResult, error) {
	if err := p.Validate(); err != nil {
		return capabilities.ShareResult{}, err
	}
	leases, err := s.rootsFrom(p.Root)
	if err != nil {
		return capabilities.ShareResult{}, err
	}
	roots := make([]string, len(leases))
	for i, lease := range leases {
		roots[i] = disk.RealPathAsFarAsExists(lease.Path())
	}
	absolute := func(path string) string {
		path = view.Slashed(path)
		if path == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.ToSlash(filepath.Join(roots[0], path))
	}
	// The parts are copied, so that they stay the caller's.
	if p.Problems != nil {
		p.Problems = &capabilities.SharedProblems{Files: slices.Clone(p.Problems.Files), Omitted: p.Problems.Omitted}
		for i, file := range p.Problems.Files {
			p.Problems.Files[i].Path = absolute(file.Path)
		}
	}
	if p.Selection != nil {
		p.Selection = new(*p.Selection)
		p.Selection.Path = absolute(p.Selection.Path)
	}
	if p.Terminal != nil {
		p.Terminal = new(*p.Terminal)
		p.Terminal.Directory = absolute(p.Terminal.Directory)
	}
	s.config.Host.editors.Share(s, roots, p)
	s.flights.Detach()
	return capabilities.ShareResult{}, nil
}
