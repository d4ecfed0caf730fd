package agents

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/restrict"
	"github.com/mentionls/mentionls/internal/setup"
)

var codex = agent{
	name: "codex", label: "Codex", clientName: "codex-mcp-client", textOnly: true, authorWords: []string{"openai"},
	personal: []string{"AGENTS.override.md"}, folders: usualFolders(".codex"), isPrompt: isCodexPrompt,
	dialect:      &dialect.Traits{Name: capabilities.Codex, Agent: "Codex", Bare: true, Lines: dialect.LineForm{Start: ":", Through: "-"}, Spell: spellCodex},
	projectRules: []restrict.Source{{Dir: ".codex", Names: []string{"config.toml"}, Parse: parseCodexConfig}},
	globalRules: []restrict.Source{
		{At: places.Place{Default: codexSystem}, Names: []string{"config.toml", "managed_config.toml", "requirements.toml"}, Parse: parseCodexConfig},
		{At: codexFolder, Names: []string{"config.toml"}, Parse: parseCodexConfig},
	},
	hook: answerCodex,
	setup: setup.Target{
		Programs: []string{"codex"}, Folder: codexFolder, Files: codexFiles, WindowsShell: setup.PowerShell,
		Gives: "mentions arrive at Enter", Obstacle: codexObstacle,
	},
}

var (
	codexFolder = places.Place{Variable: "CODEX_HOME", Default: ".codex"}
	codexSystem = places.BySystem("/etc/codex", "/etc/codex", `C:\ProgramData\OpenAI\Codex`)
)

func codexFiles(site setup.Site) []setup.File {
	// Beyond HOME, PATH and a few more, Codex passes a server only the variables that its entry names.
	variables := slices.Concat(places.OwnVariables, site.Variables, []string{"MENTIONLS_NO_DAEMON", "MENTIONLS_WATCH"})
	slices.Sort(variables)
	server := site.Server("mcp_servers", "", setup.Object{"command": site.Program, "args": []string{"mcp"}, "env_vars": slices.Compact(variables)})
	server.VariablesKey = "env_vars"
	return []setup.File{{Path: filepath.Join(site.Dir, "config.toml"), Entries: []setup.Entry{server}}, codexHooks(site)}
}

// spellCodex writes a plain path, as Codex's own picker does. The model reads the file with a tool.
func spellCodex(file dialect.File, place string) dialect.Written {
	text := file.Path
	// With no @ of its own, these beginnings would read as another form.
	if strings.HasPrefix(text, "@") || strings.HasPrefix(text, "[@") || strings.HasPrefix(text, "file:") {
		text = "./" + text
	}
	return dialect.Written{Text: dialect.QuoteIfNeeded(text + place)}
}

// isCodexPrompt recognises editor/*.md in Codex's folder.
func isCodexPrompt(path string) bool {
	dir := filepath.Dir(path)
	if filepath.Ext(path) != ".md" || filepath.Base(dir) != "editor" {
		return false
	}
	home, configured := filepath.Dir(dir), os.Getenv(codexFolder.Variable)
	return filepath.Base(home) == ".codex" || configured != "" && filepath.Clean(configured) == home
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
func parseCodexConfig(f *restrict.File) {
	var own codexConfig
	if !f.Decode(restrict.TOML, &own, `"deny"`, `'deny'`, "deny_read") {
		return
	}
	var layers []codexConfig
	for _, file := range []string{
		filepath.Join(codexSystem, "requirements.toml"), filepath.Join(codexSystem, "config.toml"), filepath.Join(f.User.Path(codexFolder), "config.toml"),
	} {
		var layer codexConfig
		if file != f.Path && restrict.TOML(f.Include(file).Text, &layer) == nil { // That file reports its own fault.
			layers = append(layers, layer)
		}
	}
	for _, written := range own.Permissions["filesystem"].DenyRead {
		addCodexRules(f, f.Dir, map[string]string{written: "deny"})
	}
	for _, start := range f.Starts {
		addCodexRules(f, start, codexAccess(append(layers, own)))
	}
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

// addCodexRules puts a profile in force for a workspace in the folder start.
// As in Codex, a glob that denies always wins, and otherwise the longest path above a file decides.
func addCodexRules(f *restrict.File, start string, access map[string]string) {
	var entries []codexEntry
	for _, written := range slices.Sorted(maps.Keys(access)) {
		pattern := filepath.ToSlash(disk.PatternOf(written))
		if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
			pattern = escapedFolder(f.User.Home) + rest
		} else if !path.IsAbs(pattern) && !filepath.IsAbs(pattern) {
			pattern = escapedFolder(start) + pattern
		}
		pattern = path.Clean(pattern)
		if pattern != "/" {
			folder, rest := restrict.SplitAbsolute(pattern)
			pattern = escapedFolder(folder) + rest
		}
		// Matching would take exponential time with too many choices in braces.
		if _, err := glob.Exact(pattern); err != nil && doublestar.ValidatePattern(pattern) {
			f.WithholdAll(err)
			return
		}
		// Codex's sandbox reopens a folder inside a denied one only for writing, or if the workspace is in it.
		if access[written] != "read" || strings.HasPrefix(escapedFolder(start), disk.Slashed(pattern)) {
			entries = append(entries, codexEntry{path.Clean(written), disk.Canonical(pattern), access[written] == "deny" || access[written] == "none"})
		}
	}
	if !slices.ContainsFunc(entries, func(e codexEntry) bool { return e.denies }) {
		return
	}
	f.Add(func(abs string) string {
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
	})
}

// escapedFolder returns the glob that matches just that folder, with a slash at its end.
func escapedFolder(dir string) string { return glob.Escape(disk.Slashed(dir)) }
