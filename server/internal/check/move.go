package check

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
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

// Plan is what has to change for every reference to follow some moves.
type Plan struct {
	Rewrites []Rewrite
	// Skipped names, by its absolute path before the moves, each document that may need a change and does not get it.
	Skipped []capabilities.FileFailure
}

// Rewrites returns the edits that keep each reference naming the same file after the
// moves, in mentions, links and code spans. Call it before the files move.
func (w *Workspace) Rewrites(ctx context.Context, moves Moves) (Plan, error) {
	return w.plan(ctx, moves, nil, false)
}

func (w *Workspace) plan(ctx context.Context, moves Moves, open []capabilities.OpenDocument, forEditor bool) (whole Plan, err error) {
	// A root or a folder may be reached through a link, so moves and references are compared in one spelling.
	resolved := Moves{}
	for from, to := range moves {
		resolved[w.realEntry(from)] = w.realEntry(to)
	}
	parts, err := survey(ctx, w, open, scope{skipSources: true}, func(doc Document, found surveyed) (part Plan) {
		rewrite, m := Rewrite{Path: found.path, open: found.open}, newMover(w, doc, resolved)
		for _, r := range found.references {
			if repair, ok := m.follow(r); ok {
				rewrite.add(repair.Edits)
			} else {
				part.Skipped = append(part.Skipped, capabilities.FileFailure{File: found.path, Message: "the new name cannot be written in place of " + r.Text})
			}
		}
		if len(rewrite.edits) == 0 {
			return part
		}
		if found.open == nil {
			if _, err := w.edited(rewrite, found.path, forEditor); err != nil {
				return Plan{Skipped: []capabilities.FileFailure{{File: found.path, Message: err.Error()}}}
			}
		}
		part.Rewrites = []Rewrite{rewrite}
		return part
	})
	for _, part := range parts {
		whole.Rewrites, whole.Skipped = append(whole.Rewrites, part.Rewrites...), append(whole.Skipped, part.Skipped...)
	}
	return whole, cmp.Or(err, ctx.Err())
}

// PlanMove answers mention/planMove.
func (w *Workspace) PlanMove(ctx context.Context, p capabilities.PlanMoveParams) (capabilities.PlanMoveResult, error) {
	moves := Moves{}
	for _, move := range p.Moves {
		moves[w.absolute(move.Path)] = w.absolute(move.To)
	}
	plan, err := w.plan(ctx, moves, p.Open, true)
	result := capabilities.PlanMoveResult{Documents: []capabilities.DocumentEdits{}}
	// Hard links are one file too, and some editors hold them in one buffer. An open one goes first.
	var edited []fs.FileInfo
	for _, open := range []bool{true, false} {
		for _, rewrite := range plan.Rewrites {
			if open == (rewrite.open != nil) && w.isNewFile(rewrite.Path, &edited) {
				result.Documents = append(result.Documents, capabilities.DocumentEdits{DocumentID: w.idOf(rewrite.Path, rewrite.open), Edits: rewrite.edits})
			}
		}
	}
	for _, skipped := range plan.Skipped {
		result.Skipped = append(result.Skipped, capabilities.FileFailure{File: w.Shown(skipped.File), Message: skipped.Message})
	}
	return result, err
}

// isNewFile adds the file at a path to a list, and reports false if the list has it already, under any name.
func (w *Workspace) isNewFile(abs string, seen *[]fs.FileInfo) bool {
	place, err := w.placeOf(abs)
	if err != nil {
		return true
	}
	identity, err := place.Root.Disk.Identity(place.Path)
	if err != nil {
		return true
	}
	*seen = append(*seen, identity)
	return slices.IndexFunc(*seen, func(other fs.FileInfo) bool { return os.SameFile(identity, other) }) == len(*seen)-1
}

// mover rewrites the references of one document.
type mover struct {
	*Workspace
	moves Moves
	// before and after are the document where it is, and where it will be.
	before, after Document
	// keepsCode says that the document's code spans are not about today's files.
	keepsCode bool
}

func newMover(w *Workspace, doc Document, moves Moves) mover {
	after := doc
	after.From = moves.After(doc.From)
	after.grammars = withGrammars(doc.grammars, grammarOf(after.From))
	return mover{w, moves, doc, after, doc.isRecord() || doc.isSample()}
}

// existsAfter reports whether something will be at a path.
func (m mover) existsAfter(abs string) bool {
	for from, to := range m.moves {
		if _, above := disk.Below(abs, to); above {
			return true
		}
		if rest, below := disk.Below(to, abs); below && m.isOnDisk(filepath.Join(from, filepath.FromSlash(rest))) {
			return true
		}
	}
	return m.moves.After(abs) == abs && m.isOnDisk(abs)
}

// follow returns the repair after which a reference names the same file. It has no edits if the reference can stay.
func (m mover) follow(r Reference) (Repair, bool) {
	if r.Form == FormCode {
		if m.keepsCode {
			return Repair{}, true
		}
		r = m.pinDown(r)
	}
	if r.Target == "" {
		return Repair{}, true
	}
	target := m.moves.After(r.Target)
	resolved := m.realEntry(r.Target)
	if target == r.Target && m.moves.After(resolved) != resolved {
		target = m.moves.After(resolved)
	}
	if m.stillNames(r, target) {
		return Repair{}, true
	}
	if r.origin.kind == fromFolder || r.origin.kind == fromTail {
		r.origin.folder = m.moves.After(r.origin.folder)
	}
	return m.after.pointAt(r, target, m.existsAfter)
}

// stillNames reports whether a reference, as it is written, will lead to the new path of its target.
func (m mover) stillNames(r Reference, target string) bool {
	name := filepath.FromSlash(r.path)
	beside := filepath.Join(m.after.folder(), name)
	switch r.origin.kind {
	case fromSlash, fromTop:
		return target == r.Target
	case fromDocument:
		return beside == target || target == r.Target && m.after.folder() == m.before.folder()
	}
	shadowed := beside != target && m.existsAfter(beside)
	if r.Form == FormMention && (shadowed || len(m.after.grammars) > len(m.before.grammars)) {
		return beside == target
	}
	if r.origin.kind == fromFolder {
		fromOwnFolder := r.Form == FormMention && len(m.after.grammars) > 0 && m.after.folder() != m.before.folder()
		return beside == target || !fromOwnFolder && (target == r.Target || filepath.Join(m.moves.After(r.origin.folder), name) == target)
	}
	// A tail that still fits stays a tail, unless another file comes to end in it.
	fits := func(abs string) bool {
		return strings.HasSuffix(strings.ToLower(filepath.ToSlash(abs)), strings.ToLower("/"+path.Clean(r.path)))
	}
	for _, to := range m.moves {
		if to != target && fits(to) && r.Form == FormMention {
			return false
		}
	}
	return target == r.Target || fits(target)
}

// pinDown decides which file a code span names, where its text alone does not. "button.tsx" and "ui/button.tsx"
// name the only file that ends so. "package.json" far from the root names no file in particular, if there are several.
func (m mover) pinDown(r Reference) Reference {
	tail := path.Clean(r.path)
	isName := !strings.Contains(tail, "/") && !r.isDotted()
	switch {
	case r.Target != "" && (!isName || filepath.Dir(r.Target) == m.before.folder()):
		return r
	case r.Target == "" && (r.isDotted() || dialect.IsAbsolute(r.path)):
		return r
	}
	for from := range m.moves {
		if slices.Contains(strings.Split(tail, "/"), filepath.Base(from)) {
			return m.byTail(r, tail)
		}
	}
	r.Target = ""
	return r
}

func (m mover) byTail(r Reference, tail string) Reference {
	r.Target = ""
	named := slices.DeleteFunc(m.root(m.before.Root).FilesNamed(path.Base(tail)), func(file string) bool { return !strings.HasSuffix("/"+file, "/"+tail) })
	if len(named) == 1 {
		r.Target = filepath.Join(m.before.Root, filepath.FromSlash(named[0]))
		r.origin = origin{fromTail, r.Target[:len(r.Target)-len("/"+tail)]}
	}
	return r
}
