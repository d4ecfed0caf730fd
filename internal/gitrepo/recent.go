package gitrepo

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// trunkNames are the usual names of a default branch, the likeliest first.
var trunkNames = []string{"main", "master", "trunk", "develop"}

// Touch is a commit's subject, and the paths that it changed.
type Touch struct {
	Hash, Subject string
	Paths         []string
}

// RecentHashes lists the newest commits of HEAD, or none if there is no commit yet. It leaves out merges,
// and commits without a parent, such as the oldest of a shallow clone, which seem to add every file.
func (r Repo) RecentHashes(ctx context.Context, limit int) ([]string, error) {
	return r.listHashes(ctx, limit)
}

// BranchHashes is like RecentHashes, but leaves out the commits that a trunk branch has too.
func (r Repo) BranchHashes(ctx context.Context, limit int) ([]string, error) {
	trunks := []string{"refs/remotes/origin/HEAD"}
	for _, name := range trunkNames {
		trunks = append(trunks, "refs/heads/"+name, "refs/remotes/origin/"+name)
	}
	return r.listHashes(ctx, limit, trunks...)
}

func (r Repo) listHashes(ctx context.Context, limit int, excluded ...string) ([]string, error) {
	args := []string{"rev-list", "--ignore-missing", "--min-parents=1", "--max-parents=1", "--max-count=" + strconv.Itoa(limit), "HEAD", "--not"}
	out, err := r.run(ctx, slices.Concat(args, excluded, []string{"--"})...)
	return strings.Fields(string(out)), err
}

// Touches describes the commits with those hashes, in the same order.
func (r Repo) Touches(ctx context.Context, hashes []string) ([]Touch, error) {
	// This many hashes fit the shortest limit on a command line, which is that of Windows.
	const batch = 400
	var touches []Touch
	for some := range slices.Chunk(hashes, batch) {
		args := []string{"log", "-z", "--no-walk=unsorted", "--format=/%H %s", "--name-only", "--no-renames", "--no-relative"}
		out, err := r.run(ctx, slices.Concat(args, some, []string{"--"})...)
		if err != nil {
			return nil, err
		}
		for _, logged := range parseLog(out) {
			hash, subject, _ := strings.Cut(logged.header, " ")
			touches = append(touches, Touch{Hash: hash, Subject: subject, Paths: logged.paths})
		}
	}
	return touches, nil
}
