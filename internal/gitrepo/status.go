package gitrepo

import (
	"context"
	"path/filepath"
	"strings"
)

// Change is a file that differs from HEAD. Its path is from the top of the work tree.
type Change struct {
	Path              string
	Staged, Untracked bool
}

// Changes lists what git status does, in its order.
func (r Repo) Changes(ctx context.Context) ([]Change, error) {
	// Looking inside a submodule would run git under that repository's config.
	out, err := r.runUnfiltered(ctx, command{most: largestOutput,
		args: []string{"status", "--porcelain=v1", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"}})
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, line := range fields(out) {
		path := strings.TrimSuffix(line[len("XY "):], "/")
		changes = append(changes, Change{Path: path, Staged: line[0] != ' ' && line[0] != '?', Untracked: line[0] == '?'})
	}
	return changes, nil
}

// Worktree is one checkout of a repository.
type Worktree struct{ Top, Branch string }

// Worktrees lists the repository's checkouts. Each must point back at the
// repository, or a forged entry could name any folder.
func (r Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	out, err := r.run(ctx, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return nil, err
	}
	var found []Worktree
	genuine := false
	for _, line := range fields(out) {
		if top, ok := strings.CutPrefix(line, "worktree "); ok {
			top = realPath(filepath.FromSlash(top))
			other, isRepo := At(top)
			if genuine = isRepo && realPath(other.Common) == realPath(r.Common); genuine {
				found = append(found, Worktree{Top: top})
			}
		} else if branch, ok := strings.CutPrefix(line, "branch refs/heads/"); ok && genuine {
			found[len(found)-1].Branch = branch
		}
	}
	return found, nil
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
