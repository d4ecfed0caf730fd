package check

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/gitrepo"
)

// This file asks git about the paths that it does not track.

// newFiles lists the root's files that git neither tracks nor ignores, as additions. A plain mv shows as one
// of these with the content of a file that has gone, so only those of such a file's size get their blob.
func (p *past) newFiles(ctx context.Context) ([]gitrepo.Move, error) {
	sizes, err := p.sizes.get(ctx, struct{}{}, func() (map[int64]bool, error) {
		return p.root.Repo().SizesBefore(ctx, slices.Concat(p.staged, p.missing))
	})
	var added []gitrepo.Move
	var likely []string
	var stamps strings.Builder
	for entry := range p.root.Walk("", false) {
		if entry.Folder || entry.Ignored || entry.Link != nil {
			continue
		}
		name := p.root.GitPath(entry.Path)
		if p.tracked.HasEntry(name) || isBehindEntry(p.tracked, name) {
			continue
		}
		_, stamp, _ := p.root.Disk.Stat(entry.Path)
		if sizes[stamp.Size] && !strings.ContainsAny(name, "\r\n") {
			likely = append(likely, name)
			fmt.Fprintln(&stamps, name, stamp)
		} else {
			added = append(added, gitrepo.Move{To: name})
		}
	}
	if len(likely) == 0 {
		return added, err
	}
	blobs, err := p.blobs.get(ctx, stamps.String(), func() ([]string, error) { return p.root.Repo().HashFiles(ctx, likely) })
	for i, blob := range blobs {
		added = append(added, gitrepo.Move{To: likely[i], ToBlob: blob})
	}
	return added, err
}

// wouldIgnore returns those of some paths that git's ignore rules match, whether or not they exist.
func (p *past) wouldIgnore(ctx context.Context, names []string) []string {
	var question strings.Builder
	for _, name := range names {
		question.WriteString(name + "\x00")
		for dir := name; dir != "."; {
			dir = path.Dir(dir)
			if place, err := p.workspace.placeOf(p.absPath(path.Join(dir, ".gitignore"))); err == nil {
				_, stamp, _ := place.Root.Disk.Stat(place.Path)
				fmt.Fprint(&question, stamp)
			}
		}
	}
	ignored, _ := p.ignored.get(ctx, question.String(), func() ([]string, error) {
		// Git refuses a path that leads through a link. None then counts as ignored.
		ignored, _ := p.root.Repo().WouldIgnore(ctx, names)
		return ignored, ctx.Err()
	})
	return ignored
}

// ignores reports whether git would ignore a file or a folder at an absolute path. A build or the reader makes what is there.
func (p *past) ignores(ctx context.Context, abs string) bool {
	return p.tracked != "" && len(p.wouldIgnore(ctx, []string{p.gitPath(abs), p.gitPath(abs) + "/"})) > 0
}
