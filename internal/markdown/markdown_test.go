package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

func TestALongParagraphIsBrokenAndLosesNoLine(t *testing.T) {
	const lines = 2*maxParagraphLines + 7
	document := NewParser(parser.DefaultBlockParsers()).Parse(text.NewReader([]byte(strings.Repeat("[a](b.md)\n", lines))))
	var lengths []int
	for paragraph := document.FirstChild(); paragraph != nil; paragraph = paragraph.NextSibling() {
		lengths = append(lengths, paragraph.Lines().Len())
	}
	if !slices.Equal(lengths, []int{maxParagraphLines, maxParagraphLines, 7}) {
		t.Errorf("the paragraphs have %v lines", lengths)
	}
}

func TestFlattenBoundsTheDepthAndKeepsTheWords(t *testing.T) {
	var indented strings.Builder
	for depth := range 300 {
		indented.WriteString(strings.Repeat("  ", depth) + "- @a.md\n")
	}
	for _, document := range []string{strings.Repeat("> - ", 300) + "@a.md", strings.Repeat(">", maxMarkers) + " @a.md", indented.String()} {
		source := []byte(document)
		Flatten(source)
		depth := 0
		for node := goldmark.DefaultParser().Parse(text.NewReader(source)); node != nil; node = node.LastChild() {
			depth++
		}
		if depth > 2*maxMarkers || strings.Count(string(source), " @a.md") != strings.Count(document, " @a.md") {
			t.Errorf("%.80q nests %d deep, or has lost a mention", source, depth)
		}
	}
}
