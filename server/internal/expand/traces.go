package expand

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	maxFrames = 50
	// A frame in no function, or in one of over maxFunctionLines, gets a few lines on each side.
	linesAround, maxFunctionLines = 10, 300
	// maxTests limits the tests whose subjects are looked for.
	maxTests = 8
)

// addTraces attaches the frames of the prompt and of the logs that it mentions, if that is wanted. It returns how many it left.
func (e *expander) addTraces(ctx context.Context, wanted bool) int {
	frames := e.resolver.Frames(ctx, strings.Join(slices.Concat([]string{e.prompt}, e.logs), "\n"))
	if !wanted {
		return len(frames)
	}
	attached := frames[:min(len(frames), maxFrames)]
	var tests []caller
	for _, frame := range attached {
		c := e.callerAt(ctx, frame)
		e.addEntry(ctx, mentionOf(frame), e.view.Item(frame.File, &c.holder.Lines))
		isKnown := func(other caller) bool { return other.File.Place() == frame.File.Place() && other.holder == c.holder }
		if (index.IsTest(frame.File.Path) || c.holder.IsInlineTest()) && len(tests) < maxTests && !slices.ContainsFunc(tests, isKnown) {
			tests = append(tests, c)
		}
	}
	finder := subjectFinder{e, map[string][]index.Definition{}}
	for _, test := range tests {
		for _, s := range finder.subjectsOf(ctx, test) {
			first := len(e.parts)
			e.addEntry(ctx, mentionOf(test.Frame), e.view.Item(s.file, view.Documented(s.Symbol)))
			for _, p := range e.parts[first:] {
				p.note(s.user + " uses " + s.Qualified())
			}
		}
	}
	return len(frames) - len(attached)
}

func mentionOf(frame resolve.Frame) capabilities.Mention {
	return capabilities.Mention{Text: fmt.Sprintf("%s:%d", frame.File.Path, frame.Line)}
}

// caller is the function around a frame.
type caller struct {
	resolve.Frame
	// text and lines are its whole file.
	text   []byte
	lines  excerpt.Lines
	holder excerpt.Holder
}

func (e *expander) callerAt(ctx context.Context, frame resolve.Frame) caller {
	_, text, _ := e.view.Text(frame.File.Place()) // A file that is withheld gets its receipt when it is opened.
	c := caller{Frame: frame, text: []byte(text), lines: excerpt.Split(text)}
	c.holder, _ = c.lines.HolderOf(e.fileOf(frame.File).Outline(ctx), frame.Line)
	if !c.holder.IsFunction || c.holder.Lines.EndLine-c.holder.Lines.StartLine > maxFunctionLines {
		c.holder.Lines = capabilities.Range{StartLine: max(frame.Line-linesAround, 1), EndLine: frame.Line + linesAround}
	}
	return c
}
