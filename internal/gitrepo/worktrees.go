package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
)

// Worktree is one checkout of a repository.
type Worktree struct{ Top, Branch string }

// Worktrees lists the repository's checkouts. Each must point back at the
// repository, or a forged entry could name any folder.
func (r Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	out, err := r.run(ctx, "worktree", "list", "--porcelain", "-z")
	lines := fields(out)
	if err != nil {
		// Git before 2.36 has no -z. Without it, only a checkout with a line break in its path is lost.
		if out, err = r.run(ctx, "worktree", "list", "--porcelain"); err != nil {
			return nil, err
		}
		lines = strings.Split(string(out), "\n")
	}
	var found []Worktree
	genuine := false
	for _, line := range lines {
		if top, ok := strings.CutPrefix(line, "worktree "); ok {
			top = disk.RealPathAsFarAsExists(filepath.FromSlash(top))
			other, isRepo := At(top)
			genuine = isRepo && disk.RealPathAsFarAsExists(other.Common) == disk.RealPathAsFarAsExists(r.Common)
			if genuine {
				found = append(found, Worktree{Top: top})
			}
		} else if branch, ok := strings.CutPrefix(line, "branch refs/heads/"); ok && genuine {
			found[len(found)-1].Branch = branch
		}
	}
	return found, nil
}

// IsLinked reports whether the work tree is one that `git worktree add` made.
func (r Repo) IsLinked() bool { return r.Dir != r.Common }

// LinkedTops lists the folders of the repository's linked work trees. It runs no program.
func (r Repo) LinkedTops() []string {
	entries, _ := os.ReadDir(filepath.Join(r.Common, "worktrees")) // Most repositories have no such folder.
	var tops []string
	for _, entry := range entries {
		top := disk.LinkedTop(filepath.Join(r.Common, "worktrees", entry.Name()))
		if top == "" {
			continue
		}
		if linked, ok := At(top); ok && linked.IsLinked() {
			tops = append(tops, disk.RealPathAsFarAsExists(top))
		}
	}
	return tops
}
