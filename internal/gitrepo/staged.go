package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stage is git's index: what the next commit will hold.
type Stage struct {
	repo Repo
	// file is the index file, or "" for the work tree's own.
	file string
}

// Stage returns the index in a file, or the work tree's own for "". Under
// "git commit -a", a hook is given a temporary one in GIT_INDEX_FILE.
func (r Repo) Stage(file string) Stage { return Stage{r, file} }

func (s Stage) run(ctx context.Context, args ...string) ([]byte, error) {
	c := command{args: args, maxBytes: maxOutputBytes}
	if s.file != "" {
		c.env = []string{"GIT_INDEX_FILE=" + s.file}
	}
	return s.repo.runUnfiltered(ctx, c)
}

// Paths lists the files in the index.
func (s Stage) Paths(ctx context.Context) (Tracked, error) {
	out, err := s.run(ctx, "ls-files", "-z")
	return Tracked(out), err
}

// File returns the staged content of a path.
func (s Stage) File(ctx context.Context, path string) ([]byte, error) {
	return s.run(ctx, "cat-file", "blob", ":0:"+path)
}

// Moves lists what the index adds, deletes and renames, compared with a commit.
func (s Stage) Moves(ctx context.Context, commit string) ([]Move, error) {
	out, err := s.run(ctx, "diff-index", "--cached", "-z", "--raw", "-M", "-l1000", "--diff-filter=ADR", commit, "--")
	if err != nil {
		return nil, err
	}
	return parseMoves(out)
}

// Unstaged compares the work tree with the index. It lists the files that may have been
// edited or deleted, and those that "git add -N" announced, which no commit will hold.
func (s Stage) Unstaged(ctx context.Context) (changed, announced []string, err error) {
	out, err := s.run(ctx, "diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules")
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
func (s Stage) Missing(ctx context.Context) ([]Move, error) {
	out, err := s.run(ctx, "diff-files", "-z", "--raw", "--no-renames", "--ignore-submodules", "--diff-filter=D")
	if err != nil {
		return nil, err
	}
	return parseMoves(out)
}

// Untracked lists the regular files that git neither tracks nor ignores, as additions. A plain
// mv shows as one of these with the content of a missing file. It hashes a bounded amount.
func (s Stage) Untracked(ctx context.Context) ([]Move, error) {
	const maxHashedBytes = 256 << 20
	out, err := s.run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var size int64
	paths := slices.DeleteFunc(fields(out), func(path string) bool {
		info, err := os.Lstat(filepath.Join(s.repo.Top, filepath.FromSlash(path)))
		// hash-object reads a path a line.
		if err != nil || !info.Mode().IsRegular() || strings.ContainsAny(path, "\r\n") || size+info.Size() > maxHashedBytes {
			return true
		}
		size += info.Size()
		return false
	})
	if len(paths) == 0 {
		return nil, nil
	}
	out, err = s.repo.runWithInput(ctx, "./"+strings.Join(paths, "\n./")+"\n", "hash-object", "--no-filters", "--stdin-paths")
	var moves []Move
	for i, blob := range strings.Fields(string(out)) {
		moves = append(moves, Move{To: paths[i], ToBlob: blob})
	}
	return moves, err
}
