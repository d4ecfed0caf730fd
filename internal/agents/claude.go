package agents

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/restrict"
	"github.com/mentionls/mentionls/internal/setup"
)

var claude = agent{
	name: "claude", label: "Claude Code", clientName: "claude-code", textOnly: true, authorWords: []string{"anthropic", "haiku", "opus", "sonnet"},
	instructions: []string{"CLAUDE.md"}, personal: []string{"CLAUDE.local.md"}, folders: usualFolders(".claude"),
	isPrompt: func(path string) bool {
		return strings.HasPrefix(filepath.Base(path), "claude-prompt-") && filepath.Ext(path) == ".md"
	},
	dialect: &dialect.Traits{
		Name: capabilities.Claude, Agent: "Claude Code", AttachesMedia: true, Lines: claudeLines, Spell: spellClaude, Scan: scanClaude,
		// It gives up at 25,000 tokens, which it first estimates at four bytes each.
		MaxBytes: 100_000,
		Imports: &dialect.Imports{
			Dialect: capabilities.Claude, Agent: "Claude Code", Files: []string{"CLAUDE.md", "CLAUDE.local.md"}, MaxDepth: 4, LeavesProject: true,
			Lines: claudeLines, CanStart: startsClaudeImport, LoadsKind: claudeLoadsKind, Scan: scanClaudeImports,
		},
	},
	projectRules: []restrict.Source{{Dir: ".claude", Names: []string{"settings.json", "settings.local.json"}, Parse: parseClaudeSettings}},
	globalRules: []restrict.Source{
		{At: places.Place{Default: claudeSystem}, Names: []string{"managed-settings.json"}, Parse: parseClaudeSettings},
		{At: places.Place{Default: claudeSystem, Below: "managed-settings.d"}, Names: []string{"*.json"}, Parse: parseClaudeSettings},
		// The second file is Claude Code's copy of what a company manages from its servers.
		{At: claudeFolder, Names: []string{"settings.json", "remote-settings.json"}, Parse: parseClaudeSettings},
	},
	hook: answerClaude, readsText: true,
	setup: setup.Target{
		Programs: []string{"claude"}, Folder: claudeFolder, Files: claudeFiles,
		Gives: "mentions arrive at Enter, and the popup is ranked by the draft, or by the conversation alone where modules are off",
		Obstacle: func(site setup.Site) string {
			return turnedOff(filepath.Join(site.Dir, "settings.json"), true, "disableAllHooks")
		},
	},
}

var (
	claudeFolder = places.Place{Variable: "CLAUDE_CONFIG_DIR", Default: ".claude"}
	claudeState  = places.Place{Variable: "CLAUDE_CONFIG_DIR", Default: ".", Below: ".claude.json"}
	claudeSystem = places.BySystem("/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`)
	claudeLines  = dialect.LineForm{Start: "#L", Through: "-"}
)

func claudeFiles(site setup.Site) (files []setup.File) {
	server := []setup.Entry{site.Server("mcpServers", "/command", setup.Object{"type": "stdio", "command": site.Program, "args": []string{"mcp"}})}
	// Claude Code goes on using the file of its first versions wherever that exists.
	oldState := filepath.Join(site.Dir, ".config.json")
	if _, err := os.Stat(oldState); err == nil {
		files = append(files, setup.File{Path: oldState, Entries: server})
	}
	approval := setup.Approval(`"mcp__mentionls"`, "permissions", "allow")
	approval.InList = true
	settings := []setup.Entry{site.Command("the file picker", "fileSuggestion", "suggest"), site.RecordHook("PostToolUse", "Edit|Write|NotebookEdit"), approval}
	files = append(files,
		setup.File{Path: site.User.Path(claudeState), Entries: server, IsHidden: files != nil},
		setup.File{Path: filepath.Join(site.Dir, "settings.json"), Entries: append(settings, claudePlainHooks(site)...)})
	return append(files, claudePlugin(site)...)
}

// Claude Code takes an @ for a mention at the start of a prompt, and after white
// space or one of claudeOpeners. Code spans and fences make no difference. An
// unquoted mention runs to white space, and then loses all that follows its last
// ASCII letter, digit or underscore. Quotes know no escapes.
const claudeOpeners = "。、？！"

func spellClaude(file dialect.File, place string) dialect.Written {
	path := file.Path
	if strings.HasPrefix(path, `"`) || strings.HasPrefix(path, "~/") {
		path = "./" + path
	}
	text := path + place
	written, attached := dialect.Written{Text: "@" + text}, claudePath(text)
	// A folder needs no quotes for its slash, since Claude Code finds it without.
	stem := strings.TrimSuffix(text, "/")
	if dialect.BreaksBare(text) || strings.Contains(text, `\`) || stem == "" || !dialect.IsWordByte(stem[len(stem)-1]) {
		written = dialect.QuoteVerbatim(text)
		inQuotes, _, _ := strings.Cut(written.Text[len(`@"`):], `"`)
		attached = claudePath(inQuotes)
	}
	if attached != path || written.Warning != "" {
		written.Warning, written.Misread = dialect.NoForm, glob.Escape(attached)
	}
	return written
}

// claudePath returns the path that Claude Code looks for, given a mention without its @ and quotes.
// It drops lines and one fragment, so "c#sharp.md" gives "c". A text with more # signs stays whole.
func claudePath(text string) string {
	path, fragments, _ := strings.Cut(text, "#")
	first, rest, several := strings.Cut(fragments, "#")
	isLines := len(first) > 1 && first[0] == 'L' && strings.Trim(first[1:], "0123456789-") == ""
	if path == "" || several && (!isLines || strings.Contains(rest, "#")) {
		path = text
	}
	return strings.TrimFunc(path, dialect.IsSpace)
}

func scanClaude(prompt string) (found []dialect.Live) {
	for at := range dialect.AtSigns(prompt) {
		before, _ := utf8.DecodeLastRuneInString(prompt[:at])
		if at > 0 && !dialect.IsSpace(before) && !strings.ContainsRune(claudeOpeners, before) {
			continue
		}
		text, quoted := strings.CutPrefix(prompt[at+1:], `"`)
		if quoted {
			// A quote that is never closed gives no text.
			text = text[:max(0, strings.IndexByte(text, '"'))]
		} else {
			text = strings.TrimRightFunc(dialect.Word(text), func(r rune) bool { return r >= utf8.RuneSelf || !dialect.IsWordByte(byte(r)) })
		}
		if text != "" {
			found = append(found, dialect.Live{At: at, Text: text, Paths: []string{claudePath(text)}})
		}
	}
	return found
}

// claudeExtensions are those that Claude Code was seen to import. It skips others, such as .mdc, .mdx and .tf.
const claudeExtensions = " adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css csv cts cxx" +
	" dart diff edn ejs elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp hrl hs htm html hxx ini" +
	" jade java js json jsx kt kts latex less lhs lock log lua make makefile md mjs ml mli mts org patch php pl pm properties" +
	" proto ps1 pug py pyi pyw r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml zsh "

// extensionOf is like [path.Ext], except that a name such as ".npmrc" has none.
func extensionOf(file string) string { return path.Ext(strings.TrimPrefix(path.Base(file), ".")) }

func claudeLoadsKind(file string) bool {
	extension := extensionOf(file)
	return extension == "" || !strings.Contains(extension, " ") && strings.Contains(claudeExtensions, " "+strings.ToLower(extension[1:])+" ")
}

func startsClaudeImport(path string) bool {
	return path != "" && path != "/" && (dialect.IsWordByte(path[0]) || strings.IndexByte("./-", path[0]) >= 0 || strings.HasPrefix(path, "~/"))
}

// claudeImportToken runs to white space or a backslash, except that a backslash escapes a space.
var claudeImportToken = lazy.Pattern(`^(?:\\ |[^\\\s\v\pZ\x{feff}])*`)

// scanClaudeImports parses Markdown, so "**@a.md**" loads, and "@py/__init__.py" does not: its underscores are emphasis.
func scanClaudeImports(document string) (found []dialect.Import) {
	for _, run := range dialect.TextRuns(document) {
		text := document[run.Start:run.End]
		for at := range dialect.AtSigns(text) {
			if before, _ := utf8.DecodeLastRuneInString(text[:at]); at > 0 && !dialect.IsSpace(before) {
				continue
			}
			written := claudeImportToken().FindString(text[at+1:])
			// The marks of a sentence are dropped only after an extension: "@Makefile." loads nothing.
			if trimmed := strings.TrimRight(written, ".,;:!?)]}"); extensionOf(trimmed) != "" {
				written = trimmed
			}
			if path, _, _ := strings.Cut(strings.ReplaceAll(written, `\ `, " "), "#"); startsClaudeImport(path) {
				found = append(found, dialect.Import{Start: run.Start + at, End: run.Start + at + 1 + len(written), Path: path})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b dialect.Import) int { return cmp.Compare(a.Start, b.Start) })
	return slices.Compact(found)
}

// parseClaudeSettings reads the Read entries of permissions.deny and permissions.ask.
func parseClaudeSettings(f *restrict.File) {
	var settings struct{ Permissions struct{ Deny, Ask []string } }
	lists := &settings.Permissions
	if err := restrict.JSON(f.Text, &settings); err != nil {
		f.Reportf("%s is not valid, so only the entries that can be made out apply: %v", f.Path, err)
		lists.Deny, lists.Ask = restrict.SalvageList(f.Text, "deny"), restrict.SalvageList(f.Text, "ask")
	}
	for _, start := range f.Starts {
		addClaudeRules(f, start, lists.Deny, true)
		addClaudeRules(f, start, lists.Ask, false)
	}
}

// addClaudeRules reads one list. An entry that starts with "!" is an exception to the relative ones before it.
func addClaudeRules(f *restrict.File, start string, entries []string, denies bool) {
	relative := restrict.ParsePatterns(f.Path, start, "")
	for _, entry := range entries {
		written, isRead := strings.CutPrefix(strings.TrimSpace(entry), "Read(")
		written = disk.PatternOf(strings.TrimSuffix(written, ")"))
		// Whoever wants to confirm every read names no file, and Claude Code asks before each of our tools anyway.
		if entry == "Read" || isRead && (written == "" || written == "*") {
			written, isRead = "*", denies
		}
		if !isRead {
			continue
		}
		if base, pattern, ok := claudeAnchor(f.User.Home, start, written); ok {
			anchored := restrict.ParsePatterns(f.Path, base, "")
			anchored.Add(entry, pattern)
			f.Add(anchored.Match)
		} else {
			// Claude Code reads both "./a" and "a/**" as "a", which matches at any depth, and below which nothing can be excepted.
			relative.Add(entry, cmp.Or(strings.TrimSuffix(strings.TrimPrefix(written, "./"), "/**"), "*"))
		}
	}
	f.Add(relative.Match)
}

// claudeAnchor returns the folder that "//a" (absolute), "~/a", "/a" (the project) or "../a" starts from, and the pattern below it.
func claudeAnchor(home, start, written string) (base, pattern string, anchored bool) {
	var absolute string
	switch {
	case strings.HasPrefix(written, "~/"):
		absolute = disk.Slashed(home) + written[len("~/"):]
	case strings.HasPrefix(written, "//") && runtime.GOOS == "windows":
		// Claude Code writes C:\a as //c/a.
		drive, rest, _ := strings.Cut(written[len("//"):], "/")
		absolute = strings.ToUpper(drive) + ":/" + rest
	case strings.HasPrefix(written, "//"):
		absolute = written[len("/"):]
	case strings.HasPrefix(written, "../"):
		absolute = path.Join(start, written)
	default:
		return start, written, strings.HasPrefix(written, "/")
	}
	base, pattern = restrict.SplitAbsolute(absolute)
	return base, "/" + pattern, true
}
