// Package agents holds what mentionls knows of each coding agent, in one file for each. The packages
// dialect, restrict and setup do the work that those files declare, and know of no agent.
//
// To add an agent, write its file and name it in the list below. A new dialect is also a new value
// in the protocol, so it needs a constant in package capabilities too, and a test here fails without one.
// e2e/agents checks each agent that init sets up against the real programs.
package agents

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/restrict"
	"github.com/mentionls/mentionls/internal/setup"
)

// known starts with the agent whose dialect is the default. Where the rules of several withhold a file, the first one's is named.
var known = append([]*agent{&claude, &codex, &gemini, &opencode, &pi, &copilot, &cline, &zed}, others...)

// agent is all that is known of one coding agent. Any part but the name may be left out.
type agent struct {
	// The name stands in commands, in the protocol and in records, and the label in messages.
	name, label string
	dialect     *dialect.Traits
	// isPrompt reports whether a path is that of the file which the agent opens in $EDITOR. It needs a dialect.
	isPrompt func(path string) bool

	// instructions holds globs for the files that it reads unasked, in any folder. personal names more of them, which people keep out of git.
	instructions, personal []string
	// folders holds the starts of the paths of its folders of rules, commands and skills, whose Markdown files are instructions.
	folders []string

	// projectRules, in any folder, and the user's and an administrator's globalRules bind every caller.
	// ownRules, such as its defaults, bind only this agent, and so does refusesGitIgnored.
	projectRules, globalRules, ownRules []restrict.Source
	refusesGitIgnored                   bool

	// setup is for `mentionls init`. [Targets] fills in its names and variables.
	setup setup.Target
	// hook answers `mentionls hook`, which the agent runs when the user sends a prompt.
	hook hook.Handler
	// Over the Agent Client Protocol, readsLinks says that it reads a linked file by itself, and readsText that it acts on the mentions in a text.
	readsLinks, readsText bool
	// clientName is the name that it gives itself as an MCP client. [OfClient] explains textOnly.
	clientName string
	textOnly   bool
	// authorWords is set if the agent signs commits with its name. It holds the other words of that signature, such as its maker.
	authorWords []string
}

// usualFolders returns the folders of instructions that most agents have in a folder of their own.
func usualFolders(own string) (folders []string) {
	for name := range strings.FieldsSeq("rules/ rules- command/ commands/ skill/ skills/ agent/ agents/ workflows/ prompts/ steering/") {
		folders = append(folders, own+"/"+name)
	}
	return folders
}

// Dialects returns every dialect. The caller must not change them.
func Dialects() (all []*dialect.Traits) {
	for _, a := range known {
		if a.dialect != nil {
			all = append(all, a.dialect)
		}
	}
	return all
}

// Dialect returns a dialect's traits. An empty or unknown name gives those of claude.
func Dialect(name capabilities.Dialect) *dialect.Traits {
	return known[max(0, slices.IndexFunc(known, func(a *agent) bool { return a.dialect != nil && a.dialect.Name == name }))].dialect
}

// InTerminal names the dialects of the agents that are commands, to which a prompt can be piped.
func InTerminal() (names []capabilities.Dialect) {
	for _, a := range known {
		if a.dialect != nil && a.setup.Programs != nil {
			names = append(names, a.dialect.Name)
		}
	}
	return names
}

// OfPrompt returns the dialect of the agent that opened the file at path in $EDITOR, or "" for any other file.
func OfPrompt(path string) capabilities.Dialect {
	for _, a := range known {
		if a.isPrompt != nil && a.isPrompt(path) {
			return a.dialect.Name
		}
	}
	return ""
}

// ImportsOf returns the grammar of the instruction file at a path with forward slashes, or nil for any other file.
func ImportsOf(file string) *dialect.Imports {
	for _, a := range known {
		if a.dialect != nil && a.dialect.Imports != nil && slices.Contains(a.dialect.Imports.Files, path.Base(file)) {
			return a.dialect.Imports
		}
	}
	return nil
}

// PersonalFiles names the instruction files that people keep out of git, and that agents read all the same.
func PersonalFiles() []string { return gather(func(a *agent) []string { return a.personal }) }

// gather joins one list of each agent's.
func gather[T any](listOf func(a *agent) []T) (all []T) {
	for _, a := range known {
		all = append(all, listOf(a)...)
	}
	return all
}

// IsInstructions reports whether an agent reads a file unasked, or as a command or a skill.
// The path counts from the root, and has forward slashes.
func IsInstructions(relative string) bool {
	dir, name := path.Split("/" + relative)
	extension := path.Ext(name)
	// Some agents read rules from plain text too.
	isText := filetype.IsMarkdown(name) || (extension == ".txt" || extension == "") && strings.Contains(relative, "rules")
	matches := func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, name) || strings.Contains(glob, "/") && doublestar.MatchUnvalidated("**/"+glob, relative)
	}
	isBelow := func(folder string) bool { return strings.Contains(dir, "/"+folder) }
	return slices.ContainsFunc(known, func(a *agent) bool {
		return slices.ContainsFunc(a.instructions, matches) || slices.Contains(a.personal, name) || isText && slices.ContainsFunc(a.folders, isBelow)
	})
}

// Targets returns the agents that `mentionls init` can set up, and then the editors.
func Targets() (targets setup.Targets) {
	for _, a := range known {
		if target := a.setup; target.Files != nil {
			target.Name, target.Label, target.Variables = a.name, a.label, variables()
			targets = append(targets, target)
		}
	}
	return append(targets, setup.Editors...)
}

// OfClient returns the agent that gives itself this name over MCP, or "". textOnly says that it should get no structured results,
// because it would hand them to its model. They are code escaped inside JSON, at two or three times the length of the text.
func OfClient(clientName string) (name string, textOnly bool) {
	for _, a := range known {
		if clientName != "" && a.clientName == clientName {
			return a.name, a.textOnly
		}
	}
	return "", false
}

// OfAuthor returns the agent that "Name <email>" in a commit stands for, or "". A person who is called Claude Martin is none.
func OfAuthor(person string) (found string) {
	person = strings.ToLower(person)
	name, email, _ := strings.Cut(person, "<")
	automated := strings.Contains(person, "[bot]") || strings.HasPrefix(email, "noreply@")
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch {
		case slices.ContainsFunc(known, func(a *agent) bool { return a.name == word && a.authorWords != nil }):
			found = word
		case automated, slices.Contains([]string{"agent", "ai", "assist", "bot", "cli", "code"}, word):
		case !slices.ContainsFunc(known, func(a *agent) bool { return slices.Contains(a.authorWords, word) }):
			return ""
		}
	}
	return found
}
