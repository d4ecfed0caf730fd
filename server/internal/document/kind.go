package document

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/lazy"
)

// instructionNames are the files that agents read as instructions, in any folder.
var instructionNames = []string{
	"AGENTS.md", "AGENT.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "QWEN.md", "WARP.md", "CRUSH.md",
	"SKILL.md", "copilot-instructions.md", ".cursorrules", ".windsurfrules", ".clinerules", ".roorules", ".kilocoderules", ".rules", ".goosehints",
}

// personalNames are the instruction files that people keep out of git, and that agents read all the same.
var personalNames = []string{"CLAUDE.local.md", "AGENTS.override.md"}

// instructionFolder matches a path below a folder of rules, commands, skills or agent definitions.
var instructionFolder = lazy.Pattern(`/(?:\.(?:claude|cursor|agents?|codex|gemini|opencode|windsurf|roo|kilocode|kiro|amazonq|continue|augment|trae)/` +
	`(?:rules(?:-[^/]+)?|commands?|skills?|agents?|workflows|prompts|steering)|\.github/(?:instructions|prompts|agents|chatmodes|skills)|\.clinerules|\.junie)/`)

// recordPath matches the documents that tell of the past, such as changelogs, plans and decision records.
var recordPath = lazy.Pattern(`(?i)(?:^|[/._ -])(?:change-?logs?|changes|changesets?|history|news|releases|release[-_ ]?notes|archived?|` +
	`migration|migrating|upgrad(?:e|ing)|plans?|adrs?|rfcs?|proposals?|decisions|blog|posts|versioned_docs|\d{4}-\d\d-\d\d)(?:[/._ -]|$)`)

// samplePath matches the documents that describe some other tree: test data, templates and other projects' code.
var samplePath = lazy.Pattern(`(?i)(?:^|/)_*(?:testdata|(?:test[-_]?)?fixtures?|snapshots|templates?|vendor|third[-_]?party|node_modules)_*/|[._-]template\.\w+$`)

func isMarkdown(file string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".mdc"}, strings.ToLower(filepath.Ext(file)))
}

// isInstructions reports whether agents read the file at an absolute path under root unasked, or as a command or a skill.
func isInstructions(root, file string) bool {
	name := filepath.Base(file)
	if slices.Contains(instructionNames, name) || strings.HasPrefix(name, ".roorules-") || strings.HasPrefix(name, ".clinerules-") {
		return true
	}
	relative, _ := disk.Relative(root, file)
	if !strings.HasPrefix(relative, ".") && !strings.Contains(relative, "/.") || !instructionFolder().MatchString("/"+relative) {
		return false
	}
	// Gemini CLI keeps each command's prompt in a TOML file. Cline and Roo Code read rules of any name.
	extension := path.Ext(name)
	return isMarkdown(name) || extension == ".toml" && strings.Contains(relative, ".gemini/commands/") ||
		(extension == ".txt" || extension == "") && strings.Contains(relative, "rules")
}

// isDocument reports whether a file is checked, and kept true by a rename, without being named.
func isDocument(root, file string) bool { return isMarkdown(file) || isInstructions(root, file) }

// isProse reports whether a file that an agent imports is prose, and not code or data with an @ of its own.
func isProse(file string) bool {
	extension := filepath.Ext(file)
	return isMarkdown(file) || extension == ".txt" || extension == ""
}

// isRecord reports whether the paths in the document's code spans are as they were when it was written, and should stay so.
func (d Document) isRecord() bool {
	relative, inside := disk.Relative(d.Root, d.From)
	return inside && !d.instructs && recordPath().MatchString(relative)
}

// isSample reports whether the document's links and code spans are about some other tree than the workspace.
func (d Document) isSample() bool {
	relative, inside := disk.Relative(d.Root, d.From)
	return inside && samplePath().MatchString(relative)
}

// proseEnd returns where the text that its author wrote ends. Below the scissors line of a commit message is git's diff.
func (d Document) proseEnd() int {
	const scissors = " ------------------------ >8 ------------------------"
	if name := filepath.Base(d.From); strings.HasSuffix(name, "_EDITMSG") || strings.HasSuffix(name, "_MSG") {
		if at := strings.Index(d.content, scissors); at >= 0 {
			return d.lineStart(d.lineOf(at))
		}
	}
	return len(d.content)
}
