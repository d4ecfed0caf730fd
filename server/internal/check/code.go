package check

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/filetype"
)

// codeProblem finds a path in a code span that was true, and no longer is. Most code spans are no paths at all.
func (c *checker) codeProblem(ctx context.Context, r reference) finding {
	if r.Target != "" {
		return finding{}
	}
	was, ok := c.removedPath(ctx, r)
	if !ok {
		return c.bundleProblem(ctx, r)
	}
	if !c.mayMeanWorkspace(ctx, r.leadingTo(was)) || c.notCheckedOut(ctx, r) {
		return finding{}
	}
	if !c.doc.isForAgent() && c.history(ctx).isLeftAsItWas(ctx, c.doc.From, was.target) {
		return finding{}
	}
	if problem, ok := c.moved(ctx, r, capabilities.FindingStalePath); ok {
		return problem
	}
	problem := c.gone(ctx, r, was, capabilities.FindingStalePath)
	_, wasTrue := c.named(ctx, r)
	switch {
	case r.inMoveCommand:
		ok = false
	case r.isBareName():
		ok = (wasTrue || was.kind == fromTail) && len(problem.Repairs) > 0 && !commonPath().MatchString(r.path) && !c.history(ctx).tracksTail(r.path)
	case c.isAboutWorkspace():
		// An agent is misled by a path that is gone, whenever it was written.
		ok = wasTrue || !c.history(ctx).tracksTail(path.Clean(r.path))
	default:
		ok = (wasTrue || was.kind == fromTail) && !c.isIllustration(r)
	}
	if !ok {
		return finding{}
	}
	return problem
}

// removedPath returns what git removed that a code span spells, whole or by an end that no file has now.
func (c *checker) removedPath(ctx context.Context, r reference) (start, bool) {
	p, tail := c.history(ctx), path.Clean(r.path)
	if len(p.byName[path.Base(tail)]) == 0 {
		return start{}, false
	}
	if was, ok := c.onceTracked(ctx, r); ok {
		return was, true
	}
	// An end such as origin/main, owner/project or cache/ is more often something else than a path.
	isPath := path.Ext(tail) != "" || strings.HasSuffix(r.path, "/") && strings.Contains(tail, "/")
	if !isPath || r.isDotted() || dialect.IsAbsolute(r.path) || p.tracksTail(tail) {
		return start{}, false
	}
	ends := p.endingIn(tail)
	at := slices.IndexFunc(ends, func(abs string) bool { return p.predates(ctx, c.doc.From, r.path, abs) })
	if at < 0 {
		return start{}, false
	}
	return start{origin{fromTail, ends[at][:len(ends[at])-len("/"+tail)]}, ends[at], false}, true
}

// bundleProblem finds a file that a skill names among its own, and does not ship.
func (c *checker) bundleProblem(ctx context.Context, r reference) finding {
	// It may be the file of another skill.
	if !c.isBundled(r) || c.doc.isRecord() || !filetype.HasCommonExtension(r.path) || c.isIllustration(r) || len(c.filesEndingIn(r.path)) > 0 || c.notCheckedOut(ctx, r) {
		return finding{}
	}
	return finding{Code: capabilities.FindingStalePath, Reason: "is not among the skill's files"}
}

// isIllustration reports whether a path that leads nowhere stands for any file of its kind.
func (c *checker) isIllustration(r reference) bool {
	before, _, _ := strings.Cut(c.lineOf(r), r.Text)
	return r.isPattern() || exampleLead().MatchString(before)
}
