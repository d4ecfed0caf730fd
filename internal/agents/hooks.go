package agents

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/restrict"
	"github.com/mentionls/mentionls/internal/setup"
)

// This file has what the agents' prompt hooks share.

// Hook returns the handler of an agent's prompt hook, or nil, and the target that installs it.
func Hook(name string) (hook.Handler, setup.Target) {
	targets := Targets()
	for _, a := range known {
		if a.name == name && a.hook != nil {
			return a.hook, targets[slices.Index(targets.Names(), name)]
		}
	}
	return nil, setup.Target{}
}

// WithHooks names the agents that have a prompt hook.
func WithHooks() (names []string) {
	for _, a := range known {
		if a.hook != nil {
			names = append(names, a.name)
		}
	}
	return names
}

// PromptDialect returns the dialect in which an agent's prompts are written. For one that has none of its own, that is the default.
func PromptDialect(name string) capabilities.Dialect { return Dialect(capabilities.Dialect(name)).Name }

// ACPAgent is what is known of an agent behind the Agent Client Protocol.
type ACPAgent struct {
	Name                  string
	ReadsLinks, ReadsText bool
}

// OfACP returns the agent whose name is a word of the name that it gives there, or the zero value.
func OfACP(givenName string) ACPAgent {
	words := strings.FieldsFunc(strings.ToLower(givenName), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, a := range known {
		if a.hook != nil && slices.Contains(words, a.name) {
			return ACPAgent{Name: a.name, ReadsLinks: a.readsLinks, ReadsText: a.readsText}
		}
	}
	return ACPAgent{}
}

// turnedOff names the setting that some keys lead to in a JSON file, if it has the value that turns an agent's hooks off.
func turnedOff(file string, off bool, keys ...string) string {
	var value any
	_ = restrict.JSON(readSettings(file), &value) // A file that cannot be read turns nothing off.
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	if value != off {
		return ""
	}
	return fmt.Sprintf("%s in %s turns its hooks off", strings.Join(keys, "."), file)
}

// readSettings returns a file's text, or "" if it cannot be read.
func readSettings(file string) string {
	text, _ := disk.ReadSettings(file)
	return string(text)
}

// PathFrom returns where a path that an agent took from a prompt leads from the agent's folder.
func PathFrom(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(Caller{}.Home(), rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// statFrom returns what is at such a path, or nil.
func statFrom(dir, name string) fs.FileInfo {
	info, _ := os.Stat(PathFrom(dir, name)) // What we cannot examine, the agent cannot read.
	return info
}

// isMedia reports whether a file is of a kind that an agent can attach, and a hook cannot.
func isMedia(name string) bool {
	kind := filetype.Of(name).Kind
	return kind == filetype.Image || kind == filetype.Media || strings.EqualFold(filepath.Ext(name), ".pdf")
}
