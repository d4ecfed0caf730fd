package check

import (
	"context"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
)

func (c *checker) linkProblem(ctx context.Context, r Reference) Problem {
	starts := c.startsOf(r)
	switch {
	case c.isSample:
		return Problem{}
	case r.path == "" || r.Target != "":
		return c.anchorProblem(ctx, r)
	case c.isOutOfSight(starts[0].target), c.isPageOfSite(ctx, starts[0].target), c.notCheckedOut(ctx, r):
		return Problem{}
	}
	problem := Problem{Code: capabilities.FindingDeadLink, Reason: "leads to no file"}
	if was, ok := c.onceTracked(ctx, r); ok {
		problem = c.gone(ctx, r, was, capabilities.FindingDeadLink)
		if problem.Certain {
			return problem
		}
	} else if !c.meansFile(ctx, r) || c.isExample(r) && !c.history(ctx).tracksTail(path.Base(r.path)) {
		return Problem{}
	} else if c.Staged && c.isOnDisk(starts[0].target) {
		return Problem{Code: capabilities.FindingDeadLink, Reason: "is not in the commit; stage it with git add"}
	} else if target, ok := c.targetBeforeMove(ctx, r); ok {
		problem.Repairs = c.repairsTo(ctx, r, target)
		problem.Reason, problem.Certain = "has led to no file since this document moved", len(problem.Repairs) > 0
		return problem
	}
	problem.Repairs = withRepairs(problem.Repairs, c.repairsTo(ctx, r, c.namesakes(ctx, r)...)...)
	return problem
}

// isPageOfSite reports whether a path is how a documentation site names one of its Markdown files.
func (c *checker) isPageOfSite(ctx context.Context, target string) bool {
	page := strings.TrimSuffix(target, ".html")
	return !filetype.IsMarkdown(target) && (c.exists(ctx, page+".md") || c.exists(ctx, page+".mdx"))
}

// meansFile reports whether a link to something that git never tracked is meant to lead to a
// file here. Sites have routes of their own, and GitHub has pages such as "../../issues".
func (c *checker) meansFile(ctx context.Context, r Reference) bool {
	name := strings.TrimSuffix(r.path, "/")
	first, _, nested := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	isFileName := filetype.HasCommonExtension(name) && path.Ext(name) != ".html" || filetype.IsMarkdown(name)
	switch {
	case placeholder().MatchString(r.path), strings.ContainsAny(r.path, "*|"):
		return false
	case r.origin.kind == fromSlash:
		return isFileName && nested && c.exists(ctx, filepath.Join(c.doc.Root, first)) && !c.history(ctx).tracksTail(name[1:])
	case isFileName:
		return true
	}
	// These documents are read as files, not as pages of a site.
	base := filepath.Base(c.doc.From)
	readAsFile := c.doc.instructs || c.doc.From == "" || stem(base) == strings.ToUpper(stem(base))
	return readAsFile && (nested || name != r.path || name == "LICENSE" || strings.HasPrefix(name, ".")) && path.Ext(name) != ".html"
}

// targetBeforeMove returns what a reference named from the folder that git moved the document out of.
func (c *checker) targetBeforeMove(ctx context.Context, r Reference) (string, bool) {
	p := c.history(ctx)
	exists := func(abs string) bool { return c.exists(ctx, abs) }
	if dialect.IsAbsolute(r.path) || c.doc.From == "" {
		return "", false
	}
	var targets []string
	for _, former := range p.formerPaths(ctx, c.doc.From, exists) {
		target := filepath.Join(filepath.Dir(former), filepath.FromSlash(r.path))
		if disk.Innermost(c.roots, target) != "" && exists(target) {
			targets = append(targets, target)
		} else if moved, certain := p.successors(ctx, target, exists); certain {
			targets = append(targets, moved...)
		}
	}
	slices.Sort(targets)
	if targets = slices.Compact(targets); len(targets) != 1 {
		return "", false
	}
	return targets[0], true
}

// namesakes asks the resolver which files a dead link may mean.
func (c *checker) namesakes(ctx context.Context, r Reference) []string {
	const maxCandidates = 5
	name := strings.TrimLeft(strings.ReplaceAll(path.Clean(r.path), "../", ""), "/")
	// Without an answer there are merely no candidates.
	found, _ := resolve.New(c.doc.view, nil).Resolve(ctx, Mention{}.Retarget("./"+name, ""))
	items := found.Candidates[:min(len(found.Candidates), maxCandidates)]
	if found.Item != nil {
		items = []capabilities.Item{*found.Item}
	}
	var targets []string
	for _, item := range items {
		if target := c.doc.Abs(item); target != "" && c.exists(ctx, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

var (
	heading        = lazy.Pattern(`(?m)^[ \t>*-]*#{1,6}[ \t]+(.*)|^(.+)\r?\n[ \t]*(?:=+|-+)[ \t]*\r?$|<[hH][1-6][^>]*>((?s:.*?))</[hH]`)
	namedAnchor    = lazy.Pattern(`\b(?:id|name)\s*=\s*["']?([^"'\s>]+)|\{\s*:?\s*#([^\s}]+)|\[#([^\]\s]+)\]`)
	notInAnchor    = lazy.Pattern(`\]\([^)]*\)|\]\[[^\]]*\]|\{[^}]*\}|</?[a-zA-Z][^>]*>|:[a-z_]+:|&\w+;`)
	generatedParts = lazy.Pattern(`(?m)^\s*(?::::+ \w+\.|--8<--|\{\{|\{%|<!--\s*@include|import .* from )`)
	lineAnchor     = lazy.Pattern(`^L\d+`)
	repeatNumber   = lazy.Pattern(`[-_]\d+$`)
)

// anchorProblem finds a link to a heading that a Markdown file lacks. Each site makes its anchors
// in its own way, so only their letters and digits are compared.
func (c *checker) anchorProblem(ctx context.Context, r Reference) Problem {
	anchor, ok := strings.CutPrefix(r.place, "#")
	target := r.Target
	if r.path == "" {
		target = c.doc.From
	}
	if !ok || !strings.EqualFold(filepath.Ext(target), ".md") || lettersOf(anchor) == "" || lineAnchor().MatchString(anchor) || placeholder().MatchString(anchor) {
		return Problem{}
	}
	var anchors map[string]bool
	if target == c.doc.From {
		if c.ownAnchors == nil {
			c.ownAnchors = anchorsOf(c.doc.String())
		}
		anchors = c.ownAnchors
	} else {
		// A file that cannot be read may have any heading.
		anchors, _ = c.anchors.get(ctx, target, func() (map[string]bool, error) {
			content, err := c.read(ctx, target)
			if err != nil {
				return nil, err
			}
			return anchorsOf(content), nil
		})
	}
	if decoded, err := url.PathUnescape(anchor); err == nil {
		anchor = strings.TrimPrefix(decoded, "user-content-")
	}
	if len(anchors) == 0 || anchors[lettersOf(anchor)] || anchors[lettersOf(repeatNumber().ReplaceAllString(anchor, ""))] {
		return Problem{}
	}
	return Problem{Code: capabilities.FindingDeadLink, Reason: "leads to no heading of " + filepath.Base(target)}
}

// anchorsOf returns the letters of each anchor of a Markdown text. It returns none if a site's generator adds more.
func anchorsOf(content string) map[string]bool {
	anchors := map[string]bool{}
	if generatedParts().MatchString(content) && slices.ContainsFunc(generatedParts().FindAllStringIndex(content, -1), outsideCode(content)) {
		return anchors
	}
	anchors["top"], anchors["readme"] = true, true
	for _, match := range slices.Concat(heading().FindAllStringSubmatch(content, -1), namedAnchor().FindAllStringSubmatch(content, -1)) {
		title := match[1] + match[2] + match[3]
		anchors[lettersOf(title)], anchors[lettersOf(notInAnchor().ReplaceAllString(title, ""))] = true, true
	}
	return anchors
}

func outsideCode(content string) func(at []int) bool {
	layout := readMarkup(content)
	return func(at []int) bool {
		return !layout.hidden.hold(at[1]-1) || strings.Contains(content[at[0]:at[1]], "<!--")
	}
}

// lettersOf keeps the letters and digits of a text, in lower case and without accents.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(text))
}
