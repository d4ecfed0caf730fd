// Package agents is the registry of coding agents.
package agents

import (
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/restrict"
)

// Dialects returns every dialect. The caller must not change them.
func Dialects() []*dialect.Traits { return dialect.All() }

// Dialect returns a dialect's traits. An empty or unknown name gives those of claude.
func Dialect(name capabilities.Dialect) *dialect.Traits { return dialect.Of(name) }

// OfPrompt returns the dialect of the agent that opened the file at path in $EDITOR, or "" for any other file.
func OfPrompt(path string) capabilities.Dialect { return dialect.OfPrompt(path) }

// ImportsOf returns the grammar of the instruction file at a path with forward slashes, or nil for any other file.
func ImportsOf(file string) *dialect.Imports { return dialect.ImportsOf(file) }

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

// PersonalFiles names the instruction files that people keep out of git, and that agents read all the same.
func PersonalFiles() []string { return personalNames }

// IsInstructions reports whether an agent reads a file unasked, or as a command or a skill.
// The path counts from the root, and has forward slashes.
func IsInstructions(relative string) bool {
	name := path.Base(relative)
	if slices.Contains(instructionNames, name) || strings.HasPrefix(name, ".roorules-") || strings.HasPrefix(name, ".clinerules-") {
		return true
	}
	if !strings.HasPrefix(relative, ".") && !strings.Contains(relative, "/.") || !instructionFolder().MatchString("/"+relative) {
		return false
	}
	// Gemini CLI keeps each command's prompt in a TOML file. Cline and Roo Code read rules of any name.
	extension := path.Ext(name)
	isMarkdown := slices.Contains([]string{".md", ".markdown", ".mdx", ".mdc"}, strings.ToLower(extension))
	return isMarkdown || extension == ".toml" && strings.Contains(relative, ".gemini/commands/") ||
		(extension == ".txt" || extension == "") && strings.Contains(relative, "rules")
}

// RuleFileNames lists the paths, from any folder and with forward slashes, at which a file of rules may be.
func RuleFileNames() []string { return restrict.FileNames() }
