package excerpt

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// maxSignatureLines limits a signature with one parameter on each line.
	maxSignatureLines = 12
	// maxLineBytes limits a line that is shown with its number. A longer one is minified code or data.
	maxLineBytes = 400
)

// Lines is some lines of a text, with their line ends.
type Lines struct {
	All []string
	// First is the number of the first.
	First int
}

// Split returns the lines of a whole text. One with only CR line ends gets LF.
func Split(text string) Lines {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return Lines{slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text)), 1}
}

// Last returns the number of the last line.
func (l Lines) Last() int { return l.First + len(l.All) - 1 }

// At returns a line, or "" if there is none of that number.
func (l Lines) At(number int) string {
	if number < l.First || number > l.Last() {
		return ""
	}
	return l.All[number-l.First]
}

// SignatureEnd returns the line on which the brackets that a definition's first line opens are closed.
func (l Lines) SignatureEnd(symbol index.Symbol) int {
	// Minified code has thousands of definitions on one line, which must not be read again for each.
	if symbol.EndLine == symbol.Line {
		return symbol.Line
	}
	open := 0
	for number := symbol.Line; number <= min(symbol.EndLine, l.Last(), symbol.Line+maxSignatureLines); number++ {
		line := l.At(number)
		open += strings.Count(line, "(") - strings.Count(line, ")")
		if open <= 0 || strings.HasSuffix(strings.TrimSpace(line), "=> {") {
			return number
		}
	}
	return symbol.Line
}

// Numbered writes the lines of some ranges in order, each once and after its number, with a mark for each gap.
func (l Lines) Numbered(ranges ...capabilities.Range) string {
	slices.SortFunc(ranges, func(a, b capabilities.Range) int { return a.StartLine - b.StartLine })
	var out strings.Builder
	next := l.First
	for _, r := range ranges {
		if out.Len() > 0 && next < r.StartLine && r.StartLine <= l.Last() {
			out.WriteString("…\n")
		}
		for next = max(next, r.StartLine); next <= min(r.EndLine, l.Last()); next++ {
			fmt.Fprintf(&out, "%d: %s\n", next, Clip(strings.TrimRight(l.At(next), " \t\r\n"), maxLineBytes))
		}
	}
	return out.String()
}

// Clip cuts a text of more than so many bytes, and marks the cut.
func Clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}

// Holder is the definition, or the test, that holds a line.
type Holder struct {
	// Name is empty for a test that has only a title.
	Name string
	// Lines are all of it, with its comment, and Signature those that introduce it.
	Lines, Signature capabilities.Range
	// IsFunction is false for a type or a module.
	IsFunction bool
}

// IsInlineTest reports whether it is one of the tests that Rust keeps in the file that they test.
func (h Holder) IsInlineTest() bool {
	return strings.HasPrefix(h.Name, "tests.") || strings.HasPrefix(h.Name, "test.")
}

// titledBlock matches the start of a block that no outline has, since it is only a call: it("adds", () => {.
var titledBlock = lazy.Pattern("^\\s*[\\w.]+[( ]\\s*['\"`].*(?:\\{|\\bdo\\b.*|->|function\\s*\\(.*\\))\\s*$")

// HolderOf returns the innermost function around a line, or else the titled block, or else any other definition.
func (l Lines) HolderOf(symbols []index.Symbol, line int) (Holder, bool) {
	var inner *index.Symbol
	isFunction := false
	// Symbols are in source order, so the innermost comes last.
	for i := sort.Search(len(symbols), func(i int) bool { return symbols[i].StartLine > line }) - 1; i >= 0 && !isFunction; i-- {
		s := &symbols[i]
		isFunction = line <= s.EndLine && (s.Kind == "function" || s.Kind == "method")
		if isFunction || line <= s.EndLine && inner == nil {
			inner = s
		}
	}
	var held Holder
	if inner != nil {
		held = Holder{
			Name: inner.Qualified(), IsFunction: isFunction, Lines: *view.Documented(*inner),
			Signature: capabilities.Range{StartLine: inner.Line, EndLine: l.SignatureEnd(*inner)},
		}
	}
	if held.IsFunction {
		return held, true
	}
	if block, ok := l.titledBlockAround(line); ok {
		return block, true
	}
	return held, held.Name != ""
}

func (l Lines) titledBlockAround(line int) (Holder, bool) {
	const maxLines = 300
	outer := indentOf(l.At(line)) + 1
	for start := line; start >= max(l.First, line-maxLines) && outer > 0; start-- {
		text := l.At(start)
		if strings.TrimSpace(text) == "" || indentOf(text) >= outer {
			continue
		}
		outer = indentOf(text)
		if len(text) > maxLineBytes || !titledBlock().MatchString(text) {
			continue
		}
		end := line + 1
		for end < min(l.Last(), line+maxLines) && (strings.TrimSpace(l.At(end)) == "" || indentOf(l.At(end)) > outer) {
			end++
		}
		return Holder{
			IsFunction: true,
			Lines:      capabilities.Range{StartLine: start, EndLine: min(end, l.Last())},
			Signature:  capabilities.Range{StartLine: start, EndLine: start},
		}, true
	}
	return Holder{}, false
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// maskedRun matches what masking leaves of one secret, which may have several lines.
var maskedRun = lazy.Pattern(`\*{3}[*\r\n]*`)

// Redactions counts the secrets that are masked in a part of a text, all of which has so many.
func Redactions(part string, ofWhole int) int {
	if ofWhole == 0 {
		return 0
	}
	return len(maskedRun().FindAllStringIndex(part, ofWhole))
}
