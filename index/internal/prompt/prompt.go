// Package prompt tells the parts of a prompt apart: what its writer says, what was pasted into it, and what says nothing.
package prompt

import (
	"iter"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/lazy"
)

// Kind is what a line is.
type Kind uint8

// The kinds of lines.
const (
	Prose Kind = iota
	// Code is a block of code, or of a program's output.
	Code
	// Frame is a line of a trace, or any other that a tool starts with a place.
	Frame
	// Boilerplate is a list of versions, or what a template or a tool adds.
	Boilerplate
)

// Line is a line that is not blank.
type Line struct {
	Kind Kind
	Text string
}

// Prompt is a text, taken apart.
type Prompt struct {
	Lines []Line
	// current is the end of the paragraph of prose that the cursor, at the text's end, is still in.
	current string
}

const (
	// shortLine is the most words that a heading has, or a line that only gives a version.
	shortLine = 7
	// wrappedBytes is the least length of a line that goes on in the next.
	wrappedBytes = 60
	// maxSentenceBytes is where a text without stops is cut.
	maxSentenceBytes = 300
)

var (
	comment = lazy.Pattern(`(?s)<!--.*?-->`)
	place   = lazy.Pattern(`\.\w+(?:", line |:line | on line |[:(])\d`)
	version = lazy.Pattern(`\d\.\d`)
	// form matches a heading, a box to tick, and a trailer of a commit's message.
	form = lazy.Pattern(`^(?:#+ |[-*] \[[ xX]\]|(?:\*\*.*\*\*|_.*_):?$|[\w-]+-(?:[bB]y|[iI]d): )`)
)

// Read takes a text apart.
func Read(text string) (p Prompt) {
	if strings.Contains(text, "<!--") {
		text = comment().ReplaceAllString(text, "")
	}
	fenced, paragraph := false, ""
	for written := range strings.Lines(text) {
		line, before := strings.TrimSpace(written), paragraph
		paragraph = ""
		if strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1 || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
			continue
		}
		if line == "" {
			continue
		}
		kind := kindOf(written, fenced)
		// A title may look like a heading, or give a version.
		if len(p.Lines) == 0 && !fenced && kind != Frame {
			kind = Prose
		}
		p.Lines = append(p.Lines, Line{kind, line})
		if kind != Prose {
			continue
		}
		// Only a line that fills most of a page's width was wrapped. An item of a list stands alone.
		paragraph = line
		if len(before) >= wrappedBytes && !strings.ContainsAny(line[:1], "-*+") {
			paragraph = before + " " + line
		}
		paragraph = paragraph[max(len(paragraph)-maxSentenceBytes, 0):]
	}
	if !strings.HasSuffix(text, "\n") {
		p.current = strings.ToValidUTF8(paragraph, "")
	}
	return p
}

func kindOf(written string, fenced bool) Kind {
	line := strings.TrimSpace(written)
	words := len(strings.Fields(line))
	isSetOff := fenced || strings.HasPrefix(written, "    ") || strings.HasPrefix(written, "\t") || strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, ">>> ")
	switch {
	case (isSetOff || words <= shortLine) && place().MatchString(line):
		return Frame
	case words <= shortLine && (version().MatchString(line) || !isSetOff && form().MatchString(line)):
		return Boilerplate
	case isSetOff:
		return Code
	}
	return Prose
}

// EndsInnermost reports whether a trace has its innermost frame last. Python's does, and most others start with it.
func (p Prompt) EndsInnermost() bool {
	return slices.ContainsFunc(p.Lines, func(line Line) bool { return line.Kind == Frame && strings.Contains(line.Text, ".py") })
}

var sentenceEnd = lazy.Pattern(`[.?!](?:\s+|$)|[。？！]`)

// IsFinished reports whether a text is empty, or ends as a sentence does.
func IsFinished(text string) bool {
	return text == "" || strings.TrimRight(text, ".?!。？！") != text
}

// Opening returns the line, or its first sentence if it is a whole paragraph.
func (l Line) Opening() string {
	if len(l.Text) <= maxSentenceBytes {
		return l.Text
	}
	return strings.ToValidUTF8(sentenceEnd().Split(l.Text[:maxSentenceBytes], 2)[0], "")
}

// LastSentences yields ever longer ends of the cursor's paragraph, a sentence at a time.
func (p Prompt) LastSentences() iter.Seq[string] {
	line := p.current
	return func(yield func(string) bool) {
		for _, at := range slices.Backward(sentenceEnd().FindAllStringIndex(line, -1)) {
			if !yield(line[at[1]:]) {
				return
			}
		}
		yield(line)
	}
}
