package project

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

// InRepository reports whether the root is in a git work tree, and git is there to ask.
func (s *Snapshot) InRepository() bool { return s.inRepo && s.project.hasGit() }

// Repo returns the root's work tree. It is of use only if InRepository.
func (s *Snapshot) Repo() gitrepo.Repo { return s.repo }

// Commits lists the branches and tags, and then the newest commits of HEAD, up to the limit.
func (s *Snapshot) Commits(ctx context.Context, limit int) ([]gitrepo.Commit, error) {
	refs, err := s.repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	commits, err := s.repo.Log(ctx, "HEAD", limit)
	if errors.Is(err, gitrepo.ErrNoSuchRevision) {
		err = nil
	}
	return append(refs, commits...), err
}

// Checkout returns the folder that stands for the root in a work tree of the
// same repository, which is named by its branch or its path.
func (s *Snapshot) Checkout(ctx context.Context, name string) (root string, ok bool, err error) {
	if !s.InRepository() {
		return "", false, nil
	}
	worktrees, err := s.repo.Worktrees(ctx)
	if err != nil {
		return "", false, err
	}
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Root(), path)
	}
	path, _ = disk.RealPath(path)
	below, _ := disk.Below(s.repo.Top, s.Root())
	at := slices.IndexFunc(worktrees, func(w gitrepo.Worktree) bool { return w.Branch == name || "refs/heads/"+w.Branch == name })
	if at < 0 {
		at = slices.IndexFunc(worktrees, func(w gitrepo.Worktree) bool { return w.Top == path || filepath.Join(w.Top, below) == path })
	}
	if at < 0 {
		return "", false, nil
	}
	// The checkout's own content could make that folder a link to anywhere.
	root = filepath.Join(worktrees[at].Top, below)
	resolved, _ := disk.RealPath(root)
	return root, resolved == root, nil
}

// Tracks reports whether git's index has the path, or anything below it.
func (s *Snapshot) Tracks(ctx context.Context, path string) (bool, error) {
	tracked, err := s.repo.Tracked(ctx, s.GitPath(path))
	return tracked != "", err
}

// GitPath turns a path from the root into one from the top of the work tree, as git counts.
func (s *Snapshot) GitPath(path string) string {
	fromTop, _ := disk.Below(s.repo.Top, s.Disk.Abs(path))
	return cmp.Or(fromTop, ".")
}

// fromTop turns a path from the top of the work tree into one from the root.
func (s *Snapshot) fromTop(path string) (string, bool) {
	if !filepath.IsLocal(path) {
		return "", false
	}
	return disk.Below(s.Root(), filepath.Join(s.repo.Top, path))
}

// FromTop returns those of some paths from the top of the work tree that lie below the root, as paths from it.
func (s *Snapshot) FromTop(paths []string) (inside []string) {
	for _, fromTop := range paths {
		if path, ok := s.fromTop(fromTop); ok && path != "" {
			inside = append(inside, path)
		}
	}
	return inside
}
