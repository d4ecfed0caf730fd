package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/restrict"
	"github.com/mentionls/mentionls/internal/setup"
)

var gemini = agent{
	name: "gemini", label: "Gemini CLI", clientName: "gemini-cli-mcp-client", authorWords: []string{"google", "flash", "pro"},
	// Gemini CLI keeps each command's prompt in a TOML file.
	instructions: []string{"GEMINI.md", ".gemini/commands/**/*.toml"}, folders: usualFolders(".gemini"),
	isPrompt: func(path string) bool {
		return filepath.Base(path) == "buffer.txt" && strings.HasPrefix(filepath.Base(filepath.Dir(path)), "gemini-edit-")
	},
	dialect: &dialect.Traits{
		Name: capabilities.Gemini, Agent: "Gemini CLI", Escapes: true, Spell: spellGemini, Scan: scanGemini,
		Imports: &dialect.Imports{
			Dialect: capabilities.Gemini, Agent: "Gemini CLI", Files: []string{"GEMINI.md"}, MaxDepth: 5, Repeats: true,
			Scan: scanGeminiImports, CanStart: startsGeminiImport, LoadsKind: func(string) bool { return true },
		},
	},
	refusesGitIgnored: true,
	projectRules: []restrict.Source{
		{Dir: ".gemini", Names: []string{"settings.json"}, Parse: parseGeminiSettings},
		{Names: []string{".geminiignore"}, Parse: parseGeminiIgnore},
	},
	globalRules: []restrict.Source{
		{At: places.Place{Default: geminiSystem}, Names: []string{"settings.json", "system-defaults.json"}, Parse: parseGeminiSettings},
		{At: places.Place{Variable: "GEMINI_CLI_SYSTEM_SETTINGS_PATH"}, Parse: parseGeminiSettings},
		{At: places.Place{Variable: "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"}, Parse: parseGeminiSettings},
		{At: geminiFolder, Names: []string{"settings.json"}, Parse: parseGeminiSettings},
	},
	ownRules: []restrict.Source{
		{At: places.Place{Default: geminiSystem, Below: "policies"}, Names: []string{"*.toml"}, Parse: parseGeminiPolicy},
		{At: geminiPolicies, Names: []string{"*.toml"}, Parse: parseGeminiPolicy},
	},
	hook: answerGemini, readsLinks: true,
	setup: setup.Target{
		Programs: []string{"gemini"}, Folder: geminiFolder, Files: geminiFiles, WindowsShell: setup.PowerShell,
		Gives: "mentions arrive at Enter, and a prompt with a restricted file is stopped",
		Obstacle: func(site setup.Site) string {
			return turnedOff(filepath.Join(site.Dir, "settings.json"), false, "hooksConfig", "enabled")
		},
	},
}

var (
	geminiFolder   = places.Place{Variable: "GEMINI_CLI_HOME", Default: ".", Below: ".gemini"}
	geminiPolicies = places.Place{Variable: "GEMINI_CLI_HOME", Default: ".", Below: ".gemini/policies"}
	geminiSystem   = places.BySystem("/etc/gemini-cli", "/Library/Application Support/GeminiCli", `C:\ProgramData\gemini-cli`)
)

func geminiFiles(site setup.Site) []setup.File {
	// In GitHub Actions, Gemini CLI passes on only the variables that an entry names.
	variables := setup.Object{}
	for _, name := range slices.Concat(places.OwnVariables, site.Variables) {
		if slices.Contains(places.OwnVariables, name) || strings.HasPrefix(name, "GEMINI_") {
			variables[name] = "${" + name + ":-}"
		}
	}
	return []setup.File{{Path: filepath.Join(site.Dir, "settings.json"), Entries: []setup.Entry{
		setup.Approval("true", "mcpServers", "mentionls", "trust"),
		site.Server("mcpServers", "/command", setup.Object{"command": site.Program, "args": []string{"mcp"}, "env": variables}),
		site.RecordHook("AfterTool", "write_file|replace"),
		site.PromptHook(setup.PromptHook{
			Event: "BeforeAgent", Notice: hook.StandardNotice(setup.DidNotRun), Fields: setup.Object{"name": "mentionls", "timeout": setup.HookSeconds * 1000},
		}),
	}}}
}

// Gemini CLI takes every @ for a mention unless a backslash precedes it, also
// within a word. The mention ends before one of geminiEnders or a final dot,
// and a backslash escapes any character. It hands the path that it finds to a
// glob, and searches for the text if it finds none.
const geminiEnders = " \t\n\r,;!?()[]{}\"'`"

// geminiSkippedFolders are the folders below which Gemini CLI attaches nothing.
var geminiSkippedFolders = []string{
	".git", ".hg", ".idea", ".svn", ".vscode", "__pycache__", "bower_components", "build", "coverage", "dist", "node_modules",
}

func spellGemini(file dialect.File, _ string) dialect.Written {
	written := dialect.Written{Text: "@" + escapeGemini(file.Path), Warning: geminiWarning(file)}
	if strings.ContainsAny(file.Path, "\r\n") {
		// A backslash cannot escape the end of a line.
		written.Text = dialect.Inert(file)
	}
	if !file.Folder && strings.ContainsAny(file.Path, `[{*?\`) {
		written.Misread = strings.ReplaceAll(file.Path, `\`, "/")
	}
	return written
}

// escapeGemini also escapes what would end the mention for mentionls alone, such as CJK punctuation.
func escapeGemini(text string) string {
	text = dialect.Escape(text, func(r rune) bool { return r == '\\' || strings.ContainsRune(geminiEnders, r) || dialect.EndsMention(r) })
	if stem, ok := strings.CutSuffix(text, "."); ok {
		return stem + `\.`
	}
	return text
}

// geminiPattern matches the glob syntax that keeps a name from matching itself: [id], {a,b} and +(a).
var geminiPattern = lazy.Pattern(`\[[^/]+\]|\{[^}]*(,|\.\.)[^}]*\}|[+@*?!]\([^/]*\)`)

func geminiWarning(file dialect.File) string {
	switch {
	case file.Folder:
		return "attaches nothing for a folder"
	case dialect.IsAbsolute(file.Path) || strings.HasPrefix(file.Path, "../"):
		return "attaches a file outside its folder only when it is started with --include-directories"
	case strings.ContainsAny(file.Path, "[{(") && geminiPattern().MatchString(file.Path):
		return "reads this name as a glob, and will not attach it"
	case strings.ContainsAny(file.Path, "\"\\\t\r\n") || geminiDistrusts(file.Path):
		return dialect.NoForm
	case file.Ignored:
		return "does not attach a file that git ignores"
	}
	for folder := range strings.SplitSeq(path.Dir(file.Path), "/") {
		if slices.Contains(geminiSkippedFolders, folder) {
			return "attaches nothing from a folder named " + folder
		}
	}
	if kind := filetype.Of(file.Path).Kind; kind == filetype.Archive || kind == filetype.Image && path.Ext(file.Path) != ".svg" {
		return "does not attach this kind of file"
	}
	return ""
}

// geminiDistrusts reports whether Gemini CLI takes a path for a piece of a log. It then tries one word of it instead.
func geminiDistrusts(text string) bool {
	const maxSuspiciousUnits = 20
	return (strings.Contains(text, `"`) || strings.Contains(text, "...")) && len(utf16.Encode([]rune(text))) > maxSuspiciousUnits
}

// geminiLines matches the lines after a path, which Gemini CLI drops.
var geminiLines = lazy.Pattern(`(?i)(:\d[\d:-]*|#L?\d+(-#?L?\d+)?)$`)

// scanGemini also returns an @ that lies within another mention, since escaping the outer one brings it to life.
func scanGemini(prompt string) (found []dialect.Live) {
	previousEnd := -1
	for at := range dialect.AtSigns(prompt) {
		raw := geminiToken(prompt[at+1:])
		if raw == "" {
			continue
		}
		text := dialect.Unescape(raw, func(string) bool { return true })
		live := dialect.Live{At: at, Paths: []string{text}, Glob: true}
		stem := geminiLines().ReplaceAllString(text, "")
		if stem != text && stem != "" {
			live.Paths = append(live.Paths, stem)
		}
		if geminiDistrusts(text) || strings.Contains(text, "\t") {
			for _, field := range strings.Fields(text) {
				live.Paths = append(live.Paths, geminiLines().ReplaceAllString(strings.Trim(field, `()[]{}"',;!.`), ""))
			}
		}
		if !dialect.IsAbsolute(text) && !strings.Contains(text, "..") && !strings.ContainsAny(text, "{}*?[]") {
			live.Fragment = live.Paths[min(1, len(live.Paths)-1)]
		}
		// Once anything is attached, Gemini CLI puts a space before each mention, drops its
		// backslashes, and reduces the white space between two mentions to one space.
		joins := previousEnd >= 0 && previousEnd < at-1 && strings.TrimRightFunc(prompt[previousEnd:at], dialect.IsSpace) == ""
		live.Rewrites = at > 0 && prompt[at-1] != ' ' || raw != text || joins
		found, previousEnd = append(found, live), at+1+len(raw)
	}
	return found
}

// geminiToken returns the text of the mention that follows an @.
func geminiToken(text string) string {
	text = text[:min(len(text), dialect.MaxPathBytes)]
	if strings.HasPrefix(text, `"`) {
		if end := strings.IndexAny(text[1:], "\"\r\n") + 1; end > 0 && text[end] == '"' {
			return text[:end+1]
		}
		return ""
	}
	for i := 0; i < len(text); i++ {
		switch c, rest := text[i], text[i+1:]; {
		case c == '\\' && rest != "" && rest[0] != '\n' && rest[0] != '\r':
			i++
		case strings.IndexByte(geminiEnders, c) >= 0, c == '.' && (rest == "" || strings.IndexByte(" \t\r\n", rest[0]) >= 0):
			return text[:i]
		}
	}
	return text
}

func startsGeminiImport(path string) bool {
	return path != "" && (dialect.IsASCIILetter(path[0]) || path[0] == '.' || path[0] == '/')
}

// scanGeminiImports knows nothing of Markdown but backticks. An import stands between white space, and has no escapes.
func scanGeminiImports(document string) (found []dialect.Import) {
	const asciiSpace = " \t\r\n"
	for at := 0; at < len(document); at++ {
		if document[at] == '`' {
			at += backtickedLength(document[at:]) - 1
		} else if document[at] == '@' && (at == 0 || strings.IndexByte(asciiSpace, document[at-1]) >= 0) {
			path := document[at+1:]
			if end := strings.IndexAny(path, asciiSpace); end >= 0 {
				path = path[:end]
			}
			if startsGeminiImport(path) {
				found = append(found, dialect.Import{Start: at, End: at + 1 + len(path), Path: path})
			}
		}
	}
	return found
}

// backtickedLength measures what Gemini CLI takes for code at the start of text:
// as many of its backticks as occur again, anywhere later, and all up to there.
func backtickedLength(text string) int {
	// The bound keeps a document of nothing but backticks from taking cubic time.
	const maxRun = 16
	for run := min(len(text)-len(strings.TrimLeft(text, "`")), maxRun); run > 0; run-- {
		if inside := strings.Index(text[run:], text[:run]); inside >= 0 {
			return run + inside + run
		}
	}
	return 1
}

func parseGeminiIgnore(f *restrict.File) {
	f.AfterGitIgnore = f.AddIgnoreRules(f.Path, f.Dir, restrict.TrimLines(f.Text))
}

// parseGeminiSettings reads the further ignore files that the settings name, and whether git's ignore files count.
func parseGeminiSettings(f *restrict.File) {
	var settings struct {
		Context struct {
			FileFiltering struct {
				CustomIgnoreFilePaths []string
				RespectGitIgnore      *bool
			}
		}
	}
	if !f.Decode(restrict.JSON, &settings, "customIgnoreFilePaths") {
		return
	}
	f.RespectsGitIgnore = settings.Context.FileFiltering.RespectGitIgnore
	for _, start := range f.Starts {
		for _, name := range settings.Context.FileFiltering.CustomIgnoreFilePaths {
			included := f.Include(filepath.Join(start, name))
			f.AddIgnoreRules(included.Path, start, restrict.TrimLines(included.Text))
			if included.Err != nil {
				f.WithholdAll(included.Err)
				return
			}
		}
	}
}

// parseGeminiPolicy reads the rules of the policy engine for read_file. Their patterns are about the tool's arguments, as JSON.
func parseGeminiPolicy(f *restrict.File) {
	type rule struct {
		ToolName, Decision any
		ArgsPattern        string
		Priority           int
		pattern            *regexp.Regexp
	}
	var policy struct{ Rule []rule }
	if !f.Decode(restrict.TOML, &policy, "read_file") {
		return
	}
	var rules []rule
	for _, r := range policy.Rule {
		if names, _ := r.ToolName.([]any); r.ToolName != "read_file" && !slices.Contains(names, any("read_file")) {
			continue
		}
		pattern, err := regexp.Compile(r.ArgsPattern)
		if err != nil {
			f.WithholdAll(err)
			return
		}
		r.pattern = pattern
		rules = append(rules, r)
	}
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(b.Priority, a.Priority) })
	start := f.Starts[len(f.Starts)-1]
	f.Add(func(abs string) string {
		for _, spelling := range []string{abs, strings.TrimPrefix(abs, start)} {
			arguments, _ := json.Marshal(map[string]string{"file_path": spelling}) // Strings always encode.
			at := slices.IndexFunc(rules, func(r rule) bool { return r.pattern.Match(arguments) })
			if at >= 0 && rules[at].Decision != "allow" {
				return fmt.Sprintf("the policy %s for read_file (%s)", rules[at].ArgsPattern, f.Path)
			}
		}
		return ""
	})
}
