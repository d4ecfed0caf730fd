// Package dialect knows how each coding agent reads a mention. It holds the one
// table of their traits: how to write a path so that the agent attaches it, what
// the agent takes for a mention in a prompt, and what its instruction files import.
//
// To add a dialect, name it in package capabilities and add a row to the table.
// The rows of Claude Code, Gemini CLI, Codex and opencode are checked against
// the real programs by e2e/agents. Those of Cline and Zed follow their source code.
//
// Whether a mentioned path exists is for the caller to find out.
package dialect

import (
	"strconv"

	"github.com/mentionls/mentionls/capabilities"
)

// Traits is one row of the table.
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
	// Scan returns what the agent takes for mentions in a prompt. It is nil if the agent attaches nothing from text.
	Scan func(prompt string) []Live
	// Imports is the grammar of the agent's instruction files. It is nil if they import nothing.
	Imports *Imports

	// lines is zero if the agent cannot attach a range of lines.
	lines lineForm
	// spell writes a mention of the file. Its path is ready to use, and place is its lines in the dialect's form.
	spell func(file File, place string) Written
	// isPrompt reports whether a path is that of the file which the agent opens in $EDITOR.
	isPrompt func(path string) bool
}

// lineForm is what stands before the first line's number and before the last line's: "#L" and "-" give "#L5-10".
type lineForm struct{ start, through string }

var markdownLines = lineForm{"#L", "-L"}

// table starts with the default dialect.
var table = []*Traits{
	{
		Name: capabilities.Claude, Agent: "Claude Code", AttachesMedia: true, Scan: scanClaude, Imports: claudeImports,
		lines: lineForm{"#L", "-"}, spell: spellClaude, isPrompt: isClaudePrompt,
	},
	{Name: capabilities.Opencode, Agent: "opencode", lines: lineForm{"#", "-"}, spell: spellOpencode, isPrompt: isOpencodePrompt},
	{
		Name: capabilities.Gemini, Agent: "Gemini CLI", Escapes: true, Scan: scanGemini, Imports: geminiImports,
		spell: spellGemini, isPrompt: isGeminiPrompt,
	},
	{Name: capabilities.Cline, Agent: "Cline", Rooted: true, Scan: scanCline, spell: spellCline},
	{Name: capabilities.Codex, Agent: "Codex", Bare: true, lines: lineForm{":", "-"}, spell: spellCodex, isPrompt: isCodexPrompt},
	{Name: capabilities.Zed, Agent: "Zed", lines: lineForm{"#L", ":"}, spell: spellZed},
	{Name: capabilities.Markdown, Agent: "Markdown", lines: markdownLines, spell: spellMarkdown},
}

// All returns every row. The caller must not change them.
func All() []*Traits { return table }

// Of returns a dialect's traits. An empty or unknown name gives those of claude.
func Of(name capabilities.Dialect) *Traits {
	for _, traits := range table {
		if traits.Name == name {
			return traits
		}
	}
	return table[0]
}

// OfPrompt returns the dialect of the agent that opened the file at path in $EDITOR, or "" for any other file.
func OfPrompt(path string) capabilities.Dialect {
	for _, traits := range table {
		if traits.isPrompt != nil && traits.isPrompt(path) {
			return traits.Name
		}
	}
	return ""
}

// Place returns what follows a path to name some of its lines. It is "" for no lines, and in a dialect without ranges.
func (t *Traits) Place(lines *capabilities.Range) string { return t.lines.write(lines) }

func (f lineForm) write(lines *capabilities.Range) string {
	switch {
	case lines == nil || f == lineForm{}:
		return ""
	case lines.EndLine <= lines.StartLine:
		return f.start + strconv.Itoa(lines.StartLine)
	}
	return f.start + strconv.Itoa(lines.StartLine) + f.through + strconv.Itoa(lines.EndLine)
}

// Live is an @ that an agent acts on in a prompt. A backslash before it stops every agent from doing so.
type Live struct {
	// At is the offset of the @, in bytes.
	At int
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
