package check

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
)

// mover rewrites the references of one document.
type mover struct {
	*moving
	// before and after are the document where it is, and where it will be.
	before, after Document
}

func newMover(m *moving, doc Document) mover {
	after := doc
	after.From = m.moves.After(doc.From)
	after.grammars = withGrammars(doc.grammars, grammarOf(after.From))
	return mover{m, doc, after}
}

// plan follows each reference that it is sure of, and leaves the others.
func (m mover) plan(ctx context.Context, found surveyed) Plan {
	rewrite, rd := Rewrite{Path: found.path, open: found.open}, reader{Workspace: m.Workspace, doc: m.before}
	var followed, left spans
	var skipped []capabilities.FileFailure
	for _, r := range found.references {
		if r.Target == "" {
			continue
		}
		followed = append(followed, r.span)
		target := m.destination(r.Target)
		if m.stillNames(r, target) {
			if strings.Contains(r.place, "*") && r.Form == FormMention && m.leavesGlob(r.Target, r.place) {
				left = append(left, r.span)
			}
			continue
		}
		repair, writable := m.follow(ctx, r, target)
		switch {
		case !rd.mayFollow(ctx, r, target, repair), r.Form == FormCode && (!writable || m.isIgnored(ctx, r.Target)):
			left = append(left, r.span)
		case !writable:
			skipped = append(skipped, capabilities.FileFailure{File: found.path, Message: "the new name cannot be written in place of " + r.Text})
		case rewrite.add(repair.Edits) && len(repair.Edits) > 1:
			followed = append(followed, r.label)
		}
	}
	part := m.planOf(rewrite, m.before.String(), followed, left)
	part.Skipped = append(part.Skipped, skipped...)
	return part
}

// isIgnored reports whether a path is one that each person makes for themselves, whether or not it is tracked here.
func (m mover) isIgnored(ctx context.Context, abs string) bool {
	entry, _ := m.entryAt(abs)
	return entry.Ignored || m.past(ctx, m.before.Root).ignores(ctx, abs)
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

// follow returns the repair after which a reference names its target's new path.
func (m mover) follow(ctx context.Context, r Reference, target string) (Repair, bool) {
	if r.origin.kind == fromFolder || r.origin.kind == fromTail {
		r.origin.folder = m.moves.After(r.origin.folder)
	}
	repair, ok := m.after.pointAt(r, target, m.existsAfter)
	if !ok || !strings.HasPrefix(r.path, "../") {
		return repair, ok
	}
	if p := m.past(ctx, m.before.Root); p.tip != "" {
		// A path loses its "./" when it has to climb. If it now goes back to what was committed, it gets that again.
		r.path = "./" + r.path
		dotted, _ := m.after.pointAt(r, target, m.existsAfter)
		committed := p.textAt(ctx, p.tip, p.gitPath(m.after.From))
		opening := m.before.String()[max(0, r.span.start-1):r.span.start]
		if strings.Contains(committed, opening+dotted.Text) && !strings.Contains(committed, opening+repair.Text) {
			return dotted, true
		}
	}
	return repair, ok
}

// stillNames reports whether a reference, as it is written, will lead to the new path of its target.
func (m mover) stillNames(r Reference, target string) bool {
	name := filepath.FromSlash(r.path)
	if r.asPage {
		name = strings.TrimSuffix(name, ".html") + filepath.Ext(target)
	}
	beside := filepath.Join(m.after.folder(), name)
	switch r.origin.kind {
	case fromSlash, fromTop:
		return target == r.Target
	case fromDocument:
		return beside == target || target == r.Target && m.after.folder() == m.before.folder()
	}
	if r.include != nil && r.include.fromRoot {
		return target == r.Target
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
