package gitrepo

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mentionls/mentionls/internal/cores"
)

// Move is a file that a commit added, deleted or renamed. Its paths count from the top of the work tree.
type Move struct {
	// From is "" for an added file, and To is "" for a deleted one.
	From, To string
	// FromBlob and ToBlob identify the content before and after.
	FromBlob, ToBlob string
	// Similarity is the share of a renamed file's content that stayed, in percent.
	Similarity int
}

// WasEmpty reports whether the file held nothing, and so is like any other such file.
func (m Move) WasEmpty() bool {
	// These are the ids of an empty file by SHA-1 and by SHA-256.
	return m.FromBlob == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391" || m.FromBlob == "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"
}

// Removal is the last commit that deleted a path, or renamed it to another.
type Removal struct {
	Commit string
	// Age counts the commits that came after it.
	Age int
}

// Removals is what the recent commits took away.
type Removals struct {
	ByPath map[string]Removal
	// Repeated holds the paths that were removed more than once.
	Repeated map[string]bool
	// Commits counts the commits that were read.
	Commits int
}

// Tip returns the commit that HEAD names, or "" before the first commit.
func (r Repo) Tip(ctx context.Context) (string, error) {
	out, err := r.run(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	if saidNo(err) {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}

// Shallow reports whether the clone lacks the older part of its history.
func (r Repo) Shallow(ctx context.Context) (bool, error) {
	out, err := r.run(ctx, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(string(out)) == "true", err
}

// Removals reads at most maxCommits commits, from tip backwards. Comparing their
// trees is nearly all of the cost, so several processes share that work.
func (r Repo) Removals(ctx context.Context, tip string, maxCommits int) (Removals, error) {
	const batchSize = 1000
	out, err := r.run(ctx, "rev-list", "--no-merges", "--max-count="+strconv.Itoa(maxCommits), tip, "--")
	if err != nil {
		return Removals{}, err
	}
	commits := strings.Fields(string(out))
	batches := slices.Collect(slices.Chunk(commits, batchSize))
	outputs := make([][]byte, len(batches))
	err = cores.Each(ctx, cores.Count(), len(batches), func(_, i int) (err error) {
		outputs[i], err = r.runWithInput(ctx, strings.Join(batches[i], "\n")+"\n",
			"diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames", "--diff-filter=D")
		return err
	})
	if err != nil {
		return Removals{}, err
	}

	ages := make(map[string]int, len(commits))
	for age, commit := range commits {
		ages[commit] = age
	}
	removals := Removals{ByPath: map[string]Removal{}, Repeated: map[string]bool{}, Commits: len(commits)}
	for _, output := range outputs {
		// A commit's id is followed by two fields for each file: a header that starts with a colon, and the path.
		commit, records := "", fields(output)
		for i := 0; i < len(records); i++ {
			if !strings.HasPrefix(records[i], ":") {
				commit = records[i]
				continue
			}
			i++
			if i < len(records) && removals.ByPath[records[i]].Commit == "" {
				removals.ByPath[records[i]] = Removal{Commit: commit, Age: ages[commit]}
			} else if i < len(records) {
				removals.Repeated[records[i]] = true
			}
		}
	}
	return removals, nil
}

// CommitMoves lists what a commit added, deleted and renamed. With exactOnly, a file
// that was also edited is no rename; that needs no content, which a partial clone may lack.
func (r Repo) CommitMoves(ctx context.Context, commit string, exactOnly bool) ([]Move, error) {
	renames := "-M"
	if exactOnly {
		renames = "-M100%"
	}
	return parseMoves(r.run(ctx, "diff-tree", "--no-commit-id", "-r", "-z", "--raw", renames, "-l1000", "--diff-filter=ADR", commit, "--"))
}

// parseMoves reads a run's output in git's raw diff format: ":MODE MODE BLOB BLOB STATUS", then one path, or two for a rename.
func parseMoves(out []byte, failure error) ([]Move, error) {
	if failure != nil {
		return nil, failure
	}
	var moves []Move
	for records := fields(out); len(records) > 0; {
		header := strings.Fields(records[0])
		if len(header) != 5 || len(records) < 2 || header[4][0] == 'R' && len(records) < 3 {
			return nil, fmt.Errorf("git printed %.80q, which is no raw diff", records[0])
		}
		move := Move{FromBlob: header[2], ToBlob: header[3]}
		switch status := header[4]; status[0] {
		case 'R':
			move.From, move.To, records = records[1], records[2], records[3:]
			move.Similarity, _ = strconv.Atoi(status[1:]) // A rename with no score counts as the least alike.
		case 'D':
			move.From, records = records[1], records[2:]
		default:
			move.To, records = records[1], records[2:]
		}
		moves = append(moves, move)
	}
	return moves, nil
}

// FileAt returns the content that a path had in a commit.
func (r Repo) FileAt(ctx context.Context, commit, path string) ([]byte, error) {
	return r.run(ctx, "cat-file", "blob", commit+":"+path)
}

// WouldIgnore returns those of the paths that the ignore rules match, whether or not they exist. A folder's path ends in a slash.
func (r Repo) WouldIgnore(ctx context.Context, paths []string) ([]string, error) {
	// check-ignore refuses literal pathspecs. The leading "./" keeps a name from reading as pathspec magic.
	out, err := r.runWithInput(ctx, "./"+strings.Join(paths, "\x00./")+"\x00",
		"--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z")
	if err != nil && !saidNo(err) {
		return nil, err
	}
	ignored := fields(out)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored, nil
}
