package check

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/lazy"
)

var (
	heading        = lazy.Pattern(`(?m)^[ \t>*-]*#{1,6}[ \t]+(.*)|^(.+)\r?\n[ \t]*(?:=+|-+)[ \t]*\r?$`)
	htmlHeading    = lazy.Pattern(`<[hH][1-6][^>]*>((?s:.*?))</[hH]`)
	namedAnchor    = lazy.Pattern(`\b(?:id|name)\s*=\s*["']?([^"'\s>]+)|\{\s*:?\s*#([^\s}]+)|\[#([^\]\s]+)\]`)
	notInAnchor    = lazy.Pattern("`[^`]*`|" + `\]\([^)]*\)|\]\[[^\]]*\]|\{[^}]*\}|</?[a-zA-Z][^>]*>|:[a-z_]+:|&\w+;`)
	generatedParts = lazy.Pattern(`(?m)^\s*(?::::+ \w+\.|--8<--|\{\{|\{%|<!--\s*@include|import .* from |<script\s+setup|<[A-Z][a-z]+[A-Z]\w*[\s/>]|<[A-Z][a-z]\w*[^>]*/>)`)
	// madeAnchor matches what no heading gives: the anchors of lines, tabs and footnotes, and any with punctuation.
	madeAnchor   = lazy.Pattern(`^(?:L\d|__|fn(?:ref)?[\d-])|[.:+^/=]`)
	repeatNumber = lazy.Pattern(`[-_]\d+$`)
)

// anchorProblem finds a link to a heading that a Markdown file lacks. Each site makes its anchors
// in its own way, so only their letters and digits are compared.
func (c *checker) anchorProblem(ctx context.Context, r reference) finding {
	anchor, ok := strings.CutPrefix(r.place, "#")
	target := r.Target
	if r.path == "" {
		target = c.doc.From
	}
	// In HTML, a link to an anchor of its own page is as often a handle for a script or a tooltip.
	if !ok || r.inHTML && r.path == "" || !strings.EqualFold(filepath.Ext(target), ".md") || lettersOf(anchor) == "" || madeAnchor().MatchString(anchor) || placeholder().MatchString(anchor) {
		return finding{}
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
	isAmong := func(anchors map[string]bool) bool {
		return anchors[lettersOf(anchor)] || anchors[lettersOf(repeatNumber().ReplaceAllString(anchor, ""))]
	}
	if len(anchors) == 0 || isAmong(anchors) {
		return finding{}
	}
	// A generator may add any anchor to its page. So a link that has been committed is dead only if its heading has gone since.
	if p := c.history(ctx); p.tip != "" && c.isOnSite(ctx, target) && strings.Contains(p.textAt(ctx, p.tip, p.gitPath(c.doc.From)), c.lineOf(r)) {
		commit, _ := p.written(ctx, c.doc.From, c.lineOf(r))
		if !isAmong(anchorsOf(p.textAt(ctx, commit, p.gitPath(target)))) {
			return finding{}
		}
	}
	return finding{Code: capabilities.FindingDeadLink, Reason: "leads to no heading of " + filepath.Base(target)}
}

// anchorsOf returns the letters of each anchor of a Markdown text. It returns none if a site's generator adds more.
func anchorsOf(content string) map[string]bool {
	anchors := map[string]bool{}
	if generatedParts().MatchString(content) && slices.ContainsFunc(generatedParts().FindAllStringIndex(content, -1), outsideCode(content)) {
		return anchors
	}
	anchors["top"], anchors["readme"] = true, true
	for _, match := range slices.Concat(heading().FindAllStringSubmatch(content, -1), htmlHeading().FindAllStringSubmatch(content, -1), namedAnchor().FindAllStringSubmatch(content, -1)) {
		title := strings.Join(match[1:], "")
		// A code span is text, whatever it looks like.
		shown := notInAnchor().ReplaceAllStringFunc(title, func(part string) string { return part[:strings.LastIndexByte(part, '`')+1] })
		anchors[lettersOf(title)], anchors[lettersOf(shown)] = true, true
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
