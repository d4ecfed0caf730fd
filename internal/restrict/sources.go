package restrict

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/mentionls/mentionls/internal/config"
)

// sources is the table of the rule files in a project. A new kind is one row here, and one in docs/secrets.md.
// A file that only saves an agent some indexing, such as .aiderignore, .augmentignore or .continueignore, is no restriction.
var sources = []source{
	{entry: config.RootFile, parse: parseConfig},
	{entry: ".claude", inside: []string{"settings.json", "settings.local.json"}, parse: parseClaudeSettings},
	{entry: ".codex", inside: []string{"config.toml"}, parse: parseCodexConfig},
	{entry: ".gemini", inside: []string{"settings.json"}, parse: parseGeminiSettings},
	{entry: ".opencode", inside: opencodeNames, parse: parseOpencodeConfig},
	{entry: "opencode.json", parse: parseOpencodeConfig},
	{entry: "opencode.jsonc", parse: parseOpencodeConfig},
	{entry: ".zed", inside: []string{"settings.json"}, parse: parseZedSettings},
	{entry: ".aiexclude", parse: parseAIExclude},
	{entry: ".aiignore", parse: parseIgnoreFile},
	{entry: ".clineignore", parse: parseClineIgnore},
	{entry: ".codeiumignore", parse: parseIgnoreFile},
	{entry: ".cursorignore", parse: parseIgnoreFile},
	{entry: ".geminiignore", parse: parseGeminiIgnore},
	{entry: ".kilocodeignore", parse: parseIgnoreFile},
	{entry: ".kiroignore", parse: parseIgnoreFile},
	{entry: ".qwenignore", parse: parseGeminiIgnore},
	{entry: ".rooignore", parse: parseIgnoreFile},
}

// source is one kind of rule file.
type source struct {
	// entry is its name in a folder. If inside is set, the entry is a folder with those files.
	entry  string
	inside []string
	parse  parser
}

// userSource is a folder of settings that apply in every project: the user's own, or an administrator's.
type userSource struct {
	dir string
	// names are globs.
	names []string
	parse parser
}

// fileSource returns the source that is one file, whose path may be "".
func fileSource(file string, parse parser) userSource {
	if file == "" {
		return userSource{}
	}
	return userSource{filepath.Dir(file), []string{filepath.Base(file)}, parse}
}

func userSources(c Caller) []userSource {
	all := slices.Concat(claudeSources(c), codexSources(c), geminiSources(c), opencodeSources(c), zedSources(c))
	return slices.DeleteFunc(all, func(s userSource) bool { return s.dir == "" })
}

// files lists the paths, from the source's folder and with forward slashes, at which its files may be.
func (s source) files() []string {
	if s.inside == nil {
		return []string{s.entry}
	}
	names := make([]string, len(s.inside))
	for i, name := range s.inside {
		names[i] = s.entry + "/" + name
	}
	return names
}

// FileNames lists the paths, from any folder, at which a rule file may be.
func FileNames() (names []string) {
	for _, s := range sources {
		names = append(names, s.files()...)
	}
	return names
}

// IsRuleFile reports whether a change to the file at a path may change what is restricted.
func IsRuleFile(file string) bool {
	dir, name := path.Split(file)
	return slices.ContainsFunc(sources, func(s source) bool {
		return name == s.entry || path.Base(dir) == s.entry && slices.Contains(s.inside, name)
	})
}
