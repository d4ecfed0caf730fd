package check

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/text"
)

// report is the outcome of checking one document.
type report struct {
	// path is the name by which a file was reached.
	path     string
	problems []finding
	// checked counts the references of each [referenceForm] that name a file or are at fault.
	checked [3]int
	// err says why a file was not checked.
	err error
	// isBinary says that a file which nobody named is not text, as an encrypted one is. That is no failure.
	isBinary bool
}

// Check answers mention/check. It goes on past a file that it cannot read, so that one run shows all that there is to mend.
func (w *Workspace) Check(ctx context.Context, p capabilities.CheckParams) (capabilities.CheckResult, error) {
	if p.Text == nil {
		reports, err := w.checkFiles(ctx, p.Paths)
		return w.result(ctx, reports, p.Verbose), err
	}
	doc, err := w.opened(capabilities.OpenDocument{Text: *p.Text, From: p.From, Base: p.Base})
	if err != nil {
		return capabilities.CheckResult{}, err
	}
	var part scope
	if p.Within != nil {
		part.within = new(text.RangeAt(*p.Within))
	}
	checked, err := w.check(ctx, doc, part)
	checked.path = doc.From
	result := w.result(ctx, []report{checked}, p.Verbose)
	for i, problem := range checked.problems {
		for _, repair := range problem.Repairs {
			result.Problems[i].Repairs = append(result.Problems[i].Repairs, capabilities.Repair{Edits: repair.Edits})
		}
	}
	return result, err
}

// Fix makes every certain repair. The result's problems are those from before, so check again if it has fixed any.
func (w *Workspace) Fix(ctx context.Context, p capabilities.FixParams) (capabilities.FixResult, error) {
	reports, err := w.checkFiles(ctx, p.Paths)
	if err != nil {
		return capabilities.FixResult{}, err
	}
	result := capabilities.FixResult{CheckResult: w.result(ctx, reports, p.Verbose), Fixed: []capabilities.Problem{}}
	for _, each := range reports {
		var rewrite Rewrite
		var fixed []capabilities.Problem
		for _, problem := range each.problems {
			if problem.Certain && rewrite.add(problem.Repairs[0].Edits) {
				fixed = append(fixed, problem.in(w.Shown(each.path)))
			}
		}
		if fixed == nil {
			continue
		}
		if err := w.Save(rewrite, each.path); err != nil {
			result.Unfixed = append(result.Unfixed, capabilities.FileFailure{File: w.Shown(each.path), Message: err.Error()})
		} else {
			result.Fixed = append(result.Fixed, fixed...)
		}
	}
	return result, nil
}

// checkFiles checks some files, the documents below some folders, and the prose that those import. It checks each real file once.
func (w *Workspace) checkFiles(ctx context.Context, given []string) ([]report, error) {
	if given == nil {
		given = w.roots
	}
	w.prepare(ctx)
	var paths []string
	named := map[string]bool{}
	for _, name := range given {
		abs := w.absolute(name)
		if disk.Innermost(w.roots, abs) == "" {
			return nil, view.Outside(name)
		}
		if entry, err := w.entryAt(abs); err != nil || !entry.Folder {
			paths, named[w.realPath(abs)] = append(paths, abs), true
			continue
		}
		below, err := w.documentsBelow(ctx, abs)
		if err != nil {
			return nil, err
		}
		paths = append(paths, below...)
	}
	files, err := w.withImports(ctx, paths)
	if err != nil {
		return nil, err
	}
	return inParallel(ctx, files, func(f *file) (checked report, _ error) {
		if problem, dangles := w.danglingProblem(f.name); dangles {
			return report{path: f.name, problems: []finding{problem}}, nil
		}
		doc, err := w.load(ctx, f.name)
		if err != nil && !named[f.resolved] && w.isBinary(f.name) {
			return report{path: f.name, isBinary: true}, ctx.Err()
		}
		if err == nil {
			doc.instructs, doc.grammars = f.instructs, f.grammars
			checked, err = w.check(ctx, doc, scope{})
		}
		checked.path, checked.err = f.name, err
		return checked, ctx.Err()
	})
}

func (w *Workspace) result(ctx context.Context, reports []report, verbose bool) capabilities.CheckResult {
	result := capabilities.CheckResult{Problems: []capabilities.Problem{}}
	summary := capabilities.CheckSummary{Files: len(reports)}
	for _, each := range reports {
		name := w.Shown(each.path)
		if each.isBinary {
			summary.Files--
			summary.Unknowns = append(summary.Unknowns, name+" is not text, so it was not checked")
		}
		if each.err != nil {
			result.Unchecked = append(result.Unchecked, capabilities.FileFailure{File: name, Message: each.err.Error()})
		}
		for _, problem := range each.problems {
			result.Problems = append(result.Problems, problem.in(name))
		}
		summary.Mentions += each.checked[formMention]
		summary.Links += each.checked[formLink]
		summary.CodePaths += each.checked[formCode]
	}
	if verbose {
		summary.Unknowns = append(summary.Unknowns, w.unknowns(ctx)...)
		result.Summary = &summary
	}
	result.Partial = w.lackedHistory.Load()
	return result
}
