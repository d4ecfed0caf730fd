package dialect

import (
	"iter"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	marktext "github.com/yuin/goldmark/text"

	"github.com/mentionls/mentionls/internal/markdown"
)

// MaxPathBytes is the length of the longest path. Stopping there keeps a scan of one endless word linear.
const MaxPathBytes = 4096

// AtSigns yields the offset of each @ that no backslash escapes.
func AtSigns(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := range len(text) {
			if text[at] == '@' && !strings.HasSuffix(text[:at], `\`) && !yield(at) {
				return
			}
		}
	}
}

// IsASCIILetter reports whether c is one of a to z, in either case.
func IsASCIILetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsWordByte matches what \w does in JavaScript, which is only ASCII.
func IsWordByte(c byte) bool { return IsASCIILetter(c) || '0' <= c && c <= '9' || c == '_' }

// IsSpace matches what \s does in JavaScript.
func IsSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }

// Word returns text up to its first white space.
func Word(text string) string {
	text = text[:min(len(text), MaxPathBytes)]
	if end := strings.IndexFunc(text, IsSpace); end >= 0 {
		return text[:end]
	}
	return text
}

// Unescape drops each backslash that escapes a character. The function decides that, given the text after the backslash.
func Unescape(text string, escapes func(rest string) bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && escapes(text[i+1:]) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// Run is a stretch of a document, in bytes.
type Run struct{ Start, End int }

// TextRuns returns the stretches of plain text in Markdown, which leave out front matter, code and HTML.
// The text of a list item comes once more, as it is written.
func TextRuns(document string) (runs []Run) {
	offset := frontMatterLength(document)
	body := document[offset:]
	source := []byte(body)
	markdown.Flatten(source)
	add := func(start, end int) { runs = append(runs, Run{offset + start, offset + end}) }
	// The visitor returns no error.
	_ = ast.Walk(markdown.NewParser(parser.DefaultBlockParsers()).Parse(marktext.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			// The parser cuts plain text at each character that might be markup.
			if previous, ok := node.PreviousSibling().(*ast.Text); ok && previous.Segment.Stop == node.Segment.Start {
				runs[len(runs)-1].End = offset + node.Segment.Stop
			} else {
				add(node.Segment.Start, node.Segment.Stop)
			}
		case *ast.Paragraph, *ast.TextBlock:
			if node.Parent().Kind() == ast.KindListItem {
				for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
					add(line.Start, line.Stop)
				}
			}
		case *ast.HTMLBlock:
			// What follows a comment on the comment's last line counts as text.
			if node.HTMLBlockType == ast.HTMLBlockType2 {
				last := node.Lines().At(node.Lines().Len() - 1)
				if node.HasClosure() {
					last = node.ClosureLine
				}
				if end := strings.LastIndex(body[last.Start:last.Stop], "-->"); end >= 0 {
					add(last.Start+end+len("-->"), last.Stop)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	return runs
}

// frontMatterLength measures a byte order mark and the YAML front matter at the start of a document.
// It imitates an agent that reads imports, so it does not know the other forms of front matter that an outline skips.
func frontMatterLength(document string) int {
	body := strings.TrimPrefix(document, "\ufeff")
	if strings.HasPrefix(body, "---\n") || strings.HasPrefix(body, "---\r\n") {
		if _, after, closed := strings.Cut(body, "\n---"); closed {
			body = after
		}
	}
	return len(document) - len(body)
}
