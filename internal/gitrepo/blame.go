package gitrepo

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Origin is the commit that last wrote a line, and the path that its file had then.
type Origin struct{ Commit, Path string }

// Origins returns the origin of each line that a file has in a commit, by the line's number from 1. A change of white space does not count.
func (r Repo) Origins(ctx context.Context, commit, path string) (map[int]Origin, error) {
	// A text conversion is a program that the repository's config names.
	out, err := r.run(ctx, "blame", "--incremental", "-w", "--no-textconv", "--no-ignore-revs-file", commit, "--", path)
	if err != nil {
		return nil, err
	}
	return parseOrigins(string(out))
}

// parseOrigins reads entries that start with "COMMIT OLD-LINE LINE COUNT", and end with "filename PATH".
func parseOrigins(out string) (map[int]Origin, error) {
	origins := map[int]Origin{}
	var commit string
	var first, count int
	for line := range strings.Lines(out) {
		path, isLast := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "filename ")
		switch {
		case commit == "":
			if _, err := fmt.Sscanf(line, "%s %d %d %d", &commit, new(int), &first, &count); err != nil {
				return nil, fmt.Errorf("git printed %.80q, which starts no entry of a blame", line)
			}
		case isLast:
			if unquoted, err := strconv.Unquote(path); err == nil && path[0] == '"' {
				path = unquoted
			}
			for i := range count {
				origins[first+i] = Origin{commit, path}
			}
			commit = ""
		}
	}
	return origins, nil
}

// Had reports whether a commit has a file or a folder at a path. It needs no content, which a partial clone may lack.
func (r Repo) Had(ctx context.Context, commit, path string) (bool, error) {
	out, err := r.run(ctx, "ls-tree", "-z", "--name-only", commit, "--", path)
	return len(out) > 0, err
}
