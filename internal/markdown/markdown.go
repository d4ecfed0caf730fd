// Package markdown keeps the Markdown parser's work in proportion to its input.
package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxMarkers bounds how deep quotes and lists nest, in bytes at the start of a line.
const maxMarkers = 64

// Flatten changes source in place, so that whatever nests deeper than anybody writes is plain text. Every offset stays.
// The parser's time grows with the square of the depth.
func Flatten(source []byte) {
	for line := range bytes.Lines(source) {
		markers := len(line) - len(bytes.TrimLeft(line, " \t>-+*.)0123456789"))
		// The letter must not touch the word after the markers.
		if markers > maxMarkers+1 && !isRule(line) {
			line[maxMarkers] = 'x'
		}
	}
}

// NewParser returns a parser of those blocks, and of all the inline markup of CommonMark.
func NewParser(blocks []util.PrioritizedValue) parser.Parser {
	const afterAllOthers = 10_000
	return parser.NewParser(
		parser.WithBlockParsers(append(blocks, util.Prioritized(paragraphBreaker{parser.NewParagraphParser()}, afterAllOthers))...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))
}

// maxParagraphLines bounds a paragraph, since the parser goes through all its lines for each link in it.
const maxParagraphLines = 500

// paragraphBreaker starts a new paragraph where one has reached that bound.
type paragraphBreaker struct{ parser.BlockParser }

func (paragraphBreaker) CanInterruptParagraph() bool { return true }

func (b paragraphBreaker) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	last := pc.LastOpenedBlock().Node
	if !ast.IsParagraph(last) || last.Lines().Len() < maxParagraphLines {
		return nil, parser.NoChildren
	}
	return b.BlockParser.Open(parent, reader, pc)
}

func isRule(line []byte) bool {
	return len(bytes.Trim(line, " \t\r\n-")) == 0 && !bytes.Contains(line, []byte("- -"))
}
