package project

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

const (
	// largestNewFile bounds one untracked file in a diff, and largestPatch all of them.
	largestNewFile, largestPatch = 256 << 10, 32 << 20
	// shortestSecret is the length from which a line of a secret gives away a file that it turns up in.
	shortestSecret = 6
)

// Diff returns what is staged or else all that is uncommitted, new files included, as a patch with no secret in it.
func (s *Snapshot) Diff(ctx context.Context, staged bool) (string, error) {
	diff, err := s.repo.Uncommitted(ctx, staged)
	if err == nil && !staged {
		err = s.addUntracked(ctx, &diff)
	}
	if err != nil {
		return "", err
	}
	return s.censor(diff, nil), nil
}

// Show returns a commit's message and its patch, with no secret in it.
func (s *Snapshot) Show(ctx context.Context, revision string) (string, error) {
	diff, err := s.repo.Show(ctx, revision)
	if err != nil {
		return "", err
	}
	renamed, err := s.repo.RenamedSince(ctx, revision)
	if err != nil {
		return "", err
	}
	becameSecret := map[string]bool{}
	for _, file := range renamed {
		becameSecret[file.From] = s.isSecret(file.To)
	}
	return s.censor(diff, becameSecret), nil
}

func (s *Snapshot) addUntracked(ctx context.Context, diff *gitrepo.Diff) error {
	changes, err := s.Changes(ctx, true)
	size := 0
	for _, change := range changes {
		if !change.Untracked {
			continue
		}
		if size > largestPatch {
			diff.Cut = true
			break
		}
		path, _ := filepath.Rel(s.repo.Top, s.Disk.Abs(change.Path))
		path = filepath.ToSlash(path)
		patch := gitrepo.Heading(path, path) + "\nnew file, untracked\n" + s.newFileLines(change.Path, path)
		diff.Files, size = append(diff.Files, gitrepo.FileDiff{From: path, To: path, Patch: patch}), size+len(patch)
	}
	return err
}

func (s *Snapshot) newFileLines(path, fromTop string) string {
	text, _, err := s.Disk.ReadText(path, largestNewFile, nil)
	if err != nil {
		return fmt.Sprintf("(not shown: %v)\n", err)
	}
	var lines strings.Builder
	count := 0
	for line := range strings.Lines(string(text)) {
		lines.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
		count++
	}
	return fmt.Sprintf("--- /dev/null\n+++ %s\n@@ -0,0 +1,%d @@\n%s", gitrepo.Quote("b/"+fromTop), count, &lines)
}

// isSecret judges a path from the top of the work tree, which may lie outside the root.
func (s *Snapshot) isSecret(fromTop string) bool {
	if path, inside := s.fromTop(fromTop); inside {
		return s.Disk.Restricted(path)
	}
	return s.Disk.Restricted(fromTop)
}

// censor writes out the part of a diff that lies below the root. It withholds
// a file that is or was restricted, and one that holds a line of a restricted
// file that the same change deletes: git does not see every rename as one.
func (s *Snapshot) censor(diff gitrepo.Diff, becameSecret map[string]bool) string {
	secrets := map[string]bool{}
	for _, file := range diff.Files {
		if (file.Deleted || file.From != file.To) && s.isSecret(file.From) {
			for line := range changedLines(file.Patch, '-') {
				secrets[line] = true
			}
		}
	}
	var out strings.Builder
	out.WriteString(diff.Header)
	for _, file := range diff.Files {
		_, fromInside := s.fromTop(file.From)
		if _, inside := s.fromTop(file.To); !inside && !fromInside {
			continue
		} else if !inside || !fromInside {
			out.WriteString(gitrepo.Heading(file.From, file.To) + "\n(moved into or out of the root)\n")
			continue
		}
		withheld := s.isSecret(file.From) || s.isSecret(file.To) || becameSecret[file.To]
		for line := range changedLines(file.Patch, '+') {
			withheld = withheld || secrets[line]
		}
		switch {
		case withheld:
			out.WriteString(gitrepo.Heading(file.From, file.To) + "\n(restricted: its content is withheld)\n")
		case file.Deleted:
			// It may have been moved to a restricted name that git does not track.
			out.WriteString(gitrepo.Heading(file.From, file.To) + "\ndeleted file\n")
		default:
			out.Write(disk.UTF8.ToUTF8([]byte(file.Patch)))
		}
	}
	if diff.Cut {
		out.WriteString("(the diff is too long, and is cut here)\n")
	}
	return out.String()
}

// changedLines yields the trimmed text of a patch's telling lines with that mark.
func changedLines(patch string, mark byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		_, hunks, _ := strings.Cut(patch, "\n@@")
		for line := range strings.Lines(hunks) {
			if text := strings.TrimSpace(line[1:]); line[0] == mark && len(text) >= shortestSecret && !yield(text) {
				return
			}
		}
	}
}
