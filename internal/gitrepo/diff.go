package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// largestDiff bounds a diff. One that is longer is cut, and says so.
const largestDiff = 32 << 20

// FileDiff is one file's part of a diff. Its paths are from the top of the work tree.
type FileDiff struct {
	From, To string
	Deleted  bool
	// Patch starts with its "diff --git" line.
	Patch string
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
	base, err := r.hash(ctx, "HEAD")
	if errors.Is(err, ErrNoSuchRevision) {
		var emptyTree []byte
		emptyTree, err = r.run(ctx, "hash-object", "-t", "tree", "--no-filters", "--stdin")
		base = strings.TrimSpace(string(emptyTree))
	}
	if err != nil {
		return Diff{}, err
	}
	if staged {
		return r.diff(ctx, "diff-index", "--cached", base)
	}
	return r.diff(ctx, "diff-index", base)
}

// Show returns what a commit changed from its first parent.
func (r Repo) Show(ctx context.Context, revision string) (Diff, error) {
	hash, err := r.hash(ctx, revision)
	if err != nil {
		return Diff{}, err
	}
	header, err := r.run(ctx, "log", "--max-count=1", "--format=commit %H%nAuthor: %an <%ae>%nDate:   %aI%n%n%w(0,4,4)%B", "--end-of-options", hash, "--")
	if err != nil {
		return Diff{}, err
	}
	parent, err := r.hash(ctx, hash+"^")
	if errors.Is(err, ErrNoSuchRevision) {
		parent = "--root"
	} else if err != nil {
		return Diff{}, err
	}
	diff, err := r.diff(ctx, "diff-tree", "-r", "--no-commit-id", parent, hash)
	diff.Header = valid(string(header))
	return diff, err
}

// diff uses plumbing, which neither refreshes the index nor heeds the config's taste in diffs.
func (r Repo) diff(ctx context.Context, plumbing string, args ...string) (Diff, error) {
	options := []string{plumbing, "--raw", "-z", "--patch", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	out, err := r.runUnfiltered(ctx, command{args: slices.Concat(options, args, []string{"--"}), most: largestDiff})
	cut := errors.Is(err, errTooLong)
	if err != nil && !cut {
		return Diff{}, err
	}
	return Diff{Files: parseDiff(string(out)), Cut: cut}, nil
}

// parseDiff pairs each patch with the raw record that names its files. It
// fails closed: a patch that it cannot pair with exactly one is dropped.
func parseDiff(out string) []FileDiff {
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}
	byHeading := map[string][]FileDiff{}
	for strings.HasPrefix(out, ":") {
		record := next()
		status := record[strings.LastIndexByte(record, ' ')+1:]
		file := FileDiff{From: next(), Deleted: status == "D"}
		if file.To = file.From; strings.HasPrefix(status, "R") || strings.HasPrefix(status, "C") {
			file.To = next()
		}
		if heading := Heading(file.From, file.To); !slices.Contains(byHeading[heading], file) {
			byHeading[heading] = append(byHeading[heading], file)
		}
	}
	var files []FileDiff
	// Each line of a file's content has a mark before it, so none can pass for a heading.
	for _, patch := range strings.Split("\n"+strings.TrimSuffix(strings.TrimPrefix(out, "\x00"), "\n"), "\n"+headingStart)[1:] {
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
	hash, err := r.hash(ctx, revision)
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
