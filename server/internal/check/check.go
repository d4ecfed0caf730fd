package check

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/text"
)

// scope narrows a check. The zero value checks everything.
type scope struct {
	// within, if set, keeps the references that touch it.
	within *text.Range
	// skipSources leaves out the mentions of sources other than files, which may be slow to answer.
	skipSources bool
	// arrives, if set, reports whether a move will put something at a path.
	arrives func(abs string) bool
}

// checker finds the problems of one document.
type checker struct {
	reader
	// importStarts holds, for each of the document's grammars, the path that is imported at each offset.
	importStarts []map[int]string
	// ownAnchors is set once a link to a heading of the document itself needs it.
	ownAnchors map[string]bool
}

// check finds the problems of a document, in order. A reference has one problem at most.
func (w *Workspace) check(ctx context.Context, doc document, part scope) (report, error) {
	doc, err := w.place(ctx, doc)
	if err != nil {
		return report{}, err
	}
	c := &checker{reader: reader{w, doc, part}}
	references, err := c.references(ctx)
	if err != nil {
		return report{}, err
	}
	for _, grammar := range doc.grammars {
		starts := map[int]string{}
		for _, found := range grammar.Find(doc.String()) {
			starts[found.Start] = found.Path
		}
		c.importStarts = append(c.importStarts, starts)
	}
	var found report
	for _, r := range references {
		var problem finding
		switch {
		case c.isSilenced(r):
		case r.Form == formMention:
			problem = c.mentionProblem(ctx, r)
		case r.include != nil:
			problem = c.includeProblem(ctx, r)
		case r.Form == formLink:
			problem = c.linkProblem(ctx, r)
		default:
			problem = c.codeProblem(ctx, r)
		}
		if problem.Code != "" {
			if problem.Reference.Text == "" {
				problem.Reference = r
			}
			found.problems = append(found.problems, problem)
		}
		if problem.Code != "" || r.Target != "" || r.mention.Item != nil {
			found.checked[r.Form]++
		}
	}
	found.problems = c.withoutBuildOutputs(ctx, found.problems)
	return found, ctx.Err()
}

// history returns the past of the document's root.
func (c *checker) history(ctx context.Context) *past { return c.past(ctx, c.doc.Root) }

// onceTracked returns the first way to read a reference in which it names something that git removed.
func (c *checker) onceTracked(ctx context.Context, r reference) (start, bool) {
	p := c.history(ctx)
	for _, s := range c.startsOf(r) {
		if p.once(s.target) && !c.exists(ctx, s.target) && !c.isOutOfSight(s.target) {
			return s, true
		}
	}
	return start{}, false
}

// notCheckedOut reports whether a reference may lead somewhere in a full checkout.
func (c *checker) notCheckedOut(ctx context.Context, r reference) bool {
	p := c.history(ctx)
	return slices.ContainsFunc(c.startsOf(r), func(s start) bool { return !c.isOnDisk(s.target) && p.notCheckedOut(s.target) })
}

// gone returns the problem of a reference to something that git removed, with the suggestions that its renames give.
func (c *checker) gone(ctx context.Context, r reference, was start, code capabilities.Finding) finding {
	r = r.leadingTo(was)
	targets, _ := c.history(ctx).successors(ctx, was.target, func(abs string) bool { return c.exists(ctx, abs) })
	targets = slices.DeleteFunc(targets, func(target string) bool { return disk.Innermost(c.roots, target) == "" })
	problem := finding{Reference: r, Code: code, Reason: "no longer exists", Repairs: c.repairsTo(ctx, r, targets...)}
	if code == capabilities.FindingMissing {
		problem.Reason = "is missing: it " + problem.Reason
	}
	return problem
}

// repairsTo writes a reference as it would name each target.
func (c *checker) repairsTo(ctx context.Context, r reference, targets ...string) []replacement {
	var repairs []replacement
	for _, target := range targets {
		if repair, ok := c.doc.pointAt(r, target, func(abs string) bool { return c.exists(ctx, abs) }); ok {
			repairs = withRepairs(repairs, repair)
		}
	}
	return repairs
}

// withRepairs returns the repairs, and those of more that are new and change something.
func withRepairs(repairs []replacement, more ...replacement) []replacement {
	for _, repair := range more {
		known := slices.ContainsFunc(repairs, func(other replacement) bool { return other.Text == repair.Text })
		last := repair.Edits[len(repair.Edits)-1]
		if !known && last.New != last.Old {
			repairs = append(repairs, repair)
		}
	}
	return repairs
}

// withoutBuildOutputs drops the warnings about paths that git ignores. A build or the reader makes those, so a checkout lacks them.
func (c *checker) withoutBuildOutputs(ctx context.Context, problems []finding) []finding {
	spellings := func(problem finding) (paths []string) {
		r := problem.Reference
		if problem.Code != capabilities.FindingDeadLink && problem.Code != capabilities.FindingStalePath || problem.Certain || r.path == "" {
			return nil
		}
		p := c.history(ctx)
		for _, s := range append(c.startsOf(r), start{target: r.Target}) {
			name := p.gitPath(s.target)
			if p.tracked != "" && s.target != "" && !strings.HasPrefix(name, "..") && !c.exists(ctx, s.target) {
				paths = append(paths, name, name+"/")
			}
		}
		return paths
	}
	var paths []string
	for _, problem := range problems {
		paths = append(paths, spellings(problem)...)
	}
	if len(paths) == 0 {
		return problems
	}
	ignored := c.history(ctx).wouldIgnore(ctx, paths)
	return slices.DeleteFunc(problems, func(problem finding) bool {
		return slices.ContainsFunc(spellings(problem), func(path string) bool { return slices.Contains(ignored, path) })
	})
}
