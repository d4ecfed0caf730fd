package check

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/lazy"
)

// This file reads the marks with which some agents include a file in their rules and commands.

// includeForm is one agent's mark. The first group of its pattern is the path, as it is, and the second is a place.
type includeForm struct {
	// folder is where the agent keeps the documents that have it.
	folder string
	find   func(text string) [][]int
	// fromRoot says that the path counts from the root alone, and not from the document.
	fromRoot bool
	// unwritable holds the characters that would end the mark.
	unwritable string
}

var includeForms = []*includeForm{
	{folder: ".kiro", find: allOf(`#\[\[file:([^\]\r\n#]+?)((?::\d[\d-]*|#[^\]\r\n]*)?)\]\]`), fromRoot: true, unwritable: "]#"},
	{folder: ".github", find: allOf("(?:^|[\\s(])#file:([^\\s#`]*?[^\\s#`.,;:)])((?::\\d[\\d-]*)?)[.,;:)]*(?:\\s|$)"), unwritable: " \t#`"},
	{folder: ".gemini/commands", find: allOf(`@\{([^{}\r\n]+)()\}`), fromRoot: true, unwritable: `{}"\`},
}

func allOf(pattern string) func(text string) [][]int {
	compiled := lazy.Pattern(pattern)
	return func(text string) (all [][]int) {
		// The next mark may start in the white space that ends this one.
		for at := 0; ; at = all[len(all)-1][5] {
			match := compiled().FindStringSubmatchIndex(text[at:])
			if match == nil {
				return all
			}
			for i := range match {
				match[i] += at
			}
			all = append(all, match)
		}
	}
}

// includes returns the document's includes, in order.
func (rd reader) includes(ctx context.Context, layout markup) (found []reference) {
	for _, form := range includeForms {
		if !rd.doc.instructs || !strings.Contains(filepath.ToSlash(rd.doc.From), "/"+form.folder+"/") {
			continue
		}
		text := rd.doc.String()
		for _, match := range form.find(text) {
			at := span{match[2], match[5]}
			isCode := filepath.Ext(rd.doc.From) != ".toml" && (layout.hidden.hold(at.start) || spans(layout.code).hold(at.start))
			if rd.covers(at) && !isCode {
				r := rd.doc.referenceAt(formLink, at)
				r.path, r.place, r.include = text[match[2]:match[3]], text[match[4]:match[5]], form
				found = append(found, rd.resolve(ctx, r))
			}
		}
	}
	return found
}

func (c *checker) includeProblem(ctx context.Context, r reference) finding {
	if r.Target != "" || c.isOutOfSight(c.startsOf(r)[0].target) || c.notCheckedOut(ctx, r) {
		return finding{}
	}
	if problem, ok := c.moved(ctx, r, capabilities.FindingMissing); ok {
		return problem
	}
	if was, ok := c.onceTracked(ctx, r); ok {
		return c.gone(ctx, r, was, capabilities.FindingMissing)
	}
	// Copilot's chat writes a file's name alone.
	if c.isIllustration(r) || !r.include.fromRoot && r.isBareName() && len(c.filesEndingIn(r.path)) > 0 {
		return finding{}
	}
	return finding{Code: capabilities.FindingMissing, Reason: "is missing", Repairs: c.repairsTo(ctx, r, c.namesakes(ctx, r)...)}
}
