package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/secret"
)

const (
	// maxDiffBytes bounds a diff. One that is longer is cut, and says so.
	maxDiffBytes = 32 << 20
	// Past maxPathspecs paths, a command line may be too long, and all files are asked for.
	maxPathspecs = 200
)

// FileDiff is one file's part of a diff. Its paths are from the top of the work tree.
type FileDiff struct {
	From, To string
	Deleted  bool
	// Patch starts with its "diff --git" line.
	Patch string
	// Whole is the same patch with every line of the file, for a file in which a secret's name may be far from its value.
	Whole string
	// Note, if set, says why the file has no patch.
	Note string
	// Masked counts the secrets that are already masked in Patch.
	Masked int
}

// Diff is a change, file by file.
type Diff struct {
	// Header is a commit's hash, author, date and message.
	Header string
	Files  []FileDiff
	Cut    bool
}

// Uncommitted returns the difference from HEAD of the index, or of the tracked files in the work tree.
func (r Repo) Uncommitted(ctx context.Context, staged bool) (Diff, error) {
	base, err := r.Hash(ctx, "HEAD")
	if errors.Is(err, ErrNoSuchRevision) {
		var emptyTree []byte
		emptyTree, err = r.run(ctx, "hash-object", "-t", "tree", "--no-filters", "--stdin")
		base = strings.TrimSpace(string(emptyTree))
	}
	if err != nil {
		return Diff{}, err
	}
	if staged {
		return r.diff(ctx, "diff-index", "--cached", "--ita-invisible-in-index", base)
	}
	return r.Since(ctx, base)
}

// Since returns how the tracked files of the work tree, and of its submodules, differ from the commit with that hash.
func (r Repo) Since(ctx context.Context, base string) (Diff, error) {
	diff, err := r.diff(ctx, "diff-index", base)
	if err != nil {
		return Diff{}, err
	}
	if diff.Files, err = r.withoutFiltered(ctx, diff.Files); err != nil {
		return Diff{}, err
	}
	for _, sub := range r.submodules(ctx) {
		inner, err := sub.Uncommitted(ctx, false)
		if err != nil {
			return Diff{}, fmt.Errorf("in the submodule %s: %w", sub.prefix, err)
		}
		diff.Files, diff.Cut = append(diff.Files, inner.Files...), diff.Cut || inner.Cut
	}
	return diff, nil
}

// withoutFiltered replaces the patch of each file that has a clean filter, since it compares two different forms of the file.
func (r Repo) withoutFiltered(ctx context.Context, files []FileDiff) ([]FileDiff, error) {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = strings.TrimPrefix(file.To, r.prefix)
	}
	keys, err := r.filterKeys(ctx)
	if err != nil {
		return nil, err
	}
	states, err := r.filtered(ctx, keys, paths)
	var kept []FileDiff
	for i, file := range files {
		switch state := states[paths[i]]; {
		case state == 0 || file.Deleted:
		case state == filteredChanged || r.isStaged(ctx, paths[i]):
			file.Note = "changed; git stores it through a filter, such as Git LFS, so no lines are shown"
		case state == filteredUnknown:
			file.Note = "it has a new time stamp and its old size; only its filter, which is never run, could tell if it changed"
		default:
			continue
		}
		kept = append(kept, file)
	}
	return kept, err
}

// isStaged reports whether the index has another version of a file than HEAD.
func (r Repo) isStaged(ctx context.Context, path string) bool {
	_, err := r.run(ctx, "diff-index", "--cached", "--quiet", "--no-ext-diff", "--no-textconv", "HEAD", "--", path)
	return err != nil
}

// Between returns the difference between the commits with those hashes.
func (r Repo) Between(ctx context.Context, from, to string) (Diff, error) {
	return r.diff(ctx, "diff-tree", "-r", from, to)
}

// Show returns what a commit changed from its first parent.
func (r Repo) Show(ctx context.Context, revision string) (Diff, error) {
	hash, err := r.Hash(ctx, revision)
	if err != nil {
		return Diff{}, err
	}
	header, err := r.run(ctx, "log", "--max-count=1", "--format=commit %H%nAuthor: %an <%ae>%nDate:   %aI%n%n%w(0,4,4)%B", "--end-of-options", hash, "--")
	if err != nil {
		return Diff{}, err
	}
	parent, err := r.Hash(ctx, hash+"^")
	if errors.Is(err, ErrNoSuchRevision) {
		parent, err = "--root", r.checkIsFirst(ctx, hash)
	}
	if err != nil {
		return Diff{}, err
	}
	diff, err := r.diff(ctx, "diff-tree", "-r", "--no-commit-id", parent, hash)
	diff.Header = valid(string(header))
	return diff, err
}

// checkIsFirst fails for a commit that only seems to have no parent, because a shallow clone ends there.
func (r Repo) checkIsFirst(ctx context.Context, hash string) error {
	object, err := r.run(ctx, "cat-file", "commit", hash)
	if header, _, _ := strings.Cut(string(object), "\n\n"); strings.Contains(header, "\nparent ") {
		return errors.New("this shallow clone lacks the commit's parent, so what it changed is not known; run `git fetch --deepen=1`")
	}
	return err
}

// diff returns a diff in which each changed file of settings also has its whole patch.
func (r Repo) diff(ctx context.Context, plumbing string, args ...string) (Diff, error) {
	only, err := r.pathspecs(ctx, plumbing, args)
	if err != nil {
		return Diff{}, err
	}
	diff, err := r.patches(ctx, plumbing, slices.Concat(args, []string{"--"}, only))
	needsWhole := map[string]bool{}
	for _, file := range diff.Files {
		if hasPartialHunks(file.Patch) && secret.SyntaxOf(file.To) >= secret.Settings {
			needsWhole[strings.TrimPrefix(file.From, r.prefix)], needsWhole[strings.TrimPrefix(file.To, r.prefix)] = true, true
		}
	}
	if err != nil || len(needsWhole) == 0 {
		return diff, err
	}
	args = slices.Concat([]string{"--unified=100000000"}, args, []string{"--"})
	if len(needsWhole) <= maxPathspecs {
		args = slices.AppendSeq(args, maps.Keys(needsWhole))
	}
	whole, err := r.patches(ctx, plumbing, args)
	byPath := map[string]string{}
	for _, file := range whole.Files {
		byPath[file.To] = file.Patch
	}
	for i := range diff.Files {
		if file := &diff.Files[i]; needsWhole[strings.TrimPrefix(file.To, r.prefix)] {
			file.Whole = byPath[file.To]
			if file.Whole == "" && whole.Cut {
				file.Note = "changed; the diff is too long to search this file for secrets, so no lines are shown"
			}
		}
	}
	return diff, err
}

// hasPartialHunks reports whether a patch changes a file that is on both its sides.
func hasPartialHunks(patch string) bool {
	header, _, hasHunks := strings.Cut(patch, "\n@@")
	return hasHunks && !strings.Contains(header, "\n--- /dev/null") && !strings.Contains(header, "\n+++ /dev/null")
}

// patches uses plumbing, which neither refreshes the index nor heeds the config's taste in diffs.
func (r Repo) patches(ctx context.Context, plumbing string, args []string) (Diff, error) {
	options := []string{plumbing, "--raw", "-z", "--patch", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty",
		"--src-prefix=a/" + r.prefix, "--dst-prefix=b/" + r.prefix}
	out, err := r.runUnfiltered(ctx, command{args: slices.Concat(options, args), maxBytes: maxDiffBytes})
	cut := errors.Is(err, errTooLong)
	if err != nil && !cut {
		return Diff{}, err
	}
	return Diff{Files: parseDiff(string(out), r.prefix), Cut: cut}, nil
}

// parseDiff pairs each patch with the raw record that names its files. It
// fails closed: a patch that it cannot pair with exactly one is dropped.
func parseDiff(out, prefix string) []FileDiff {
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}
	var files []FileDiff
	byHeading := map[string][]FileDiff{}
	for strings.HasPrefix(out, ":") {
		record := next()
		status := record[strings.LastIndexByte(record, ' ')+1:]
		file := FileDiff{From: prefix + next(), Deleted: status == "D"}
		file.To = file.From
		if strings.HasPrefix(status, "R") || strings.HasPrefix(status, "C") {
			file.To = prefix + next()
		}
		if status == "U" {
			file.Note = "conflicted: nothing of it is staged until the conflict is resolved"
			files = append(files, file)
			continue
		}
		if heading := Heading(file.From, file.To); !slices.Contains(byHeading[heading], file) {
			byHeading[heading] = append(byHeading[heading], file)
		}
	}
	// Each line of a file's content has a mark before it, so none can pass for a heading.
	for _, patch := range strings.Split("\n"+strings.TrimSuffix(strings.TrimPrefix(out, "\x00"), "\n"), "\n"+headingStart)[1:] {
		patch, _, _ = strings.Cut(patch, "\n* Unmerged path ")
		patch = headingStart + patch + "\n"
		if named := byHeading[patch[:strings.IndexByte(patch, '\n')]]; len(named) == 1 {
			named[0].Patch = patch
			files = append(files, named[0])
		}
	}
	return files
}

const headingStart = "diff --git "

// Heading returns the line with which git starts a file's patch.
func Heading(from, to string) string { return headingStart + Quote("a/"+from) + " " + Quote("b/"+to) }

// Quote writes a path as git does in a patch.
func Quote(path string) string {
	var quoted strings.Builder
	for _, c := range []byte(path) {
		if at := strings.IndexByte("\a\b\t\n\v\f\r\"\\", c); at >= 0 {
			quoted.WriteString(`\` + `abtnvfr"\`[at:at+1])
		} else if c < ' ' || c == 0x7f {
			fmt.Fprintf(&quoted, `\%03o`, c)
		} else {
			quoted.WriteByte(c)
		}
	}
	if quoted.Len() == len(path) {
		return path
	}
	return `"` + quoted.String() + `"`
}

// RenamedSince lists the files of a commit that have another name in the index, without patches.
func (r Repo) RenamedSince(ctx context.Context, revision string) ([]FileDiff, error) {
	hash, err := r.Hash(ctx, revision)
	if err != nil {
		return nil, err
	}
	out, err := r.run(ctx, "diff-index", "--cached", "--name-status", "-z", "--find-renames", "--diff-filter=R", hash, "--")
	var renamed []FileDiff
	for record := range slices.Chunk(fields(out), 3) {
		if len(record) == 3 {
			renamed = append(renamed, FileDiff{From: record[1], To: record[2]})
		}
	}
	return renamed, err
}
