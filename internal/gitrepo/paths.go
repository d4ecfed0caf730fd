package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
)

// This file asks about one path: what it was, what changed it, and what it was called.

// narrowing limits diffs to one path.
type narrowing struct {
	path string
	also func(path string) bool
}

// Narrowed returns the repository with its diffs limited to a file or a folder. They keep both sides
// of a rename, and each deleted or renamed file whose old path the function `also` accepts. They may hold more.
func (r Repo) Narrowed(path string, also func(path string) bool) Repo {
	r.only = &narrowing{path, also}
	return r
}

// Holds reports whether a path is a folder's, or lies below it. Both count from the top, which is ".".
func Holds(folder, path string) bool {
	_, inside := disk.Below(folder, path)
	return inside || folder == "."
}

// pathspecs returns the paths to which a diff is limited, or nil for all. With the one
// path alone, git would show a file that was renamed into it as a new one.
func (r Repo) pathspecs(ctx context.Context, plumbing string, args []string) ([]string, error) {
	if r.only == nil {
		return nil, nil
	}
	options := []string{plumbing, "--raw", "-z", "--find-renames", "--diff-filter=DR", "--ignore-submodules"}
	moves, err := parseMoves(r.compare(ctx, slices.Concat(options, args, []string{"--"})...))
	paths := []string{r.only.path}
	for _, move := range moves {
		crosses := move.To != "" && Holds(r.only.path, move.From) != Holds(r.only.path, move.To)
		if crosses || r.only.also(move.From) {
			paths = append(paths, move.From, cmp.Or(move.To, move.From))
		}
	}
	if len(paths) > maxPathspecs {
		return nil, err
	}
	return paths, err
}

// ChangedBy returns what the commit with that hash changed. It must be no merge.
func (r Repo) ChangedBy(ctx context.Context, hash string) (Diff, error) {
	return r.diff(ctx, "diff-tree", "-r", "--root", "--no-commit-id", hash)
}

// ChangedPaths lists the files that differ in a range.
func (r Repo) ChangedPaths(ctx context.Context, of Range) ([]string, error) {
	args := []string{"diff-tree", "-r", "--name-only", "-z", of.From, of.To, "--"}
	if of.To == "" {
		args = []string{"diff-index", "--name-only", "-z", "--ignore-submodules", of.From, "--"}
	}
	out, err := r.compare(ctx, args...)
	return fields(out), err
}

// Object is what a commit has at a path.
type Object struct {
	IsFolder, IsLink, IsSubmodule bool
	Hash                          string
}

// ObjectAt returns what the commit with that hash has at a path. ok is false if it has nothing there.
func (r Repo) ObjectAt(ctx context.Context, hash, path string) (object Object, ok bool, err error) {
	if path == "." {
		return Object{IsFolder: true}, true, nil
	}
	out, err := r.run(ctx, "ls-tree", "-z", hash, "--", path)
	header, _, _ := strings.Cut(string(out), "\t")
	words := strings.Fields(header)
	if len(words) != 3 {
		return Object{}, false, err
	}
	return Object{IsFolder: words[1] == "tree", IsLink: words[0] == "120000", IsSubmodule: words[1] == "commit", Hash: words[2]}, true, nil
}

// Blob returns an object's content. One of over maxBytes is [disk.ErrTooLarge].
func (r Repo) Blob(ctx context.Context, hash string, maxBytes int64) ([]byte, error) {
	out, err := r.runCommand(ctx, command{args: []string{"cat-file", "blob", hash}, maxBytes: maxBytes + 1})
	if errors.Is(err, errTooLong) {
		return nil, disk.ErrTooLarge
	}
	return out, err
}

// FilesAt lists the files that the commit with that hash has below a folder.
func (r Repo) FilesAt(ctx context.Context, hash, folder string) ([]string, error) {
	out, err := r.run(ctx, "ls-tree", "-r", "-z", "--name-only", hash, "--", folder)
	return fields(out), err
}

// PathCommit is a commit that changed a file or a folder.
type PathCommit struct {
	Commit
	// Body is the message after its subject. It is not masked.
	Body string
	// Path is what the file was called after the commit.
	Path string
	// IsBoundary says that a shallow clone ends here, so that what the commit changed is not known.
	IsBoundary bool
}

// LogOf lists the newest commits of HEAD that changed a path, without merges. It follows a file through its renames.
func (r Repo) LogOf(ctx context.Context, path string, isFolder bool, limit int) ([]PathCommit, error) {
	head, err := r.Hash(ctx, "HEAD")
	if errors.Is(err, ErrNoSuchRevision) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	how := []string{"--follow", "--root", "--name-only"}
	if isFolder {
		how = []string{"--no-follow"}
	}
	// No field of a message holds a NUL, and the parts of one are told apart by their lines.
	args := []string{"log", "-z", "--no-merges", "--format=/%H%n%an%n%ct%n%s%n%P%n%b", "--max-count=" + strconv.Itoa(limit)}
	out, err := r.run(ctx, slices.Concat(args, how, []string{head, "--", path})...)
	var commits []PathCommit
	for _, logged := range parseLog(out) {
		parts := strings.SplitN(logged.header, "\n", 6)
		if len(parts) < 6 {
			continue
		}
		commit := PathCommit{Commit: parseCommit(parts), Body: valid(parts[5]), Path: path}
		if len(logged.paths) > 0 {
			commit.Path = logged.paths[0]
		}
		commit.IsBoundary = parts[4] == "" && r.checkIsFirst(ctx, commit.Hash) != nil
		commits = append(commits, commit)
	}
	return commits, err
}

// LastTouched lists the files, at a path or below it, that the newest commit of that path changed.
func (r Repo) LastTouched(ctx context.Context, path string) ([]string, error) {
	out, err := r.run(ctx, "log", "-z", "--ignore-missing", "--no-merges", "--no-follow", "--no-renames", "--root", "--name-only", "--format=/%H", "--max-count=1", "HEAD", "--", path)
	if logged := parseLog(out); len(logged) > 0 {
		return logged[0].paths, err
	}
	return nil, err
}

// EarlierNames lists the names that some files have had since a revision, however often they were renamed.
func (r Repo) EarlierNames(ctx context.Context, revision string, paths []string) ([]string, error) {
	since, err := r.Hash(ctx, revision)
	if err != nil {
		return nil, err
	}
	var earlier []string
	known := map[string]bool{}
	for len(paths) > 0 {
		// Each line of the input is one path.
		paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return strings.ContainsAny(path, "\r\n") })
		input := "^" + since + "\nHEAD\n--\n" + strings.Join(paths, "\n") + "\n"
		out, err := r.runWithInput(ctx, input, "log", "--stdin", "--ignore-missing", "--no-follow", "--full-history", "--no-renames", "--diff-filter=A", "--format=%H")
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			known[path] = true
		}
		paths = nil
		for commit := range strings.FieldsSeq(string(out)) {
			moves, err := r.CommitMoves(ctx, commit, false)
			if errors.Is(err, errNotFetched) {
				moves, err = r.CommitMoves(ctx, commit, true)
			}
			if err != nil {
				return nil, err
			}
			for _, move := range moves {
				if move.From != "" && known[move.To] && !known[move.From] && !move.WasEmpty() {
					known[move.From], paths = true, append(paths, move.From)
				}
			}
		}
		earlier = append(earlier, paths...)
	}
	return earlier, nil
}
