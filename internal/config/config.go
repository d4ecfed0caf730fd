// Package config reads the user's config.toml and a root's .mentionls.toml.
// Whatever is wrong with a file, the rest of it applies and nothing is unrestricted.
package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
)

// RootFile is the name of a root's own config.
const RootFile = ".mentionls.toml"

// Settings is what one file says, or several together.
type Settings struct {
	Dialect                 capabilities.Dialect
	Ignore, Restrict, Allow []string
	Sets                    map[string][]string
	Servers                 map[string]Server
	Encoding                string
	// NoAgentRules is set by agent_rules = false.
	NoAgentRules bool
	// Problems names each fault with its file and line.
	Problems []string
}

// Server says where a source is. An MCP server has Command, Args and Env, or URL and Headers.
// Another checkout has a Path, which is absolute or starts with ~/. Zoekt has the addresses of its servers, and Headers.
type Server struct {
	Path    string
	Zoekt   []string
	Command string
	Args    []string
	Env     map[string]string
	URL     string
	Headers map[string]string
}

// With returns the settings with those of a more particular file laid over them.
func (s Settings) With(inner Settings) Settings {
	merged := Settings{
		Dialect: cmp.Or(inner.Dialect, s.Dialect), Encoding: cmp.Or(inner.Encoding, s.Encoding), NoAgentRules: s.NoAgentRules,
		Sets: map[string][]string{}, Servers: s.Servers, Allow: s.Allow,
		Ignore: slices.Concat(s.Ignore, inner.Ignore), Restrict: slices.Concat(s.Restrict, inner.Restrict), Problems: slices.Concat(s.Problems, inner.Problems),
	}
	maps.Copy(merged.Sets, s.Sets)
	maps.Copy(merged.Sets, inner.Sets)
	return merged
}

// File is a config file, and what it said when it was last read. It is for one goroutine at a time.
type File struct {
	file     disk.RuleFile
	settings Settings
	// lastGood holds the restrictions of the last version that had no fault.
	lastGood []string
	// taken lists the names that no source in the file may have.
	taken []string
}

// User returns the user's own file, which may lift restrictions and start programs. The path may be "".
// A source in it may not have one of the names that are taken.
func User(path string, taken ...string) *File {
	return &File{file: disk.RuleFile{Path: path}, taken: taken}
}

// Root returns the file that comes with a root, whose path has no symlink in it.
func Root(root string) *File {
	return &File{file: disk.RuleFile{Path: filepath.Join(root, RootFile), Confined: true}}
}

// Settings returns what the file said when it was last read.
func (f *File) Settings() Settings { return f.settings }

// Reload looks at the file again, and reports whether it changed.
func (f *File) Reload() bool {
	if !f.file.Reload() {
		return false
	}
	if f.file.Err != nil {
		problem := fmt.Sprintf("%s cannot be read, so all content is withheld until it can: %v", f.file.Path, f.file.Err)
		f.settings = Settings{Restrict: []string{everything}, Problems: []string{problem}}
		return true
	}
	f.settings = parse(f.file.Path, f.file.Text, !f.file.Confined, f.taken...)
	if f.settings.Problems == nil {
		f.lastGood = f.settings.Restrict
	} else {
		f.settings.Restrict = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.settings.Restrict, f.lastGood))))
	}
	return true
}

// Restrictions returns what the text of a config file above or below a root restricts, and its faults that bear on that.
func Restrictions(path, text string) (globs, problems []string) {
	settings := parse(path, text, false)
	return settings.Restrict, slices.DeleteFunc(settings.Problems, func(problem string) bool {
		problem = strings.TrimPrefix(problem, path)
		return !strings.Contains(problem, "restrict") && !strings.Contains(problem, "withheld")
	})
}
