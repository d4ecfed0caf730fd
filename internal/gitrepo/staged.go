package gitrepo

import (
	"context"
	"strconv"
	"strings"
)

// WithIndex returns the repository with its index in another file, or with its own for "". Under
// "git commit -a", a hook is given a temporary one in GIT_INDEX_FILE.
func (r Repo) WithIndex(file string) Repo {
	r.indexFile = file
	return r
}

func (r Repo) compare(ctx context.Context, args ...string) ([]byte, error) {
	return r.runUnfiltered(ctx, command{args: args, maxBytes: maxOutputBytes})
}

// StagedFile returns the staged content of a path.
func (r Repo) StagedFile(ctx context.Context, path string) ([]byte, error) {
	return r.run(ctx, "cat-file", "blob", ":0:"+path)
}

// StagedMoves lists what the index adds, deletes and renames, compared with a commit.
func (r Repo) StagedMoves(ctx context.Context, commit string) ([]Move, error) {
	return parseMoves(r.compare(ctx, "diff-index", "--cached", "-z", "--raw", "-M", "-l1000", "--diff-filter=ADR", commit, "--"))
}

// Unstaged compares the work tree with the index. It lists the files that may have been
// edited or deleted, and those that "git add -N" announced, which no commit will hold.
func (r Repo) Unstaged(ctx context.Context) (changed, announced []string, err error) {
	out, err := r.compare(ctx, "diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules")
	records := fields(out)
	for i := 0; i+1 < len(records); i += 2 {
		if records[i] == "A" {
			announced = append(announced, records[i+1])
		} else {
			changed = append(changed, records[i+1])
		}
	}
	return changed, announced, err
}

// Missing lists the files in the index that are gone from the work tree, as deletions.
func (r Repo) Missing(ctx context.Context) ([]Move, error) {
	return parseMoves(r.compare(ctx, "diff-files", "-z", "--raw", "--no-renames", "--ignore-submodules", "--diff-filter=D"))
}

// SizesBefore returns the sizes that the files had which some moves took away.
func (r Repo) SizesBefore(ctx context.Context, moves []Move) (map[int64]bool, error) {
	var blobs strings.Builder
	for _, move := range moves {
		if move.From != "" {
			blobs.WriteString(move.FromBlob + "\n")
		}
	}
	out, err := r.runWithInput(ctx, blobs.String(), "cat-file", "--batch-check=%(objectsize)")
	sizes := map[int64]bool{}
	for line := range strings.Lines(string(out)) {
		// The line of an object that the clone lacks holds no number.
		if size, err := strconv.ParseInt(strings.TrimSpace(line), 10, 64); err == nil {
			sizes[size] = true
		}
	}
	return sizes, err
}

// HashFiles returns the blob id of each file, whose path holds no line end.
func (r Repo) HashFiles(ctx context.Context, paths []string) ([]string, error) {
	out, err := r.runWithInput(ctx, "./"+strings.Join(paths, "\n./")+"\n", "hash-object", "--no-filters", "--stdin-paths")
	return strings.Fields(string(out)), err
}
