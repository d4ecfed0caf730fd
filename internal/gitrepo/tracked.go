package gitrepo

import (
	"context"
	"strings"
)

// Tracked is the paths in a repository's index: sorted, each ending in NUL.
// Searching git's output in place costs nothing to set up.
type Tracked string

// Tracked lists the index, or just what it has at and below the given paths.
func (r Repo) Tracked(ctx context.Context, paths ...string) (Tracked, error) {
	out, err := r.run(ctx, append([]string{"ls-files", "-z", "--"}, paths...)...)
	return Tracked(out), err
}

// from returns the paths from the first that does not sort before path.
func (t Tracked) from(path string) string {
	low, high := 0, len(t)
	for low < high {
		start := low + strings.LastIndexByte(string(t[low:(low+high)/2]), 0) + 1
		end := start + strings.IndexByte(string(t[start:]), 0)
		if string(t[start:end]) < path {
			low = end + 1
		} else {
			high = start
		}
	}
	return string(t[low:])
}

// HasEntry reports whether path itself is tracked: a file, a link or a submodule, and not a folder.
func (t Tracked) HasEntry(path string) bool { return strings.HasPrefix(t.from(path), path+"\x00") }

// Has reports whether path is tracked, or is a folder with something tracked below it.
func (t Tracked) Has(path string) bool {
	return t.HasEntry(path) || strings.HasPrefix(t.from(path+"/"), path+"/")
}

// Differences lists the paths that only one of the two has.
func (t Tracked) Differences(other Tracked) []string {
	var differing []string
	for a, b := string(t), string(other); a != "" || b != ""; {
		x, restA, _ := strings.Cut(a, "\x00")
		y, restB, _ := strings.Cut(b, "\x00")
		switch {
		case x == y:
			a, b = restA, restB
		case b == "" || a != "" && x < y:
			differing, a = append(differing, x), restA
		default:
			differing, b = append(differing, y), restB
		}
	}
	return differing
}
