package check

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
)

func (c *checker) linkProblem(ctx context.Context, r reference) finding {
	starts := c.startsOf(r)
	switch {
	case c.doc.isSample():
		return finding{}
	case r.path == "" || r.Target != "":
		return c.anchorProblem(ctx, r)
	case c.isOutOfSight(starts[0].target), c.notCheckedOut(ctx, r):
		return finding{}
	}
	was, wasTracked := c.onceTracked(ctx, r)
	if wasTracked && c.mayBeAddress(ctx, r.leadingTo(was), was.target) || c.isInVault(ctx) && c.mayBeServed(ctx, r) {
		return finding{}
	}
	if problem, ok := c.moved(ctx, r, capabilities.FindingDeadLink); ok {
		return problem
	}
	problem := finding{Code: capabilities.FindingDeadLink, Reason: "leads to no file"}
	switch {
	case wasTracked:
		problem = c.gone(ctx, r, was, capabilities.FindingDeadLink)
	case !c.meansFile(ctx, r), c.mayBeServed(ctx, r), c.isIllustration(r) && !c.history(ctx).tracksTail(path.Base(r.path)):
		return finding{}
	case c.Staged && c.isOnDisk(starts[0].target):
		return finding{Code: capabilities.FindingDeadLink, Reason: "is not in the commit; stage it with git add"}
	}
	problem.Repairs = withRepairs(problem.Repairs, c.repairsTo(ctx, r, c.namesakes(ctx, r)...)...)
	return problem
}

// meansFile reports whether a link to something that git never tracked is meant to lead to a
// file here. Sites have routes of their own, and GitHub has pages such as "../../issues".
func (c *checker) meansFile(ctx context.Context, r reference) bool {
	name := strings.TrimSuffix(r.path, "/")
	first, _, nested := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	isFileName := filetype.HasCommonExtension(name) && path.Ext(name) != ".html" || filetype.IsMarkdown(name)
	switch {
	case r.isPattern():
		return false
	case r.origin.kind == fromSlash:
		return isFileName && nested && c.exists(ctx, filepath.Join(c.doc.Root, first)) && !c.history(ctx).tracksTail(name[1:])
	case isFileName:
		return true
	}
	return c.doc.isReadAsFile() && (nested || name != r.path || name == "LICENSE" || strings.HasPrefix(name, ".")) && path.Ext(name) != ".html"
}

// namesakes asks the resolver which files a dead link may mean.
func (c *checker) namesakes(ctx context.Context, r reference) []string {
	const maxCandidates = 5
	name := strings.TrimLeft(strings.ReplaceAll(path.Clean(r.path), "../", ""), "/")
	// Without an answer there are merely no candidates.
	found, _ := resolve.New(c.doc.view, nil).Resolve(ctx, writtenMention{}.retarget("./"+name, ""))
	items := found.Candidates[:min(len(found.Candidates), maxCandidates)]
	if found.Item != nil {
		items = []capabilities.Item{*found.Item}
	}
	var targets []string
	for _, item := range items {
		if target := c.doc.Abs(item); target != "" && c.exists(ctx, target) && (c.isFolder(target) || !strings.HasSuffix(r.path, "/")) {
			targets = append(targets, target)
		}
	}
	return targets
}
