// Package dialect describes how a coding agent reads a mention: how to write a path so that the agent attaches it,
// what the agent takes for a mention in a prompt, and what its instruction files import. It also holds the pieces
// from which package agents builds each agent's dialect. Whether a mentioned path exists is for the caller to find out.
package dialect

import (
	"strconv"

	"github.com/mentionls/mentionls/capabilities"
)

// Traits describes one dialect.
type Traits struct {
	Name capabilities.Dialect
	// Agent names the program that reads the dialect, for messages.
	Agent string
	// Rooted says that a leading slash means the project's folder, as in "@/src/a.go".
	Rooted bool
	// Escapes says that a backslash protects a space, where other dialects use quotes.
	Escapes bool
	// Bare says that a mention is a plain path, with no @.
	Bare bool
	// AttachesMedia says that the agent itself attaches a mentioned image or PDF.
	AttachesMedia bool
	// MaxBytes and MaxLines, unless they are zero, bound the files that the agent attaches whole.
	MaxBytes, MaxLines int
	// Scan returns what the agent takes for mentions in a prompt. It is nil if the agent attaches nothing from text.
	Scan func(prompt string) []Live
	// Imports is the grammar of the agent's instruction files. It is nil if they import nothing.
	Imports *Imports
	// Lines is zero if the agent cannot attach a range of lines.
	Lines LineForm
	// Spell writes a mention for [Traits.Write]. The file's path is ready to use, and place is its range in the form of Lines.
	// A warning leaves out its subject, which is the agent.
	Spell func(file File, place string) Written
}

// LineForm is what stands before the first line's number and before the last line's: "#L" and "-" give "#L5-10".
type LineForm struct{ Start, Through string }

// MarkdownLines is the form of lines in a link.
var MarkdownLines = LineForm{"#L", "-L"}

// Place returns what follows a path to name some of its lines. It is "" for no lines, and in a dialect without ranges.
func (t *Traits) Place(lines *capabilities.Range) string { return t.Lines.write(lines) }

func (f LineForm) write(lines *capabilities.Range) string {
	switch {
	case lines == nil || f == LineForm{}:
		return ""
	case lines.EndLine <= lines.StartLine:
		return f.Start + strconv.Itoa(lines.StartLine)
	}
	return f.Start + strconv.Itoa(lines.StartLine) + f.Through + strconv.Itoa(lines.EndLine)
}

// Live is an @ that an agent acts on in a prompt. A backslash before it stops every agent from doing so.
type Live struct {
	// At is the offset of the @, in bytes.
	At int
	// Text is the mention as the agent reads it, without its @ and quotes. It is set only where the agent takes lines from it.
	Text string
	// Paths are what the agent may try to attach, from the folder that it was started in.
	Paths []string
	// Glob says that the agent reads a path as a glob.
	Glob bool
	// Fragment, if it is not empty, makes the agent search when no path exists.
	// It then attaches a file whose path holds the fragment, in any letter case, and has no slash after it.
	Fragment string
	// Rewrites says that the agent changes the text here, even if this @ names no file.
	Rewrites bool
}
