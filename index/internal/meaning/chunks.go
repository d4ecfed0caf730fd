package meaning

import (
	"bytes"

	"github.com/mentionls/mentionls/index/internal/outline"
)

// A chunk ends before the first symbol after minChunkBytes. Failing that it ends at an
// empty line after twice as much, and at any line after four times as much.
const minChunkBytes = 1024

// chunk is a stretch of whole lines.
type chunk struct {
	text []byte
	// line is the one to show for it: where its first symbol is named, or else its first line.
	line int
}

// chunksOf cuts a text into chunks. A symbol stays with the comment above it. The symbols are in the order of the text.
func chunksOf(text []byte, symbols []outline.Symbol) (chunks []chunk) {
	type place struct{ offset, line int }
	// start is where the chunk at hand begins, and paragraph where the latest run of lines with no empty one does.
	start, paragraph, at := place{0, 1}, place{0, 1}, place{0, 1}
	named := 0
	cut := func(end place) {
		if named == 0 {
			named = start.line
		}
		chunks = append(chunks, chunk{text[start.offset:end.offset], named})
		start, named = end, 0
	}
	for line := range bytes.Lines(text) {
		for len(symbols) > 0 && symbols[0].StartLine < at.line {
			symbols = symbols[1:]
		}
		startsSymbol := len(symbols) > 0 && symbols[0].StartLine == at.line
		switch before := paragraph.offset - start.offset; {
		case startsSymbol && before >= minChunkBytes, before >= 2*minChunkBytes:
			cut(paragraph)
		case at.offset-start.offset >= 4*minChunkBytes:
			cut(at)
		}
		if startsSymbol && named == 0 {
			named = symbols[0].Line
		}
		at = (place{at.offset + len(line), at.line + 1})
		if len(bytes.TrimSpace(line)) == 0 {
			paragraph = at
		}
	}
	if at.offset > start.offset {
		cut(at)
	}
	return chunks
}
