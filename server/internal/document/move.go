package document

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities/mention"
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

// existsAfter reports whether something will be at a path.
func (m Moves) existsAfter(path string) bool {
	for from, to := range m {
		if _, above := disk.Relative(path, to); above {
			return true
		}
		if rest, below := disk.Relative(to, path); below && isOnDisk(filepath.Join(from, filepath.FromSlash(rest))) {
			return true
		}
	}
	return m.After(path) == path && isOnDisk(path)
}

// Skipped is a document that may need a change, and does not get it.
type Skipped struct {
	Path   string
	Reason string
}

// Rewrites returns the edits that keep each reference naming the same file after the
// moves, in mentions, links and code spans. Call it before the files move.
func (w *Workspace) Rewrites(ctx context.Context, moves Moves) ([]Rewrite, []Skipped, error) {
	// A root or a folder may be reached through a link, so moves and references are compared in one spelling.
	resolved := Moves{}
	for from, to := range moves {
		resolved[w.realEntry(ctx, from)] = w.realEntry(ctx, to)
	}
	type outcome struct {
		rewrite Rewrite
		skipped []Skipped
	}
	outcomes, err := survey(ctx, w, Scope{SkipSources: true}, func(ctx context.Context, doc Document, found Surveyed) outcome {
		result := outcome{rewrite: Rewrite{Path: found.Path, Open: found.Open, encoding: doc.encoding}}
		m := newMover(w, doc, resolved)
		for _, r := range found.References {
			repair, ok := m.follow(ctx, r)
			if !ok {
				result.skipped = append(result.skipped, Skipped{found.Path, "the new name cannot be written in place of " + r.Text})
			} else {
				result.rewrite.add(repair.Edits)
			}
		}
		if len(result.rewrite.Edits) > 0 && found.Open < 0 {
			if _, err := result.rewrite.apply(found.Path); err != nil {
				return outcome{skipped: []Skipped{{found.Path, err.Error()}}}
			}
		}
		return result
	})
	if err != nil {
		return nil, nil, err
	}
	var rewrites []Rewrite
	var skipped []Skipped
	for _, each := range outcomes {
		if skipped = append(skipped, each.skipped...); len(each.rewrite.Edits) > 0 {
			rewrites = append(rewrites, each.rewrite)
		}
	}
	return rewrites, skipped, ctx.Err()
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

// follow returns the repair after which a reference names the same file. It has no edits if the reference can stay.
func (m mover) follow(ctx context.Context, r Reference) (Repair, bool) {
	if r.Form == FormCode {
		if m.keepsCode {
			return Repair{}, true
		}
		r = m.pinDown(ctx, r)
	}
	if r.Target == "" {
		return Repair{}, true
	}
	target := m.moves.After(r.Target)
	if resolved := m.realEntry(ctx, r.Target); target == r.Target && m.moves.After(resolved) != resolved {
		target = m.moves.After(resolved)
	}
	if m.stillNames(r, target) {
		return Repair{}, true
	}
	if r.origin.kind == fromFolder || r.origin.kind == fromTail {
		r.origin.folder = m.moves.After(r.origin.folder)
	}
	return m.after.pointAt(r, target, m.moves.existsAfter)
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
	shadowed := beside != target && m.moves.existsAfter(beside)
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
func (m mover) pinDown(ctx context.Context, r Reference) Reference {
	tail := path.Clean(r.path)
	isName := !strings.Contains(tail, "/") && !r.isDotted()
	switch {
	case r.Target != "" && (!isName || filepath.Dir(r.Target) == m.before.folder()):
		return r
	case r.Target == "" && (r.isDotted() || mention.IsAbsolute(r.path)):
		return r
	}
	for from := range m.moves {
		if slices.Contains(strings.Split(tail, "/"), filepath.Base(from)) {
			return m.byTail(ctx, r, tail)
		}
	}
	r.Target = ""
	return r
}

func (m mover) byTail(ctx context.Context, r Reference, tail string) Reference {
	r.Target = ""
	named, err := m.named(ctx, m.before.Root, path.Base(tail))
	named = slices.DeleteFunc(named, func(abs string) bool { return !strings.HasSuffix(filepath.ToSlash(abs), "/"+tail) })
	if err == nil && len(named) == 1 {
		r.Target, r.origin = named[0], origin{fromTail, named[0][:len(named[0])-len("/"+tail)]}
	}
	return r
}
