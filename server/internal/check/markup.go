package check

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/markdown"
)

// span is a stretch of a text in bytes, with the end excluded.
type span struct{ start, end int }

// spans are in the order of their starts, and of their ends too.
type spans []span

func (all spans) hold(offset int) bool {
	next, _ := slices.BinarySearchFunc(all, offset+1, func(s span, offset int) int { return s.start - offset })
	return next > 0 && offset < all[next-1].end
}

// markup says where a Markdown text has links, code spans, and parts that are not prose.
type markup struct {
	links []link
	// code holds the content of each code span that stays on one line.
	code []span
	// hidden holds the front matter, comments and code blocks, in order.
	hidden spans
}

// link is an inline link, an image, a link definition, or an address in an HTML attribute.
type link struct {
	destination span
	// label is set if the label is one run of text, or one code span.
	label  span
	inHTML bool
}

var (
	frontMatter   = lazy.Pattern(`\A---[ \t]*\r?\n(?:[\w-]+ *:.*\n)(?s:.*?)(?m:^---)`)
	fenceLine     = lazy.Pattern("(?m)^(?:[ \t>]|[-*+] |\\d+[.)] )*(```+|~~~+)(.*)")
	verbatimHTML  = lazy.Pattern(`(?i)^\s*<(?:!--|pre\b|script\b|style\b)`)
	htmlComment   = lazy.Pattern(`(?s)<!--.*?(?:-->|\z)`)
	htmlAttribute = lazy.Pattern(`\s(?i:href|src|poster|(srcset))=(?:"([^"]+)"|'([^']+)')`)
	// sourceInSet matches an address in a srcset, and the size that may follow it.
	sourceInSet = lazy.Pattern(`([^\s,]\S*[^\s,])(?:,|\s[^,]*|$)`)
	// admonition matches the line that opens an admonition or a tab, whose body is indented by four.
	admonition = lazy.Pattern(`(?m)^[ \t]*((?:!!!|\?\?\?\+?) \w|===[!+]* ")`)
)

// markdownParser differs from CommonMark in one way: it reads Markdown inside HTML
// blocks. Prompts wrap their prose in tags such as <rules>, and a model reads all of it.
var markdownParser = sync.OnceValue(func() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if p := block.Value.(parser.BlockParser); bytes.Equal(p.Trigger(), []byte("<")) {
			blocks[i] = util.Prioritized(verbatimBlocks{p}, block.Priority)
		}
	}
	return markdown.NewParser(blocks)
})

// verbatimBlocks opens only the HTML blocks that hold no prose.
type verbatimBlocks struct{ parser.BlockParser }

func (v verbatimBlocks) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !verbatimHTML().Match(line) {
		return nil, parser.NoChildren
	}
	return v.BlockParser.Open(parent, reader, pc)
}

// markupReader collects the markup of one text.
type markupReader struct {
	markup
	// source is the text, with the same offsets, and with blanks for the front matter and the fenced blocks.
	source []byte
}

func readMarkup(content string) markup {
	r := markupReader{source: []byte(content)}
	for i, c := range r.source {
		if c == '\r' && !strings.HasPrefix(content[i:], "\r\n") {
			r.source[i] = '\n'
		}
	}
	if at := frontMatter().FindIndex(r.source); at != nil {
		r.blank(span{0, at[1]})
	}
	r.blankFences()
	// The parser takes such a body for prose if it belongs to a list item.
	for _, at := range admonition().FindAllSubmatchIndex(r.source, -1) {
		copy(r.source[at[2]:], "-   x")
	}
	markdown.Flatten(r.source)
	// The visitor returns no error.
	_ = ast.Walk(markdownParser().Parse(text.NewReader(r.source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			r.visit(node)
		}
		return ast.WalkContinue, nil
	})
	slices.SortFunc(r.hidden, func(a, b span) int { return a.start - b.start })
	// A comment may hold a fenced block.
	for i := 1; i < len(r.hidden); i++ {
		r.hidden[i].end = max(r.hidden[i].end, r.hidden[i-1].end)
	}
	return r.markup
}

// blankFences hides fenced blocks at any indentation, as the mention scanner does. MDX indents them inside its tags.
func (r *markupReader) blankFences() {
	var open []byte
	start := 0
	for at := 0; at < len(r.source); {
		line, _, _ := bytes.Cut(r.source[at:], []byte("\n"))
		end := at + len(line)
		if bytes.Contains(line, []byte("```")) || bytes.Contains(line, []byte("~~~")) {
			switch match := fenceLine().FindSubmatch(line); {
			case match == nil:
			case open == nil && (match[1][0] == '~' || !bytes.Contains(match[2], []byte("`"))):
				open, start = match[1], at+bytes.Index(line, match[1])
			case open != nil && bytes.HasPrefix(match[1], open) && len(bytes.TrimSpace(match[2])) == 0:
				r.blank(span{start, end})
				open = nil
			}
		}
		at = end + 1
	}
	if open != nil {
		r.blank(span{start, len(r.source)})
	}
}

func (r *markupReader) blank(s span) {
	r.hidden = append(r.hidden, s)
	for i := s.start; i < s.end; i++ {
		if r.source[i] != '\n' {
			r.source[i] = ' '
		}
	}
}

func (r *markupReader) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.Link:
		if node.Reference == nil {
			r.addLink(node.Destination, onlyText(node))
		}
	case *ast.Image:
		if node.Reference == nil {
			r.addLink(node.Destination, span{})
		}
	case *ast.LinkReferenceDefinition:
		// "[^1]: word" is a footnote.
		if !bytes.HasPrefix(node.Label, []byte("^")) {
			r.addLink(node.Destination, span{})
		}
	case *ast.CodeSpan:
		// The code in a link's label belongs to the link, which may well lead to another project.
		if content := onlyText(node); content.end > content.start && !insideLink(node) {
			r.code = append(r.code, content)
		}
	case *ast.CodeBlock:
		r.hidden = append(r.hidden, spanOf(node.Lines()))
	case *ast.HTMLBlock:
		whole := spanOf(node.Lines())
		if node.HasClosure() {
			whole.end = node.ClosureLine.Stop
		}
		if node.HTMLBlockType != ast.HTMLBlockType2 {
			r.hidden = append(r.hidden, whole)
			return
		}
		// The text after a comment, on its last line, is prose.
		for _, at := range htmlComment().FindAllIndex(r.source[whole.start:whole.end], -1) {
			r.hidden = append(r.hidden, span{whole.start + at[0], whole.start + at[1]})
		}
	case *ast.RawHTML:
		r.addTag(spanOf(node.Segments))
	}
}

func (r *markupReader) addTag(tag span) {
	html := r.source[tag.start:tag.end]
	if bytes.HasPrefix(html, []byte("<!--")) {
		r.hidden = append(r.hidden, tag)
		return
	}
	for _, at := range htmlAttribute().FindAllSubmatchIndex(html, -1) {
		value := span{tag.start + max(at[4], at[6]), tag.start + max(at[5], at[7])}
		if at[2] < 0 {
			r.links = append(r.links, link{destination: value, inHTML: true})
			continue
		}
		for _, source := range sourceInSet().FindAllSubmatchIndex(r.source[value.start:value.end], -1) {
			r.links = append(r.links, link{destination: span{value.start + source[2], value.start + source[3]}, inHTML: true})
		}
	}
}

// addLink places a destination. The parser keeps no position for it, but returns it as a
// slice of the source, whose capacity tells where it starts.
func (r *markupReader) addLink(destination []byte, label span) {
	start := cap(r.source) - cap(destination)
	if len(destination) > 0 && start >= 0 && start < len(r.source) && &r.source[start] == &destination[0] {
		r.links = append(r.links, link{destination: span{start, start + len(destination)}, label: label})
	}
}

// onlyText returns the text of a node that holds nothing else and stays on one line. It looks into a lone code span.
func onlyText(node ast.Node) span {
	if code, ok := node.FirstChild().(*ast.CodeSpan); ok && node.ChildCount() == 1 {
		return onlyText(code)
	}
	var whole span
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		part, ok := child.(*ast.Text)
		switch {
		case !ok:
			return span{}
		case child == node.FirstChild():
			whole = span{part.Segment.Start, part.Segment.Stop}
		case part.Segment.Start == whole.end && node.Kind() != ast.KindCodeSpan:
			whole.end = part.Segment.Stop
		default:
			return span{}
		}
	}
	return whole
}

func insideLink(node ast.Node) bool {
	for ; node != nil && node.Type() == ast.TypeInline; node = node.Parent() {
		if node.Kind() == ast.KindLink || node.Kind() == ast.KindImage {
			return true
		}
	}
	return false
}

func spanOf(segments *text.Segments) span {
	if segments.Len() == 0 {
		return span{}
	}
	return span{segments.At(0).Start, segments.At(segments.Len() - 1).Stop}
}
