// Package agents holds what mentionls knows of each coding agent, in one file for each. The packages
// dialect, restrict and setup do the work that those files declare, and know of no agent.
//
// To add an agent, write its file and name it in the list below. A new dialect is also a new value
// in the protocol, so it needs a constant in package capabilities too, and a test here fails without one.
// e2e/agents checks each agent that init sets up against the real programs.
package agents

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/places"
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

// variables lists the environment variables that move or hold any agent's rules. The caller must not change the list.
var variables = sync.OnceValue(func() (names []string) {
	for _, source := range gather(func(a *agent) []restrict.Source { return slices.Concat(a.globalRules, a.ownRules) }) {
		if name := source.At.Variable; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
})

// RuleFileNames lists the paths, from any folder and with forward slashes, at which a file of rules may be.
func RuleFileNames() (paths []string) {
	for _, source := range append(gather(func(a *agent) []restrict.Source { return a.projectRules }), restrict.Config) {
		for _, name := range source.Names {
			paths = append(paths, path.Join(source.Dir, name))
		}
	}
	return paths
}

// IsRuleFile reports whether a change to the file at a path may change what is restricted.
func IsRuleFile(file string) bool {
	dir, name := path.Split(file)
	matches := func(s restrict.Source) bool {
		return name == s.Dir || slices.Contains(s.Names, name) && (s.Dir == "" || s.Dir == path.Base(dir))
	}
	return matches(restrict.Config) || slices.ContainsFunc(known, func(a *agent) bool { return slices.ContainsFunc(a.projectRules, matches) })
}

// RuleFiles lists the files that may restrict what is in a folder, by their paths from it.
func RuleFiles() (files []string) {
	sources := []restrict.Source{restrict.Config}
	for _, a := range known {
		sources = append(sources, a.projectRules...)
	}
	for _, source := range sources {
		for _, name := range source.Names {
			files = append(files, path.Join(source.Dir, name))
		}
	}
	return files
}

// Caller is whoever reads. The zero value is this process, on no agent's behalf.
type Caller struct {
	// Agent names the calling agent, if one is calling. Some have defaults of their own.
	Agent string
	// Dir is the absolute folder that the agent was started in. It counts if it lies below the root.
	Dir string
	// Env holds the caller's variables, as NAME=VALUE. They say where the user's settings of each agent are.
	Env []string
}

// Getenv returns one of the caller's variables.
func (c Caller) Getenv(name string) string {
	if c.Env == nil {
		return os.Getenv(name)
	}
	for _, variable := range slices.Backward(c.Env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Home returns the caller's home folder, without symlinks.
func (c Caller) Home() string {
	own, _ := os.UserHomeDir() // Without one, no settings of the user's are found.
	return disk.RealPathAsFarAsExists(cmp.Or(c.Getenv("HOME"), own))
}

// options returns what binds the caller in a root if the agents' settings do not count.
func (c Caller) options(root string) restrict.Options {
	start := disk.Slashed(disk.RealPathAsFarAsExists(c.Dir))
	if c.Agent == "" || !strings.HasPrefix(start, disk.Slashed(root)) {
		start = disk.Slashed(root)
	}
	return restrict.Options{User: places.User{Home: c.Home(), Dir: c.Dir, Getenv: c.Getenv}, Start: start, Project: []restrict.Source{restrict.Config}}
}

// Rules returns the rules that bind the caller in an absolute root. ofAgents says whether the agents' settings count.
// texts holds the rule files of a root that is not on disk, and is otherwise nil.
func (c Caller) Rules(root string, ofAgents bool, texts map[string]string) *restrict.Rules {
	options := c.options(root)
	options.Texts = texts
	if !ofAgents {
		return restrict.New(root, options)
	}
	for _, a := range known {
		add := func(list []restrict.Source, sources ...restrict.Source) []restrict.Source {
			for _, source := range sources {
				source.IsCallers = a.name == c.Agent
				list = append(list, source)
			}
			return list
		}
		options.Project, options.Global = add(options.Project, a.projectRules...), add(options.Global, a.globalRules...)
		if a.name == c.Agent {
			options.Global = add(options.Global, a.ownRules...)
		}
		if a.name == c.Agent && a.refusesGitIgnored {
			options.GitIgnoreBinds = a.label
		}
	}
	return restrict.New(root, options)
}

// Key is the same for two callers with one home folder if the same rules bind them in a root. For most it is "".
func (c Caller) Key(root string) string {
	var differences []string
	if slices.ContainsFunc(known, func(a *agent) bool { return a.name == c.Agent && (a.ownRules != nil || a.refusesGitIgnored) }) {
		differences = append(differences, c.Agent)
	}
	options := c.options(root)
	if below := options.Start[len(disk.Slashed(root)):]; below != "" {
		differences = append(differences, below)
	}
	user := options.User
	for _, name := range variables() {
		value := user.Getenv(name)
		if !strings.HasPrefix(strings.TrimSpace(value), "{") {
			value = user.Path(places.Place{Variable: name})
		}
		if value != "" && (name != "XDG_CONFIG_HOME" || disk.RealPathAsFarAsExists(value) != filepath.Join(user.Home, ".config")) {
			differences = append(differences, name+"="+value)
		}
	}
	if differences == nil {
		return ""
	}
	// A variable may hold a whole config, keys included.
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(differences, "\x00"))))
}
