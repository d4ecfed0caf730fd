package document

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities/mention"
)

// aboutThePast matches a line that says that a path has gone, or must not come back.
var aboutThePast = lazyPattern(`(?i)\b(?:removed|deleted|renamed|moved|formerly|previously|no longer|used to (?:be|live)|legacy|old|deprecated|replace[sd]|superseded|retired)\b`)

// beforeExample matches the words after which a name is only an illustration.
var beforeExample = lazyPattern(`(?i)\b(?:e\.g\.|examples?\b|for instance\b|such as\b|like\b|naming\b)`)

// codeProblem finds a path in a code span that git once tracked. Most code spans are no paths, and many
// paths are of the reader's project, so the less a span says, the more evidence it takes.
func (c *checker) codeProblem(ctx context.Context, r Reference) Problem {
	// A file such as settings.local.json is each person's own, even if one was once committed.
	if r.Target != "" || c.isRecord || c.isSample || strings.Contains(r.path, "...") || strings.Contains(path.Base(r.path), ".local.") {
		return Problem{}
	}
	p, tail := c.history(ctx), strings.TrimPrefix(path.Clean(r.path), "/")
	if len(p.byName[path.Base(tail)]) == 0 || c.notCheckedOut(ctx, r) {
		return Problem{}
	}
	isName, fitsNow := !strings.Contains(tail, "/"), p.tracksTail(tail)
	was, exact := c.onceTracked(ctx, r)
	if !exact {
		ends := slices.DeleteFunc(p.endingIn(tail), func(abs string) bool {
			return r.isDotted() || mention.IsAbsolute(r.path) || fitsNow || !p.predates(ctx, c.doc.From, r.path, abs)
		})
		if len(ends) == 0 {
			return Problem{}
		}
		was = start{origin{fromTail, ends[0][:len(ends[0])-len("/"+tail)]}, ends[0]}
	}
	// A span that was there before its path went is stale, whatever its line says.
	predates := !exact || p.predates(ctx, c.doc.From, r.path, was.target)
	switch {
	case isName && fitsNow && !strings.HasSuffix(r.path, "/") && !r.isDotted():
		return Problem{}
	case !exact && isName && c.isExample(r):
		return Problem{}
	case !predates && (isName || fitsNow || c.tellsOfThePast(r)):
		return Problem{}
	}
	return c.gone(ctx, r, was, StalePath)
}

func (c *checker) tellsOfThePast(r Reference) bool {
	line := c.doc.line(int(r.At.Start.Line))
	return aboutThePast().MatchString(strings.ReplaceAll(line, r.Text, ""))
}

func (c *checker) isExample(r Reference) bool {
	before, _, _ := strings.Cut(c.doc.line(int(r.At.Start.Line)), r.Text)
	return beforeExample().MatchString(before)
}
