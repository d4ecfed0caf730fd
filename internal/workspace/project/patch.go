package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/paging"
	"github.com/mentionls/mentionls/internal/secret"
)

// maxNewFileBytes bounds one untracked file in a diff, and maxPatchBytes all of them.
const maxNewFileBytes, maxPatchBytes = 256 << 10, 32 << 20

// Patch is a diff with no secret in it.
type Patch struct {
	Text string
	// masked holds, for each masked secret, the part of Text that is about its file.
	masked []secret.Span
}

// Redactions counts the secrets that are masked in the files whose patches lie between two offsets.
func (p Patch) Redactions(from, to int64) (count int) {
	for _, span := range p.masked {
		if int64(span.Start) < to && int64(span.End) > from {
			count++
		}
	}
	return count
}

// Read returns a window of the patch.
func (p Patch) Read(_ context.Context, window capabilities.Window) (capabilities.ReadResult, error) {
	result := paging.Window([]byte(p.Text), window)
	result.Mime, result.Redactions = "text/x-diff", p.Redactions(result.Offset, result.Offset+result.Bytes)
	return result, nil
}

// narrowed returns the repository with its diffs limited to a file or a folder, unless that is "".
func (s *Snapshot) narrowed(only string) gitrepo.Repo {
	s.Disk.Expire()
	if only == "" {
		return s.repo
	}
	return s.repo.Narrowed(s.GitPath(only), s.isSecret)
}

// Diff returns what is staged at or below a path, or else all that is uncommitted there, new files included.
func (s *Snapshot) Diff(ctx context.Context, staged bool, only string) (Patch, error) {
	diff, err := s.narrowed(only).Uncommitted(ctx, staged)
	if err == nil && !staged {
		err = s.addUntracked(ctx, &diff, only)
	}
	return s.censor(diff, s.GitPath(only), formerSecrets{}), err
}

// Show returns a commit's message and its patch.
func (s *Snapshot) Show(ctx context.Context, revision string) (Patch, error) {
	diff, err := s.repo.Show(ctx, revision)
	if err != nil {
		return Patch{}, err
	}
	return s.censorPast(ctx, diff, "", revision)
}

// DiffRange returns the subjects of a range's commits, and its patch, for what is at or below a path.
func (s *Snapshot) DiffRange(ctx context.Context, of gitrepo.Range, only string) (Patch, error) {
	var diff gitrepo.Diff
	var err error
	repo := s.narrowed(only)
	if of.To != "" {
		diff, err = repo.Between(ctx, of.From, of.To)
	} else {
		diff, err = repo.Since(ctx, of.From)
	}
	if err == nil && of.To == "" {
		err = s.addUntracked(ctx, &diff, only)
	}
	if err == nil {
		diff.Header, err = repo.Summary(ctx, of)
	}
	if err != nil {
		return Patch{}, err
	}
	return s.censorPast(ctx, diff, only, of.From, cmp.Or(of.To, of.From))
}

// censorPast censors a diff whose sides are at some revisions. It also withholds what has become restricted since either.
func (s *Snapshot) censorPast(ctx context.Context, diff gitrepo.Diff, only string, revisions ...string) (Patch, error) {
	former, err := s.secretSince(ctx, slices.Compact(revisions)...)
	if err != nil {
		return Patch{}, err
	}
	return s.censor(diff, s.GitPath(only), former), nil
}

func (s *Snapshot) addUntracked(ctx context.Context, diff *gitrepo.Diff, only string) error {
	changes, err := s.Changes(ctx, true)
	size := 0
	for _, change := range changes {
		if change.Kind != gitrepo.Untracked || !gitrepo.Holds(s.GitPath(only), s.GitPath(change.Path)) {
			continue
		}
		if size > maxPatchBytes {
			diff.Cut = true
			break
		}
		path := s.GitPath(change.Path)
		lines, masked := s.newFileLines(change.Path, path)
		patch := gitrepo.Heading(path, path) + "\nnew file, untracked\n" + lines
		diff.Files, size = append(diff.Files, gitrepo.FileDiff{From: path, To: path, Patch: patch, Masked: masked}), size+len(patch)
	}
	return err
}

func (s *Snapshot) newFileLines(path, fromTop string) (patch string, masked int) {
	var text []byte
	file, err := s.Disk.Open(path)
	if err == nil {
		defer file.Close()
		text, err = file.ReadText(maxNewFileBytes, nil)
	}
	if err != nil {
		return fmt.Sprintf("(not shown: %v)\n", err), 0
	}
	var lines strings.Builder
	count := 0
	for line := range strings.Lines(string(text)) {
		lines.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
		count++
	}
	return fmt.Sprintf("--- /dev/null\n+++ %s\n@@ -0,0 +1,%d @@\n%s", gitrepo.Quote("b/"+fromTop), count, &lines), file.Redactions(0, file.Stamp.Size)
}

// isSecret judges a path from the top of the work tree, which may lie outside the root.
func (s *Snapshot) isSecret(fromTop string) bool {
	if path, inside := s.fromTop(fromTop); inside {
		return s.Disk.RestrictedName(path)
	}
	return s.Disk.RestrictedName(fromTop)
}

// censor writes out the part of a diff that lies at or below a path from the top of the work tree. It
// withholds a file that is or was restricted, and what the same change moves out of a restricted file.
func (s *Snapshot) censor(diff gitrepo.Diff, only string, former formerSecrets) Patch {
	var taken takenLines
	for _, file := range diff.Files {
		if (file.Deleted || file.From != file.To) && s.isSecret(file.From) {
			taken.add(file)
		}
	}
	var patch Patch
	var out strings.Builder
	write := func(text string, masked int) {
		patch.masked = append(patch.masked, slices.Repeat([]secret.Span{{Start: out.Len(), End: out.Len() + len(text)}}, masked)...)
		out.WriteString(strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd"))
	}
	write(secret.MaskString(diff.Header, secret.Prose))
	for _, file := range diff.Files {
		_, fromInside := s.fromTop(file.From)
		path, inside := s.fromTop(file.To)
		_, hunks, _ := strings.Cut(file.Patch, "\n@@")
		heading := gitrepo.Heading(file.From, file.To)
		switch {
		case !gitrepo.Holds(only, file.From) && !gitrepo.Holds(only, file.To), !inside && !fromInside:
		case !inside || !fromInside:
			write(heading+"\n(moved into or out of the root)\n", 0)
		case s.isSecret(file.From), s.isSecret(file.To), taken.movedTo(file), former.names[file.From], former.holds(file.To, []byte(hunks)):
			write(heading+"\n(restricted: its content is withheld)\n", 0)
		case file.Deleted:
			// It may have been moved to a restricted name that git does not track.
			write(heading+"\ndeleted file\n", 0)
		case file.Note != "":
			write(heading+"\n("+file.Note+")\n", 0)
		case s.Disk.Allowed(path):
			write(s.decodePatch(file.Patch), 0)
		default:
			text, moved := taken.mask(file.Patch)
			text, masked := secret.MaskPatch(s.decodePatch(text), s.decodePatch(file.Whole), max(secret.SyntaxOf(file.From), secret.SyntaxOf(file.To)))
			write(text, moved+masked+file.Masked)
		}
	}
	if diff.Cut {
		write("(the diff is too long, and is cut here)\n", 0)
	}
	patch.Text = out.String()
	return patch
}

// decodePatch decodes the lines of a file's patch, and says so if they may have been decoded wrongly.
func (s *Snapshot) decodePatch(patch string) string {
	at := max(strings.Index(patch, "\n@@"), 0)
	lines := charset.Decode([]byte(patch[at:]), s.Disk.Legacy)
	if warning := lines.Loss(); warning != "" {
		return patch[:at] + "\n(" + warning + ")" + string(lines.UTF8)
	}
	return patch[:at] + string(lines.UTF8)
}
