package agents

import (
	"cmp"
	"net/url"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/restrict"
)

// others are the tools of which little is known but the names of their files, and what belongs to no one tool.
// A file that only saves an agent some indexing, such as .aiderignore, .augmentignore or .continueignore, is no restriction.
var others = []*agent{
	{name: "amazonq", folders: usualFolders(".amazonq")},
	{name: "augment", folders: usualFolders(".augment")},
	// For Gemini Code Assist, an empty file closes its whole folder.
	{name: "code-assist", projectRules: ruleFile(".aiexclude", func(f *restrict.File) { f.AddIgnoreRules(f.Path, f.Dir, cmp.Or(f.Text, "*")) })},
	{name: "continue", folders: usualFolders(".continue")},
	{name: "crush", instructions: []string{"CRUSH.md"}},
	{name: "cursor", instructions: []string{".cursorrules"}, folders: usualFolders(".cursor"), projectRules: ruleFile(".cursorignore", restrict.IgnoreFile), authorWords: []string{"agent"}},
	{name: "goose", instructions: []string{".goosehints"}},
	{name: "junie", folders: []string{".junie/"}, projectRules: ruleFile(".aiignore", restrict.IgnoreFile)},
	{name: "kilocode", instructions: []string{".kilocoderules"}, folders: usualFolders(".kilocode"), projectRules: ruleFile(".kilocodeignore", restrict.IgnoreFile)},
	{name: "kiro", folders: usualFolders(".kiro"), projectRules: ruleFile(".kiroignore", restrict.IgnoreFile)},
	{name: "qwen", instructions: []string{"QWEN.md"}, projectRules: ruleFile(".qwenignore", parseGeminiIgnore)},
	{name: "roo", instructions: []string{".roorules", ".roorules-*"}, folders: usualFolders(".roo"), projectRules: ruleFile(".rooignore", restrict.IgnoreFile)},
	{name: "trae", folders: usualFolders(".trae")},
	{name: "warp", instructions: []string{"WARP.md"}},
	{name: "windsurf", instructions: []string{".windsurfrules"}, folders: usualFolders(".windsurf"), projectRules: ruleFile(".codeiumignore", restrict.IgnoreFile)},

	{name: "shared", instructions: []string{"AGENTS.md", "AGENT.md", "SKILL.md"}, folders: append(usualFolders(".agent"), usualFolders(".agents")...)},
	{name: "markdown", dialect: &dialect.Traits{Name: capabilities.Markdown, Agent: "Markdown", Lines: dialect.MarkdownLines, Spell: spellMarkdown}},
}

func ruleFile(name string, parse restrict.Parser) []restrict.Source {
	return []restrict.Source{{Names: []string{name}, Parse: parse}}
}

func spellMarkdown(file dialect.File, place string) dialect.Written {
	return dialect.Link(file, (&url.URL{Path: file.Abs}).EscapedPath(), place)
}
