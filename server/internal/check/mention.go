package check

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/text"
)

// largeTokens is the default budget of a whole expanded prompt.
const largeTokens = capabilities.DefaultBudget

func (c *checker) mentionProblem(ctx context.Context, r reference) finding {
	m := r.mention
	// A bare path of the codex dialect counts as a mention only when it names a file, and no agent acts on it.
	// Nor does any agent act on an @ before a code span.
	if !strings.Contains(r.Text, "@") || strings.HasPrefix(r.Text, "@`") {
		return finding{}
	}
	// A glob that matches something has no fault. Its Target is only its folder.
	if m.Status == capabilities.StatusResolved && r.Target != "" && m.Item.Path == "" {
		return finding{}
	}
	// A dependency that the project asks for need not be installed where the check runs.
	if m.Status == capabilities.StatusMissing && m.Exact {
		return finding{}
	}
	// On a site's page, "@/" is the generator's name for its own folder.
	if strings.HasPrefix(r.Text, "@/") && c.isPublished(ctx) {
		return finding{}
	}
	// "@scope/*" stands for a scope's packages, whatever folder once had that name.
	if m.Status != capabilities.StatusResolved && wholeScope().MatchString(c.doc.String()[r.span.start:min(r.span.end+1, len(c.doc.String()))]) {
		return finding{}
	}
	if c.Staged {
		if problem, decided := c.stagedProblem(ctx, r); decided {
			return problem
		}
	}
	if m.Status == capabilities.StatusResolved && m.Item != nil && (m.Exact || m.namesSource() || r.Target == "") {
		return c.resolvedProblem(ctx, r)
	}
	if !r.isFileMention() || m.Status == capabilities.StatusFailed {
		return c.unresolvedProblem(ctx, r)
	}
	if problem, ok := c.cutAtSpace(ctx, r); ok {
		return problem
	}
	// A word that the resolver takes for no path is one if git tracked it. A lone word may still be a person's handle.
	if m.Status == "" && !strings.Contains(r.path, "/") {
		return finding{}
	}
	if c.firstExisting(ctx, c.startsOf(r)) == "" {
		if problem, ok := c.moved(ctx, r, capabilities.FindingMissing); ok {
			return problem
		}
		if was, ok := c.onceTracked(ctx, r); ok {
			problem := c.gone(ctx, r, was, capabilities.FindingMissing)
			problem.Repairs = withRepairs(problem.Repairs, c.repairsToItems(ctx, problem.Reference, m.Candidates)...)
			if r.Target != "" {
				problem.Repairs = withRepairs(problem.Repairs, c.repairsTo(ctx, problem.Reference, r.Target)...)
			}
			return problem
		}
	}
	switch {
	case m.Status == "", c.notCheckedOut(ctx, r), c.isNoFile(ctx, r):
		return finding{}
	case r.Target != "":
		repairs := c.repairsTo(ctx, r, r.Target)
		// Only the history can tell that the path once named another file.
		p := c.history(ctx)
		certain := len(repairs) > 0 && !p.pending && len(p.byName[path.Base(r.path)]) == 0 && c.isAboutWorkspace()
		return finding{Code: capabilities.FindingInexact, Reason: "is not the exact path, so an agent may not find it", Repairs: repairs, Certain: certain}
	}
	return c.unresolvedProblem(ctx, r)
}

func (c *checker) unresolvedProblem(ctx context.Context, r reference) finding {
	var problem finding
	switch r.mention.Status {
	case capabilities.StatusMissing:
		problem = finding{Code: capabilities.FindingMissing, Reason: "is missing"}
	case capabilities.StatusAmbiguous:
		problem = finding{Code: capabilities.FindingAmbiguous, Reason: "is ambiguous"}
	case capabilities.StatusOutside:
		problem = finding{Code: capabilities.FindingOutside, Reason: "is outside the workspace"}
	case capabilities.StatusFailed:
		problem = finding{Code: capabilities.FindingFailed, Reason: "could not be checked"}
	default:
		return finding{}
	}
	if r.mention.Reason != "" {
		problem.Reason += ": " + r.mention.Reason
	}
	problem.Repairs = c.repairsToItems(ctx, r, r.mention.Candidates)
	return problem
}

// repairsToItems writes a mention as it would name each of the resolver's candidates.
func (c *checker) repairsToItems(ctx context.Context, r reference, items []capabilities.Item) []replacement {
	var repairs []replacement
	for _, item := range items {
		as, target := r, c.doc.Abs(item)
		switch item.Kind {
		case capabilities.KindFile:
			as.path = strings.TrimSuffix(r.path, "/")
		case capabilities.KindDirectory:
			as.path, as.place = r.path+"/", ""
		case capabilities.KindSymbol:
			// A name outlasts an edit of the file, as lines do not. But not every heading reads back as one.
			as.place = "#" + item.Label
			if !r.isFileMention() || mention.Read(r.mention.retarget("a", as.place)).Likeliest.Symbol != item.Label {
				target = ""
			}
		default:
			target = ""
		}
		if target == "" {
			repairs = withRepairs(repairs, r.replacedBy(item.InsertText))
		} else if c.exists(ctx, target) {
			repairs = withRepairs(repairs, c.repairsTo(ctx, as, target)...)
		}
	}
	return repairs
}

// cutAtSpace finds a mention that goes on after an unquoted space, as in "@team notes/rules.md".
func (c *checker) cutAtSpace(ctx context.Context, r reference) (finding, bool) {
	const maxWords = 5
	rest := c.doc.String()[r.span.end:c.doc.LineStart(int(r.At.End.Line)+1)]
	if r.Text != "@"+r.path || !strings.HasPrefix(rest, " ") {
		return finding{}, false
	}
	words := strings.SplitN(strings.TrimRight(rest[1:], "\r\n"), " ", maxWords+1)
	for n := 1; n <= min(len(words), maxWords); n++ {
		text := r.Text + " " + strings.Join(words[:n], " ")
		reading := mention.Read(strings.ReplaceAll(text, " ", `\ `)).Likeliest
		if !strings.ContainsAny(reading.Path, "./") || strings.HasSuffix(reading.Path, " ") {
			continue
		}
		whole := c.doc.referenceAt(formMention, span{r.span.start, r.span.start + len(text) - reading.Trailing})
		whole.path, whole.place, whole.mention = reading.Path, reading.Place, r.mention
		whole = c.resolve(ctx, whole)
		if whole.Target != "" {
			repairs := c.repairsTo(ctx, whole, whole.Target)
			return finding{Reference: whole, Code: capabilities.FindingMissing, Reason: "ends at its first space, so an agent looks for " + r.path, Repairs: repairs, Certain: len(repairs) > 0}, true
		}
	}
	return finding{}, false
}

func (c *checker) resolvedProblem(ctx context.Context, r reference) finding {
	m, item := r.mention, *r.mention.Item
	if m.FromRoot && len(c.doc.grammars) > 0 && r.Target != "" {
		repairs := c.repairsTo(ctx, r, r.Target)
		return finding{Code: capabilities.FindingFromRoot, Reason: "resolves only from the root, and agents read this file's imports from its own folder", Repairs: repairs, Certain: len(repairs) > 0}
	}
	if m.Range != nil && m.Lines != nil && m.Range.StartLine > *m.Lines {
		r.place = ""
		return finding{Code: capabilities.FindingPastEnd, Reason: "starts past the end of its file, which has " + text.Count(*m.Lines, "line"), Repairs: c.repairsTo(ctx, r, r.Target)}
	}
	if item.Restricted {
		return finding{Code: capabilities.FindingRestricted, Reason: "is a secret: mentionls withholds it, but an agent may read it"}
	}
	if m.Range == nil && item.Kind == capabilities.KindFile && item.Size != nil {
		// The size of an image or an archive says nothing of its tokens.
		if tokens := capabilities.EstimateTokens(*item.Size); tokens > largeTokens && r.Target != "" && !c.isBinary(r.Target) {
			return finding{Code: capabilities.FindingLarge, Reason: fmt.Sprintf("is very large, about %d tokens", tokens), Repairs: c.firstLines(r)}
		}
	}
	if c.doc.From == "" && c.doc.Dialect != "" && item.Warning != "" {
		return finding{Code: capabilities.FindingNotAttached, Reason: "will not arrive as it is written: " + item.Warning}
	}
	return c.importProblem(ctx, r)
}

// importProblem finds a mention of a file that an agent which reads the document will not load.
func (c *checker) importProblem(ctx context.Context, r reference) finding {
	if r.Target == "" || len(c.doc.grammars) == 0 {
		return finding{}
	}
	resolved := c.realPath(r.Target)
	for i, grammar := range c.doc.grammars {
		imported, found := c.importStarts[i][r.span.start]
		if found && c.realPath(view.ImportTarget(c.doc.From, imported, c.view.Current().Home())) == resolved && r.mention.Item.Kind != capabilities.KindDirectory {
			if c.importDepth(ctx, c.doc.From, grammar) == grammar.MaxDepth && c.importDepth(ctx, resolved, grammar) < 0 {
				return finding{Code: capabilities.FindingNotImported, Reason: "is not loaded: " + chainLimit(grammar)}
			}
			continue
		}
		problem := finding{Code: capabilities.FindingNotImported, Reason: "is not loaded by " + grammar.Agent + " as it is written"}
		if r.mention.Item.Kind == capabilities.KindDirectory {
			problem.Reason = "is a folder, which " + grammar.Agent + " does not import"
			return problem
		}
		target := disk.Relative(c.doc.folder(), r.Target)
		if text, ok := grammar.Repair(c.doc.String(), r.span.start, r.span.end, target); ok {
			// Dropping a place or a link's label, or adding a space, changes what the author wrote.
			problem.Repairs = withRepairs(nil, r.replacedBy(text))
			problem.Certain = len(problem.Repairs) > 0 && r.place == "" && !r.isLinkMention() && text == strings.TrimSpace(text) &&
				!slices.ContainsFunc(c.doc.grammars, func(other *dialect.Imports) bool {
					same, _ := other.Repair(c.doc.String(), r.span.start, r.span.end, target)
					return same != text
				})
		}
		return problem
	}
	return finding{}
}

// firstLines offers the head of a file, where the document's agent reads ranges. An import always loads a whole file.
func (c *checker) firstLines(r reference) []replacement {
	written := c.doc.Dialect
	switch {
	case strings.Contains(r.Text, "](file:"):
		written = capabilities.Zed
	case r.isLinkMention():
		written = capabilities.Markdown
	}
	place := agents.Dialect(written).Place(&capabilities.Range{StartLine: 1, EndLine: 200})
	if place == "" || len(c.doc.grammars) > 0 {
		return nil
	}
	return []replacement{r.replacedBy(r.mention.retarget(r.path, place))}
}
