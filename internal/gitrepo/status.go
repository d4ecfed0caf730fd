package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
)

// The kinds of change.
const (
	Added      = "added"
	Modified   = "modified"
	Deleted    = "deleted"
	Renamed    = "renamed"
	Untracked  = "untracked"
	Conflicted = "conflicted"
)

// Change is a file that differs from HEAD. Its path is from the top of the work tree.
type Change struct {
	Path string
	// Kind is one of the kinds above. A rename is two changes: the new path is renamed, and the old one deleted.
	Kind   string
	Staged bool
}

// Changes lists what git status does: the tracked files in path order, and then the untracked ones.
func (r Repo) Changes(ctx context.Context) ([]Change, error) {
	keys, err := r.filterKeys(ctx)
	if err != nil {
		return nil, err
	}
	// Looking inside a submodule would run git under that repository's config.
	status := command{off: keys, maxBytes: maxOutputBytes,
		args: []string{"status", "--porcelain=v1", "-z", "--untracked-files=all", "--ignore-submodules=dirty", "--find-renames"}}
	out, err := r.runCommand(ctx, status)
	if errors.Is(err, errNotFetched) {
		// An exact rename is found without the content that a partial clone lacks.
		status.args = append(status.args, "--find-renames=100%")
		out, err = r.runCommand(ctx, status)
	}
	if err != nil {
		return nil, err
	}
	changes := parseStatus(fields(out))
	var unstaged []string
	for _, change := range changes {
		if change.Kind == Modified && !change.Staged {
			unstaged = append(unstaged, change.Path)
		}
	}
	filtered, err := r.filtered(ctx, keys, unstaged)
	changes = slices.DeleteFunc(changes, func(change Change) bool {
		return filtered[change.Path] == filteredSame || filtered[change.Path] == filteredUnknown
	})
	for i := range changes {
		changes[i].Path = r.prefix + changes[i].Path
	}
	for _, sub := range r.submodules(ctx) {
		inner, failure := sub.Changes(ctx)
		for _, change := range inner {
			change.Staged = false // The outer repository's next commit holds none of it.
			changes = append(changes, change)
		}
		err = cmp.Or(err, failure)
	}
	return changes, err
}

// parseStatus reads records of the form "XY PATH", where X is the state in the index and Y the
// state in the work tree. The record of a rename or a copy is followed by one with the old path.
func parseStatus(records []string) []Change {
	var tracked, untracked []Change
	for i := 0; i < len(records); i++ {
		if len(records[i]) <= len("XY ") {
			continue
		}
		state, path := records[i][:2], strings.TrimSuffix(records[i][len("XY "):], "/")
		if state == "??" {
			untracked = append(untracked, Change{Path: path, Kind: Untracked})
			continue
		}
		tracked = append(tracked, Change{Path: path, Kind: kindOf(state), Staged: state[0] != ' '})
		if strings.ContainsAny(state, "RC") && i+1 < len(records) {
			i++
			if strings.Contains(state, "R") {
				tracked = append(tracked, Change{Path: records[i], Kind: Deleted, Staged: state[0] == 'R'})
			}
		}
	}
	slices.SortStableFunc(tracked, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return append(tracked, untracked...)
}

func kindOf(state string) string {
	switch {
	case strings.Contains(state, "U") || state == "AA" || state == "DD":
		return Conflicted
	case strings.Contains(state, "D"):
		return Deleted
	case strings.Contains(state, "R"):
		return Renamed
	case strings.ContainsAny(state, "AC"):
		return Added
	}
	return Modified
}
