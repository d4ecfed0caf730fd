package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

// This file reads what files held in the past, and withholds those that are restricted by now under another name.

// maxPastBytes limits a file that is read from a commit.
const maxPastBytes = 32 << 20

// RestrictedFiles lists the files whose content is withheld, ignored ones too. Of the ignored folders it enters only those that are restricted.
// It waits for the first walk, since a file that is not listed yet would not be protected.
func (s *Snapshot) RestrictedFiles(ctx context.Context) ([]string, error) {
	const maxInFolder = 1000
	s, err := s.Again(ctx)
	if err != nil {
		return nil, err
	}
	var ignored []string
	for entry := range s.Walk("", false) {
		if !entry.Ignored && entry.Link == nil || !entry.Restricted() || s.Disk.InVersionControl(entry.Path) {
			continue
		}
		if !entry.Folder {
			ignored = append(ignored, entry.Path)
			continue
		}
		left := maxInFolder
		for inner := range s.Walk(entry.Path, true) {
			if left == 0 {
				break
			}
			ignored, left = append(ignored, inner.Path), left-1
		}
	}
	// What git ignores is the likeliest to be a real secret, so it is read first.
	return append(ignored, s.Withheld()...), nil
}

// formerSecrets knows the files of the past that are restricted by now. The zero value knows none.
type formerSecrets struct {
	*Snapshot
	// names count from the top of the work tree.
	names  map[string]bool
	copies func() *disk.Copies
}

// secretSince finds the files that have become restricted since any of some revisions.
func (s *Snapshot) secretSince(ctx context.Context, revisions ...string) (formerSecrets, error) {
	s.Disk.Expire()
	restricted, err := s.RestrictedFiles(ctx)
	if err != nil {
		return formerSecrets{}, err
	}
	former := formerSecrets{s, map[string]bool{}, sync.OnceValue(func() *disk.Copies { return disk.NewCopies().Add(s.Disk, restricted) })}
	for _, revision := range revisions {
		if err := former.addNames(ctx, revision, restricted); err != nil {
			return former, err
		}
	}
	return former, nil
}

// addNames notes what the restricted files have been called since a revision.
func (f formerSecrets) addNames(ctx context.Context, revision string, restricted []string) error {
	renamed, err := f.repo.RenamedSince(ctx, revision)
	if err != nil {
		return err
	}
	var now []string
	for _, file := range renamed {
		if f.isSecret(file.To) {
			f.names[file.From], now = true, append(now, file.From)
		}
	}
	for _, path := range restricted {
		now = append(now, f.GitPath(path))
	}
	earlier, err := f.repo.EarlierNames(ctx, revision, now)
	for _, name := range earlier {
		f.names[name] = true
	}
	return err
}

// holds judges a file by its name then, and by some of its text. Git knows nothing of
// a move to a name that it ignores, so a file that is gone is compared with the restricted ones.
func (f formerSecrets) holds(fromTop string, text []byte) bool {
	if f.Snapshot == nil {
		return false
	}
	path, _ := f.fromTop(fromTop)
	return f.names[fromTop] || !f.Has(path) && f.copies().MakeUpMuch(text)
}

// FileAt opens a file as the commit with that hash has it, in that object. It fails with [disk.ErrRestricted] for one that is or became restricted.
func (s *Snapshot) FileAt(ctx context.Context, hash, path string, object gitrepo.Object) (open func() (*disk.Content, error), err error) {
	former, err := s.secretSince(ctx, hash)
	if err != nil {
		return nil, err
	}
	if s.Disk.RestrictedName(path) {
		return nil, disk.ErrRestricted
	}
	raw, err := s.repo.Blob(ctx, object.Hash, maxPastBytes)
	if errors.Is(err, disk.ErrTooLarge) {
		return nil, capabilities.Errorf(capabilities.TooLarge, "%q was over %d MiB, which is more than is read from a commit", path, maxPastBytes>>20)
	} else if err != nil {
		return nil, err
	}
	text, _ := disk.Decode(slices.Clone(raw), s.Disk.Legacy) // A binary file is judged by its name alone.
	if former.holds(s.GitPath(path), text) && !s.Disk.Allowed(path) {
		return nil, disk.ErrRestricted
	}
	return func() (*disk.Content, error) { return s.Disk.ContentOf(path, raw) }, nil
}

// commitListing is the paths below the root in one commit.
type commitListing struct {
	hash    string
	listing *index.Listing
}

// ListingAt returns the paths below the root in the commit with that hash. It keeps the latest, since each keystroke asks again.
func (s *Snapshot) ListingAt(ctx context.Context, hash string) (*index.Listing, error) {
	if last := s.project.lastListed.Load(); last != nil && last.hash == hash {
		return last.listing, nil
	}
	files, err := s.repo.FilesAt(ctx, hash, s.GitPath(""))
	if err != nil {
		return nil, err
	}
	listing := index.NewListing(s.FromTop(files))
	s.project.lastListed.Store(&commitListing{hash, listing})
	return listing, nil
}

// NameAt returns the name that a file of today had in the commit with that hash, if git sees that it was renamed.
func (s *Snapshot) NameAt(ctx context.Context, hash, path string) (string, bool) {
	renamed, _ := s.repo.RenamedSince(ctx, hash) // It is only a suggestion.
	for _, file := range renamed {
		if file.To == s.GitPath(path) {
			return s.fromTop(file.From)
		}
	}
	return "", false
}

// Revision is one commit of a path's history.
type Revision struct {
	// Summary is one line. Patch has the message and what the commit did to the path, and is empty past the newest commits.
	Summary string
	Patch   Patch
}

// LogOf lists the newest commits that changed a file or a folder, up to a limit.
func (s *Snapshot) LogOf(ctx context.Context, path string, isFolder bool, limit int) ([]Revision, error) {
	// Patches are made a batch at a time, until they are more than a prompt has room for.
	const maxPatched, batchSize, enoughBytes = 100, 10, 1 << 20
	commits, err := s.repo.LogOf(ctx, s.GitPath(path), isFolder, limit)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	revisions := make([]Revision, len(commits))
	for i, commit := range commits {
		revisions[i].Summary = fmt.Sprintf("commit %.12s %s %s: %s\n", commit.Hash, commit.Time.UTC().Format(time.DateOnly), commit.Author, commit.Subject)
	}
	commits = commits[:min(len(commits), maxPatched)]
	former, err := s.secretSince(ctx, commits[len(commits)-1].Hash)
	for from, size := 0, 0; err == nil && from < len(commits) && size < enoughBytes; from += batchSize {
		batch := revisions[from:min(from+batchSize, len(commits))]
		err = cores.Each(ctx, cores.Count(), len(batch), func(_, i int) error {
			batch[i].Patch = s.patchOf(ctx, commits[from+i], batch[i].Summary, former)
			return nil
		})
		for _, revision := range batch {
			size += len(revision.Patch.Text)
		}
	}
	return revisions, cmp.Or(ctx.Err(), err)
}

// patchOf says in its text why a commit has no patch, so that the other commits are still shown.
func (s *Snapshot) patchOf(ctx context.Context, commit gitrepo.PathCommit, summary string, former formerSecrets) Patch {
	header := summary
	for line := range strings.Lines(strings.TrimSpace(commit.Body)) {
		header += strings.TrimRight("    "+line, " \n") + "\n"
	}
	if commit.IsBoundary {
		header += "(this shallow clone ends here, so what the commit changed is not known)\n"
		return s.censor(gitrepo.Diff{Header: header}, commit.Path, former)
	}
	diff, err := s.repo.Narrowed(commit.Path, s.isSecret).ChangedBy(ctx, commit.Hash)
	if err != nil {
		diff, header = gitrepo.Diff{}, header+"(no patch: "+err.Error()+")\n"
	}
	diff.Header = header
	return s.censor(diff, commit.Path, former)
}
