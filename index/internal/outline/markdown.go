package outline

import (
	"bytes"
	"cmp"
	"html"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"
	mdutil "github.com/yuin/goldmark/util"

	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/markdown"
)

// maxPeeks bounds the parser's time and memory, which grow with lines times
// nesting. A line of an ordinary document takes about three.
const maxPeeks = 1 << 20

// headings outlines a Markdown document.
func headings(text []byte) []Symbol {
	source := tameMarkdown(text)
	lines := indexLines(text)
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	inlines := parser.NewParser(
		parser.WithBlockParsers(mdutil.Prioritized(parser.NewParagraphParser(), 0)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...))

	var found []Symbol
	walkMarkdown(blocks.Parse(&meteredReader{Reader: mdtext.NewReader(source)}), func(node ast.Node) {
		heading, ok := node.(*ast.Heading)
		if !ok || heading.Lines().Len() == 0 {
			return
		}
		title, anchor := cutAnchor(heading.Lines().Value(source))
		if name := cmp.Or(plainText(inlines, title), anchor); name != "" {
			line, column := lines.position(heading.Lines().At(0).Start)
			found = append(found, Symbol{Name: name, Kind: KindHeading, Anchor: anchor, Line: line, Column: column, StartLine: line, Depth: heading.Level - 1})
		}
	})
	nestHeadings(found, lines.line(max(len(text)-1, 0)))
	return found
}

// explicitAnchor matches {#id} at the end of a heading, with the variants of Pandoc, kramdown and MDX.
var explicitAnchor = lazy.Pattern(`\\?\{(?::|/\*)?\s*#([^\s{}\\]+)[^{}]*\}\s*$`)

// cutAnchor splits a heading into its title and the id that it gives itself, if any.
func cutAnchor(heading []byte) (title []byte, anchor string) {
	if len(heading) > maxName || !bytes.Contains(heading, []byte("{")) {
		return heading, ""
	}
	match := explicitAnchor().FindSubmatch(heading)
	if match == nil {
		return heading, ""
	}
	return heading[:len(heading)-len(match[0])], string(bytes.ToValidUTF8(match[1], nil))
}

// meteredReader ends a document early, between two lines, once it has cost too much.
type meteredReader struct {
	mdtext.Reader
	peeks int
	ended bool
}

func (r *meteredReader) PeekLine() ([]byte, mdtext.Segment) {
	r.peeks++
	if r.ended {
		return nil, mdtext.Segment{}
	}
	return r.Reader.PeekLine()
}

func (r *meteredReader) AdvanceLine() {
	r.Reader.AdvanceLine()
	r.ended = r.peeks > maxPeeks
}

// tameMarkdown returns a copy of text that is cheap to parse and has no front matter.
func tameMarkdown(text []byte) []byte {
	source := bytes.Clone(text[:min(len(text), maxGuessed)])
	blank(source[:frontMatterEnd(source)])
	markdown.Flatten(source)
	return source
}

// frontMatterEnd returns the length of a leading YAML or TOML block.
func frontMatterEnd(text []byte) int {
	fence, end := "", 0
	for line := range bytes.Lines(text) {
		end += len(line)
		trimmed := string(bytes.TrimRight(line, " \t\r\n"))
		switch {
		case fence == "" && trimmed != "---" && trimmed != "+++":
			return 0
		case fence == "":
			fence = trimmed
		case trimmed == fence, trimmed == "..." && fence == "---":
			return end
		}
	}
	return 0
}

func walkMarkdown(node ast.Node, visit func(ast.Node)) {
	visit(node)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		walkMarkdown(child, visit)
	}
}

// plainText returns a heading as a reader sees it, without its markup.
func plainText(inlines parser.Parser, source []byte) string {
	source = bytes.ToValidUTF8(source[:min(len(source), maxName)], nil)
	source = bytes.ReplaceAll(bytes.ReplaceAll(source, []byte("\r"), nil), []byte("\n"), []byte(" "))
	if !bytes.ContainsAny(source, "*_`[<&\\") {
		return string(bytes.TrimSpace(source))
	}
	var plain strings.Builder
	walkMarkdown(inlines.Parse(mdtext.NewReader(source)), func(node ast.Node) {
		switch node := node.(type) {
		case *ast.AutoLink:
			plain.Write(node.Label(source))
		case *ast.Text:
			if node.IsRaw() {
				plain.Write(node.Value(source))
			} else if node.Parent().Kind() != ast.KindImage {
				plain.WriteString(html.UnescapeString(string(mdutil.UnescapePunctuations(node.Value(source)))))
			}
		}
	})
	return strings.TrimSpace(plain.String())
}

// nestHeadings ends each heading before the next of the same or a higher level.
func nestHeadings(found []Symbol, lastLine int) {
	var open []*Symbol
	for i := range found {
		heading := &found[i]
		for len(open) > 0 && open[len(open)-1].Depth >= heading.Depth {
			open[len(open)-1].EndLine = heading.StartLine - 1
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			heading.Container = open[len(open)-1].Name
		}
		heading.EndLine = lastLine
		open = append(open, heading)
	}
}

// slugOf returns the anchor that GitHub gives to a heading's text.
func slugOf(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(heading))
}

// emojiShortcode matches an emoji that is written by its name, such as :rocket:.
var emojiShortcode = lazy.Pattern(`(?:^|\s):[a-z0-9_+-]+:`)

// plainSlug is slugOf without what emoji leave behind in it. For "🚀 Quick start" it gives
// "quick-start", where GitHub has "-quick-start".
func plainSlug(heading string) string {
	if strings.Contains(heading, ":") {
		heading = emojiShortcode().ReplaceAllString(heading, " ")
	}
	isGap := func(r rune) bool { return r == '-' || unicode.In(r, unicode.Variation_Selector, unicode.Me) }
	return strings.Join(strings.FieldsFunc(slugOf(heading), isGap), "-")
}
