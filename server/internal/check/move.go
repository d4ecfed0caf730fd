package check

import (
	"context"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/glob"
)

// mover rewrites the references of one document.
type mover struct {
	*moving
	// before and after are the document where it is, and where it will be.
	before, after document
}

func newMover(m *moving, doc document) mover {
	after := doc
	after.From = m.moves.After(doc.From)
	after.grammars = withGrammars(doc.grammars, grammarOf(after.From))
	return mover{m, doc, after}
}

// plan follows each reference that it is sure of, and leaves the others.
func (m mover) plan(ctx context.Context, found surveyed) Plan {
	rewrite := Rewrite{Path: found.path, open: found.open}
	committed := sync.OnceValue(func() []reference { return m.committedReferences(ctx) })
	var followed, left spans
	var skipped []capabilities.FileFailure
	for _, r := range found.references {
		if r.Target == "" {
			continue
		}
		followed = append(followed, r.span)
		target := m.destination(r.Target)
		if m.stillNames(r, target) {
			if glob.HasWildcard(r.place) && r.Form == formMention && m.leavesGlob(r.Target, r.place) {
				left = append(left, r.span)
			}
			continue
		}
		repair, writable := m.follow(r, target)
		if writable && m.isReturn() {
			if spelling, ok := m.committedSpelling(r, found.references, committed(), target); ok {
				repair = repair.spelled(spelling)
			}
		}
		switch {
		case !m.isSure(ctx, r, target, repair), r.Form == formCode && !writable:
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

// isSure reports whether a repair may be made unseen, in the document as it is and as it will be.
func (m mover) isSure(ctx context.Context, r reference, target string, repair replacement) bool {
	for _, doc := range []document{m.before, m.after} {
		if !(reader{m.Workspace, doc, scope{arrives: m.existsAfter}}).mayFollow(ctx, r, target, repair) {
			return false
		}
	}
	// Each person makes an ignored file for themselves, whether or not one is tracked here.
	entry, _ := m.entryAt(r.Target)
	return r.Form != formCode || !entry.Ignored && !m.past(ctx, m.before.Root).ignores(ctx, r.Target)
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
func (m mover) follow(r reference, target string) (replacement, bool) {
	if r.origin.kind == fromFolder || r.origin.kind == fromTail {
		r.origin.folder = m.moves.After(r.origin.folder)
	}
	return m.after.pointAt(r, target, m.existsAfter)
}

// stillNames reports whether a reference, as it is written, will lead to the new path of its target.
func (m mover) stillNames(r reference, target string) bool {
	name := filepath.FromSlash(r.path)
	if r.asPage {
		name = strings.TrimSuffix(name, ".html") + filepath.Ext(target)
	}
	beside := filepath.Join(m.after.folder(), name)
	switch r.origin.kind {
	case fromSlash, fromTop:
		return target == r.Target
	case fromDocument:
		// A direct path stays direct, even where it would still arrive by climbing out and back in.
		isDirect := func(from document, to string) bool {
			return disk.Relative(from.folder(), to) == filepath.ToSlash(filepath.Clean(name))
		}
		return beside == target && (isDirect(m.after, target) || !isDirect(m.before, r.Target)) || target == r.Target && m.after.folder() == m.before.folder()
	}
	if r.include != nil && r.include.fromRoot {
		return target == r.Target
	}
	shadowed := beside != target && m.existsAfter(beside)
	if r.Form == formMention && (shadowed || len(m.after.grammars) > len(m.before.grammars)) {
		return beside == target
	}
	if r.origin.kind == fromFolder {
		fromOwnFolder := r.Form == formMention && len(m.after.grammars) > 0 && m.after.folder() != m.before.folder()
		return beside == target || !fromOwnFolder && (target == r.Target || filepath.Join(m.moves.After(r.origin.folder), name) == target)
	}
	// A tail that still fits stays a tail, unless another file comes to end in it.
	fits := func(abs string) bool {
		return strings.HasSuffix(strings.ToLower(filepath.ToSlash(abs)), strings.ToLower("/"+path.Clean(r.path)))
	}
	for _, to := range m.moves {
		if to != target && fits(to) && r.Form == formMention {
			return false
		}
	}
	return target == r.Target || fits(target)
}
