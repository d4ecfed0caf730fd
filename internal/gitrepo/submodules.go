package gitrepo

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/mentionls/mentionls/internal/disk"
)

// submodules returns the submodules that are checked out. Git's own way into a submodule would run the
// programs that its config names, so each is asked as a repository of its own, with the same care.
func (r Repo) submodules(ctx context.Context) []Repo {
	if disk.StampOf(filepath.Join(r.Top, ".gitmodules")) == (disk.Stamp{}) {
		return nil
	}
	// A list that git cannot read names no submodule.
	listed, _ := r.config(ctx, `^submodule\..*\.path$`, "--file", ".gitmodules", "--no-includes")
	var found []Repo
	for _, path := range slices.Compact(slices.Sorted(maps.Values(listed))) {
		top := filepath.Join(disk.RealPathAsFarAsExists(r.Top), path)
		if sub, ok := At(top); ok && filepath.IsLocal(path) && filepath.Clean(path) != "." && disk.RealPathAsFarAsExists(top) == top {
			sub.prefix = r.prefix + filepath.ToSlash(filepath.Clean(path)) + "/"
			found = append(found, sub)
		}
	}
	return found
}
