package check

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/lazy"
)

// aboutThePast matches a line that says that a path has gone, or is only there after a build.
var aboutThePast = lazy.Pattern(`(?i)\b(?:removed|deleted|renamed|moved|formerly|previously|no longer|used to (?:be|live)|legacy|old|deprecated|replace[sd]|superseded|retired|generated)\b`)

// contrary matches a line that may name a path only to advise against it, or as one of somebody else's project.
var contrary = lazy.Pattern(`(?i)\b(?:instead|rather than|never|avoid|do not|don't|bad|wrong|(?:user's|your|their) (?:own )?(?:workspace|project|repo\w*))\b`)

// codeProblem finds a path in a code span that git once tracked. Most code spans are no paths, and many
// paths are of the reader's project, so the less a span says, the more evidence it takes.
func (c *checker) codeProblem(ctx context.Context, r Reference) Problem {
	// A file such as settings.local.json is each person's own, even if one was once committed.
	if r.Target != "" || c.isRecord || c.isSample || strings.Contains(r.Text, "...") || strings.Contains(path.Base(r.path), ".local.") {
		return Problem{}
	}
	p, tail := c.history(ctx), strings.TrimPrefix(path.Clean(r.path), "/")
	if len(p.byName[path.Base(tail)]) == 0 || c.notCheckedOut(ctx, r) {
		return Problem{}
	}
	isName, fitsNow := !strings.Contains(tail, "/"), p.tracksTail(tail)
	was, exact := c.onceTracked(ctx, r)
	if !exact {
		// A tail such as origin/main, owner/project or cache/ is more often something else than a path.
		if path.Ext(tail) == "" && (isName || !strings.HasSuffix(r.path, "/")) {
			return Problem{}
		}
		ends := slices.DeleteFunc(p.endingIn(tail), func(abs string) bool {
			return r.isDotted() || dialect.IsAbsolute(r.path) || fitsNow || !p.predates(ctx, c.doc.From, r.path, abs)
		})
		if len(ends) == 0 {
			return Problem{}
		}
		was = start{origin{fromTail, ends[0][:len(ends[0])-len("/"+tail)]}, ends[0]}
	}
	predates := !exact || p.predates(ctx, c.doc.From, r.path, was.target)
	switch {
	case isName && fitsNow && !strings.HasSuffix(r.path, "/") && !r.isDotted():
		return Problem{}
	case !exact && isName && c.isExample(r):
		return Problem{}
	case !predates && (isName || fitsNow || c.isExplainedAway(r)):
		return Problem{}
	}
	// A span that was there before its file moved is stale, whatever its line says.
	problem := c.gone(ctx, r, was, capabilities.FindingStalePath)
	// A bare name, such as .mcp.json, is as often a file of the reader's own project.
	if isName && !problem.Certain && !r.isDotted() && !strings.HasSuffix(r.path, "/") {
		return Problem{}
	}
	if len(problem.Repairs) == 0 && c.isExplainedAway(r) {
		return Problem{}
	}
	return problem
}

// isExplainedAway reports whether the rest of a reference's line says why its path need not exist.
func (c *checker) isExplainedAway(r Reference) bool {
	rest := strings.ReplaceAll(c.doc.Line(int(r.At.Start.Line)), r.Text, "")
	return aboutThePast().MatchString(rest) || contrary().MatchString(rest)
}

func (c *checker) isExample(r Reference) bool {
	before, _, _ := strings.Cut(c.doc.Line(int(r.At.Start.Line)), r.Text)
	return exampleLead().MatchString(before)
}
