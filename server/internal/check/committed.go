package check

import (
	"context"
	"slices"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/text"
)

// A path has many spellings, and a move writes the plainest: "./a.md" loses its dot when it has to
// climb. This file lets a move back to where git has the file bring back the author's own.

// goesBack reports whether the last commit has something at one of the destinations.
func (m *moving) goesBack(ctx context.Context) bool {
	for _, to := range m.moves {
		root := disk.Innermost(m.roots, to)
		if root == "" {
			continue
		}
		if at, err := m.checkoutOf(m.root(root)); err == nil {
			// Before the first commit, git fails.
			if had, _ := at.root.Repo().Had(ctx, "HEAD", at.gitPath(to)); had {
				return true
			}
		}
	}
	return false
}

// committedReferences returns those of the document that the last commit has at its new path.
func (m mover) committedReferences(ctx context.Context) []reference {
	p := m.past(ctx, m.before.Root)
	if p.tip == "" {
		return nil
	}
	rd := reader{m.Workspace, m.after, scope{skipSources: true}}
	rd.doc.Text = text.New(p.textAt(ctx, p.tip, p.gitPath(m.after.From)))
	// Without them the plainest spelling will do.
	references, _ := rd.references(ctx)
	return references
}

// committedSpelling returns the text of the committed reference in r's place, if that will lead to the same target.
func (m mover) committedSpelling(r reference, all, committed []reference, target string) (string, bool) {
	peers := func(among []reference) []reference {
		return slices.DeleteFunc(slices.Clone(among), func(other reference) bool { return other.At.Start.Line != r.At.Start.Line || other.Form != r.Form })
	}
	now, then := peers(all), peers(committed)
	if len(now) != len(then) {
		return "", false
	}
	old := then[slices.IndexFunc(now, func(other reference) bool { return other.span == r.span })]
	starts := reader{Workspace: m.Workspace, doc: m.after}.startsOf(old)
	first := slices.IndexFunc(starts, func(s start) bool { return m.existsAfter(s.target) })
	isAlike := old.place == r.place && old.enclosed == r.enclosed && old.include == r.include && !old.isLinkMention()
	return old.Text, isAlike && first >= 0 && starts[first].target == target
}
