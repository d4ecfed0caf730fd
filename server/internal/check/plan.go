package check

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/filetype"
)

// Moves maps the absolute paths of files and folders to where they are going.
type Moves map[string]string

// After returns where a path will be.
func (m Moves) After(path string) string {
	for at := path; at != filepath.Dir(at); at = filepath.Dir(at) {
		if to, ok := m[at]; ok {
			return to + path[len(at):]
		}
	}
	return path
}

// Plan is what has to change for every reference to follow some moves. Its paths are absolute, and from before the moves.
type Plan struct {
	Rewrites []Rewrite
	Relinks  []capabilities.Relink
	// Skipped names each document that needs a change and cannot get it.
	Skipped []capabilities.FileFailure
	// Left names each file that will still seem to refer to an old place.
	Left []capabilities.Leftover
}

// moving is a workspace in which some entries are about to move.
type moving struct {
	*Workspace
	// moves has real paths, since a root or a folder may be reached through a link.
	moves  Moves
	traces []trace
	// forEditor says that an editor makes the edits.
	forEditor bool
	// isReturn reports whether something moves back to where git has it. That starts git, so it is first asked when an edit is needed.
	isReturn func() bool
}

// Plan returns what keeps each reference naming the same file after the moves. Call it before the files move.
func (w *Workspace) Plan(ctx context.Context, moves Moves) (Plan, error) {
	return w.plan(ctx, moves, nil, false)
}

func (w *Workspace) plan(ctx context.Context, moves Moves, open []capabilities.OpenDocument, forEditor bool) (whole Plan, err error) {
	m := &moving{Workspace: w, moves: Moves{}, forEditor: forEditor}
	var documents []string
	for from, to := range moves {
		m.moves[w.realEntry(from)] = w.realEntry(to)
		if filetype.IsMarkdown(from) {
			documents = append(documents, from)
		}
	}
	m.traces = w.tracesOf(m.moves)
	m.isReturn = sync.OnceValue(func() bool { return m.goesBack(ctx) })
	type part struct {
		Plan
		file string
	}
	parts, err := survey(ctx, w, documents, open, scope{skipSources: true}, func(doc document, found surveyed) part {
		return part{newMover(m, doc).plan(ctx, found), doc.From}
	})
	if err != nil {
		return Plan{}, err
	}
	for _, root := range w.roots {
		if file := w.realPath(filepath.Join(root, config.RootFile)); w.isOnDisk(file) {
			parts = append(parts, part{m.planSets(ctx, root, file), file})
		}
	}
	seen := map[string]bool{}
	for _, each := range parts {
		seen[each.file] = true
		whole.Rewrites, whole.Skipped = append(whole.Rewrites, each.Rewrites...), append(whole.Skipped, each.Skipped...)
		whole.Left = append(whole.Left, each.Left...)
	}
	whole.Relinks = m.relinks()
	w.joinHardLinks(&whole)
	elsewhere, err := m.leftoversElsewhere(ctx, seen)
	whole.Left = append(whole.Left, elsewhere...)
	return whole, cmp.Or(err, ctx.Err())
}

// destination returns where the entry at a path will be, even if the path leads through a link to a folder.
func (m *moving) destination(abs string) string {
	if resolved := m.realEntry(abs); m.moves.After(abs) == abs && m.moves.After(resolved) != resolved {
		return m.moves.After(resolved)
	}
	return m.moves.After(abs)
}

// planOf returns one file's part of a plan. The followed stretches are not searched for leftovers, and the left ones are known to be leftovers.
func (m *moving) planOf(rewrite Rewrite, content string, followed, left spans) (part Plan) {
	unread := []byte(content)
	for _, at := range followed {
		clear(unread[at.start:at.end])
	}
	if rewrite.Path != "" {
		left = append(left, m.leftoversIn(m.realPath(rewrite.Path), string(unread))...)
	}
	part.Left = leftover(rewrite.Path, content, left)
	if len(rewrite.Edits) == 0 {
		return part
	}
	if rewrite.open == nil {
		if _, err := m.edited(rewrite, rewrite.Path, m.forEditor); err != nil {
			part.Skipped = []capabilities.FileFailure{{File: rewrite.Path, Message: err.Error()}}
			return part
		}
	}
	part.Rewrites = []Rewrite{rewrite}
	return part
}

// joinHardLinks leaves one rewrite for each file, whatever names it has. Some editors hold those in one buffer, so an open one goes first.
func (w *Workspace) joinHardLinks(plan *Plan) {
	var kept []Rewrite
	var identities []fs.FileInfo
	for _, open := range []bool{true, false} {
		for _, rewrite := range plan.Rewrites {
			if open != (rewrite.open != nil) {
				continue
			}
			identity := w.identityOf(rewrite.Path)
			twin := slices.IndexFunc(identities, func(other fs.FileInfo) bool { return os.SameFile(identity, other) })
			if twin < 0 {
				kept, identities = append(kept, rewrite), append(identities, identity)
			} else if kept[twin].open == nil && !slices.Equal(kept[twin].Edits, rewrite.Edits) {
				plan.Skipped = append(plan.Skipped, capabilities.FileFailure{File: rewrite.Path, Message: "it is a hard link to " + w.Shown(kept[twin].Path) + ", which needs other paths"})
			}
		}
	}
	plan.Rewrites = kept
}

// identityOf returns nil for a document that is not on disk.
func (w *Workspace) identityOf(abs string) fs.FileInfo {
	place, err := w.placeOf(abs)
	if err != nil {
		return nil
	}
	identity, _ := place.Root.Disk.Identity(place.Path)
	return identity
}

// PlanMove answers mention/planMove.
func (w *Workspace) PlanMove(ctx context.Context, p capabilities.PlanMoveParams) (capabilities.PlanMoveResult, error) {
	moves := Moves{}
	for _, move := range p.Moves {
		moves[w.absolute(move.Path)] = w.absolute(move.To)
	}
	plan, err := w.plan(ctx, moves, p.Open, true)
	result := capabilities.PlanMoveResult{Documents: []capabilities.DocumentEdits{}}
	for _, rewrite := range plan.Rewrites {
		result.Documents = append(result.Documents, capabilities.DocumentEdits{DocumentID: w.idOf(rewrite.Path, rewrite.open), Edits: rewrite.Edits})
	}
	for _, skipped := range plan.Skipped {
		result.Skipped = append(result.Skipped, capabilities.FileFailure{File: w.Shown(skipped.File), Message: skipped.Message})
	}
	// No edit of a text changes a symlink.
	for _, link := range plan.Relinks {
		plan.Left = append(plan.Left, capabilities.Leftover{File: link.File, Text: link.Old, Lines: []int{}})
	}
	result.Left = w.ShownLeft(plan, nil)
	return result, err
}

// ShownLeft returns a plan's leftovers for a result, in order, by their paths after some moves.
func (w *Workspace) ShownLeft(plan Plan, moves Moves) []capabilities.Leftover {
	left := slices.Clone(plan.Left)
	for i := range left {
		left[i].File = w.Shown(moves.After(left[i].File))
	}
	slices.SortFunc(left, func(a, b capabilities.Leftover) int { return cmp.Compare(a.File, b.File) })
	return left
}
