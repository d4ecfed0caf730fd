package restrict

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/glob"
)

func codexFolders(c Caller) (system, user string) {
	return bySystem("/etc/codex", "", `C:\ProgramData\OpenAI\Codex`), c.path("CODEX_HOME", ".codex")
}

func codexSources(c Caller) []userSource {
	system, user := codexFolders(c)
	return []userSource{
		{system, []string{"config.toml", "managed_config.toml", "requirements.toml"}, parseCodexConfig},
		{user, []string{"config.toml"}, parseCodexConfig},
	}
}

// codexConfig is what a config.toml or a requirements.toml says about reading.
type codexConfig struct {
	Default     string `toml:"default_permissions"`
	Permissions map[string]struct {
		Extends    string
		Filesystem map[string]any
		// DenyRead stands in requirements.toml, in a table that is called "filesystem" and is no profile.
		DenyRead []string `toml:"deny_read"`
	}
}

// codexEntry is one path or glob of a profile. Its pattern is absolute, and in lower case.
type codexEntry struct {
	written, pattern string
	denies           bool
}

// parseCodexConfig reads the permission profile that is chosen by default. A file may choose or
// extend a profile that the user's or the administrator's config defines, so it is laid over those.
func parseCodexConfig(f *ruleFile) (matchers []matcher, _ []string) {
	var own codexConfig
	if err := toml.Unmarshal([]byte(f.Text), &own); err != nil {
		return f.invalid(err, `"deny"`, `'deny'`, "deny_read")
	}
	var layers []codexConfig
	system, user := codexFolders(f.caller)
	for _, file := range []string{filepath.Join(system, "requirements.toml"), filepath.Join(system, "config.toml"), filepath.Join(user, "config.toml")} {
		var layer codexConfig
		if file != f.Path && toml.Unmarshal([]byte(f.include(file).Text), &layer) == nil { // That file reports its own fault.
			layers = append(layers, layer)
		}
	}
	access := codexAccess(append(layers, own))
	for _, written := range own.Permissions["filesystem"].DenyRead {
		matchers = append(matchers, f.codexMatcher(f.codexEntries(f.dir, map[string]string{written: "deny"})))
	}
	for _, start := range f.starts {
		matchers = append(matchers, f.codexMatcher(f.codexEntries(start, access)))
	}
	return matchers, nil
}

// codexAccess returns each path of the chosen profile with its access. A path that starts with "./" is in the workspace.
func codexAccess(layers []codexConfig) map[string]string {
	var chain []string
	for _, layer := range layers {
		if layer.Default != "" {
			chain = []string{layer.Default}
		}
	}
	for i := 0; i < len(chain); i++ {
		parent := ""
		for _, layer := range layers {
			parent = cmp.Or(layer.Permissions[chain[i]].Extends, parent)
		}
		if parent != "" && !slices.Contains(chain, parent) {
			chain = append(chain, parent)
		}
	}
	access := map[string]string{}
	if slices.Contains(chain, ":workspace") {
		access["./."] = "write"
	}
	for _, name := range slices.Backward(chain) {
		for _, layer := range layers {
			for place, value := range layer.Permissions[name].Filesystem {
				addCodexAccess(access, place, value)
			}
		}
	}
	return access
}

// addCodexAccess adds an entry, whose value is an access or a table of the paths below its place.
func addCodexAccess(access map[string]string, place string, value any) {
	place = cmp.Or(map[string]string{":workspace_roots": ".", ":project_roots": ".", ":cwd": ".", ":root": "/"}[place], place)
	below, isTable := value.(map[string]any)
	if !isTable {
		below = map[string]any{".": value}
	}
	for name, value := range below {
		if mode, ok := value.(string); ok && !strings.HasPrefix(place, ":") {
			access[strings.TrimSuffix(place, "/")+"/"+name] = mode
		}
	}
}

func (f *ruleFile) codexEntries(start string, access map[string]string) (entries []codexEntry) {
	for _, written := range slices.Sorted(maps.Keys(access)) {
		pattern := filepath.ToSlash(disk.PatternOf(written))
		if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
			pattern = escapedFolder(f.caller.Home()) + rest
		} else if !path.IsAbs(pattern) && !filepath.IsAbs(pattern) {
			pattern = escapedFolder(start) + pattern
		}
		if pattern = path.Clean(pattern); pattern != "/" {
			folder, rest := splitAbsolute(pattern)
			pattern = escapedFolder(folder) + rest
		}
		// Codex's sandbox reopens a folder inside a denied one only for writing, or if the workspace is in it.
		if access[written] != "read" || strings.HasPrefix(escapedFolder(start), slashed(pattern)) {
			entries = append(entries, codexEntry{path.Clean(written), disk.Canonical(pattern), access[written] == "deny" || access[written] == "none"})
		}
	}
	return entries
}

// codexMatcher follows Codex: a glob that denies always wins, and otherwise the longest path above a file decides.
func (f *ruleFile) codexMatcher(entries []codexEntry) matcher {
	if !slices.ContainsFunc(entries, func(e codexEntry) bool { return e.denies }) {
		return func(string) string { return "" }
	}
	return func(abs string) string {
		var deciding codexEntry
		abs = disk.Canonical(abs)
		for _, e := range entries {
			if !doublestar.MatchUnvalidated(e.pattern, abs) && !doublestar.MatchUnvalidated(strings.TrimSuffix(e.pattern, "/")+"/**", abs) {
				continue
			}
			if e.denies && strings.ContainsAny(e.written, "*?[") {
				deciding = e
				break
			}
			if len(e.pattern) > len(deciding.pattern) || e.pattern == deciding.pattern && e.denies {
				deciding = e
			}
		}
		if !deciding.denies {
			return ""
		}
		return fmt.Sprintf("the denied path %s (%s)", deciding.written, f.Path)
	}
}

// escapedFolder returns the glob that matches just that folder, with a slash at its end.
func escapedFolder(dir string) string { return glob.Escape(slashed(dir)) }
