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

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/restrict"
)

// This file gathers the agents' files of rules, and says which of them bind a caller.

// variables lists the environment variables that move or hold any agent's rules. The caller must not change the list.
var variables = sync.OnceValue(func() (names []string) {
	for _, source := range gather(func(a *agent) []restrict.Source { return slices.Concat(a.globalRules, a.ownRules) }) {
		if name := source.At.Variable; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
})

// RuleFiles lists the files that may restrict what is in a folder, by their paths from it, with forward slashes.
func RuleFiles() (files []string) {
	for _, source := range append(gather(func(a *agent) []restrict.Source { return a.projectRules }), restrict.Config) {
		for _, name := range source.Names {
			files = append(files, path.Join(source.Dir, name))
		}
	}
	return files
}

// IsRuleFile reports whether a path is that of one of the [RuleFiles] in any folder, or of a subfolder such as .claude that holds one.
// It is asked about every changed path, so it builds no list.
func IsRuleFile(file string) bool {
	dir, name := path.Split(file)
	matches := func(s restrict.Source) bool {
		return name == s.Dir || slices.Contains(s.Names, name) && (s.Dir == "" || s.Dir == path.Base(dir))
	}
	return matches(restrict.Config) || slices.ContainsFunc(known, func(a *agent) bool { return slices.ContainsFunc(a.projectRules, matches) })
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
