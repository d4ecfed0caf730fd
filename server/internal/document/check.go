package document

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
)

// Report is the outcome of checking one document.
type Report struct {
	// Path is the name by which a file was reached.
	Path     string
	Problems []Problem
	// Checked counts the references of each [Form] that name a file or are at fault.
	Checked [3]int
	// Err says why a file was not checked.
	Err error

	encoding string
}

// Fix returns the rewrite that makes every certain repair, and the problems that it repairs.
func (r Report) Fix() (Rewrite, []Problem) {
	rewrite := Rewrite{Path: r.Path, Open: -1, encoding: r.encoding}
	var repaired []Problem
	for _, problem := range r.Problems {
		if problem.Certain && rewrite.add(problem.Repairs[0].Edits) {
			repaired = append(repaired, problem)
		}
	}
	return rewrite, repaired
}

// CheckFiles checks the files at some absolute paths in the roots, and the documents
// that those import. It checks each real file once, and goes on past one that it cannot read.
func (w *Workspace) CheckFiles(ctx context.Context, paths []string) ([]Report, error) {
	files, err := w.withImports(ctx, paths)
	if err != nil {
		return nil, err
	}
	return inParallel(ctx, files, func(ctx context.Context, f *file) (Report, error) {
		var report Report
		doc, err := w.Load(ctx, f.name)
		if err == nil {
			doc.instructs, doc.grammars = f.instructs, f.grammars
			report, err = w.Check(ctx, doc, Scope{})
		}
		report.Path, report.Err = f.name, err
		return report, ctx.Err()
	})
}

// Scope narrows a check. The zero value checks everything.
type Scope struct {
	// Within, if set, keeps the references that touch it.
	Within *Range
	// SkipSources leaves out the mentions of sources other than files, which may be slow to answer. OnlySources keeps just those.
	SkipSources, OnlySources bool
	// SkipHistory does without git's history, which takes seconds to read in a large repository.
	SkipHistory bool
}

// checker finds the problems of one document.
type checker struct {
	reader
	// isText remembers which of the large files hold text.
	isText map[capabilities.Ref]bool
	// importStarts holds, for each of the document's grammars, the path that is imported at each offset.
	importStarts []map[int]string
	// ownAnchors is set once a link to a heading of the document itself needs it.
	ownAnchors map[string]bool
	// isRecord and isSample are what the document's path says of it.
	isRecord, isSample bool
}

// Check finds the problems of a document, in order. A reference has one problem at most.
func (w *Workspace) Check(ctx context.Context, doc Document, scope Scope) (Report, error) {
	doc, err := w.place(ctx, doc)
	if err != nil {
		return Report{}, err
	}
	c := &checker{reader: reader{w, doc, scope}, isText: map[capabilities.Ref]bool{}, isRecord: doc.isRecord(), isSample: doc.isSample()}
	references, err := c.references(ctx)
	if err != nil {
		return Report{}, err
	}
	for _, grammar := range doc.grammars {
		starts := map[int]string{}
		for _, found := range grammar.Find(doc.content) {
			starts[found.Start] = found.Path
		}
		c.importStarts = append(c.importStarts, starts)
	}
	report := Report{encoding: doc.encoding}
	for _, r := range references {
		var problem Problem
		switch r.Form {
		case FormMention:
			problem = c.mentionProblem(ctx, r)
		case FormLink:
			problem = c.linkProblem(ctx, r)
		case FormCode:
			problem = c.codeProblem(ctx, r)
		}
		if problem.Code != "" {
			if problem.Reference.Text == "" {
				problem.Reference = r
			}
			report.Problems = append(report.Problems, problem)
		}
		if problem.Code != "" || r.Target != "" || r.mention.Item != nil {
			report.Checked[r.Form]++
		}
	}
	report.Problems = c.withoutBuildOutputs(ctx, report.Problems)
	return report, ctx.Err()
}

// history returns the past of the document's root. A check that skips it, or was cancelled, has an empty one.
func (c *checker) history(ctx context.Context) *past {
	if !c.SkipHistory {
		if p, err := c.past(ctx, c.doc.Root); err == nil {
			return p
		}
	}
	return &past{}
}

// onceTracked returns the first way to read a reference in which it names something that git removed.
func (c *checker) onceTracked(ctx context.Context, r Reference) (start, bool) {
	p := c.history(ctx)
	for _, s := range c.startsOf(r) {
		if p.once(s.target) && !c.exists(ctx, s.target) {
			return s, true
		}
	}
	return start{}, false
}

// notCheckedOut reports whether a reference may lead somewhere in a full checkout.
func (c *checker) notCheckedOut(ctx context.Context, r Reference) bool {
	p := c.history(ctx)
	return slices.ContainsFunc(c.startsOf(r), func(s start) bool { return !isOnDisk(s.target) && p.notCheckedOut(s.target) })
}

// gone returns the problem of a reference to something that git removed, with the repairs that its renames give.
func (c *checker) gone(ctx context.Context, r Reference, was start, code Code) Problem {
	r.origin, r.Target = was.origin, was.target
	targets, certain := c.history(ctx).successors(ctx, was.target, func(abs string) bool { return c.exists(ctx, abs) })
	targets = slices.DeleteFunc(targets, func(target string) bool { return Innermost(c.Roots, target) == "" })
	problem := Problem{Reference: r, Code: code, Reason: "no longer exists", Repairs: c.repairsTo(ctx, r, targets...)}
	if problem.Certain = certain && len(problem.Repairs) == 1; problem.Certain {
		problem.Reason = "has moved"
	}
	if code == Missing {
		problem.Reason = "is missing: it " + problem.Reason
	}
	return problem
}

// repairsTo writes a reference as it would name each target.
func (c *checker) repairsTo(ctx context.Context, r Reference, targets ...string) []Repair {
	var repairs []Repair
	for _, target := range targets {
		if repair, ok := c.doc.pointAt(r, target, func(abs string) bool { return c.exists(ctx, abs) }); ok {
			repairs = withRepairs(repairs, repair)
		}
	}
	return repairs
}

// withRepairs returns the repairs, and those of more that are new and change something.
func withRepairs(repairs []Repair, more ...Repair) []Repair {
	for _, repair := range more {
		known := slices.ContainsFunc(repairs, func(other Repair) bool { return other.Text == repair.Text })
		if last := repair.Edits[len(repair.Edits)-1]; !known && last.New != last.Old {
			repairs = append(repairs, repair)
		}
	}
	return repairs
}

// withoutBuildOutputs drops the warnings about paths that git ignores. A build or the reader makes those, so a checkout lacks them.
func (c *checker) withoutBuildOutputs(ctx context.Context, problems []Problem) []Problem {
	spellings := func(problem Problem) (paths []string) {
		r := problem.Reference
		if problem.Code != DeadLink && problem.Code != StalePath || problem.Certain || r.path == "" {
			return nil
		}
		p := c.history(ctx)
		for _, s := range append(c.startsOf(r), start{target: r.Target}) {
			if name := p.gitPath(s.target); p.tracked != "" && s.target != "" && !strings.HasPrefix(name, "..") && !c.exists(ctx, s.target) {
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
	// Git refuses a path that leads through a link. The warnings then stand.
	ignored, _ := c.history(ctx).repo.WouldIgnore(ctx, paths)
	return slices.DeleteFunc(problems, func(problem Problem) bool {
		return slices.ContainsFunc(spellings(problem), func(path string) bool { return slices.Contains(ignored, path) })
	})
}
