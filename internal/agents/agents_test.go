package agents

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/restrict"
	"github.com/mentionls/mentionls/internal/setup"
)

// register adds an agent until the test ends.
func register(t *testing.T, a *agent) {
	before := known
	known = append(slices.Clone(known), a)
	t.Cleanup(func() { known = before })
}

func TestANewAgentIsOneValue(t *testing.T) {
	folder := places.Place{Variable: "ACME_HOME", Default: ".acme"}
	register(t, &agent{
		name: "acme", label: "Acme", clientName: "acme-cli", textOnly: true, authorWords: []string{"roadrunner"},
		instructions: []string{"ACME.md"}, personal: []string{"ACME.mine.md"}, folders: usualFolders(".acme"),
		isPrompt: func(path string) bool { return filepath.Base(path) == "acme-prompt" },
		dialect: &dialect.Traits{
			Name: "acme", Agent: "Acme", Lines: dialect.LineForm{Start: "~", Through: ".."}, Imports: &dialect.Imports{Files: []string{"ACME.md"}},
			Spell: func(file dialect.File, place string) dialect.Written {
				return dialect.Written{Text: "@@" + file.Path + place}
			},
		},
		projectRules: ruleFile(".acmeignore", restrict.IgnoreFile),
		globalRules:  []restrict.Source{{At: folder, Names: []string{"deny"}, Parse: restrict.IgnoreFile}},
		ownRules:     []restrict.Source{{Origin: "Acme's default", Text: "c", Parse: restrict.IgnoreFile}},
		setup: setup.Target{Programs: []string{"acme"}, Folder: folder, Files: func(site setup.Site) []setup.File {
			return []setup.File{{Path: filepath.Join(site.Dir, "acme.json"), Entries: []setup.Entry{site.RecordHook("Wrote", "*")}}}
		}},
	})

	if got := Dialect("acme").Write(dialect.File{Path: "a", Range: &capabilities.Range{StartLine: 1, EndLine: 2}}).Text; got != "@@a~1..2" {
		t.Errorf("its mention is %s", got)
	}
	client, textOnly := OfClient("acme-cli")
	for what, holds := range map[string]bool{
		"prompt file":       OfPrompt("acme-prompt") == "acme",
		"command":           slices.Contains(InTerminal(), "acme"),
		"imports":           ImportsOf("a/ACME.md") == Dialect("acme").Imports,
		"instruction files": IsInstructions("a/ACME.md") && IsInstructions(".acme/skills/a/b.md"),
		"personal file":     IsInstructions("ACME.mine.md") && slices.Contains(PersonalFiles(), "ACME.mine.md"),
		"rule file":         IsRuleFile("a/.acmeignore") && slices.Contains(RuleFiles(), ".acmeignore"),
		"client":            client == "acme" && textOnly,
		"signature":         OfAuthor("Acme Roadrunner <a@example.com>") == "acme",
	} {
		if !holds {
			t.Errorf("its %s went unnoticed", what)
		}
	}

	top := tree(t, files{"root/.acmeignore": "a", "moved/deny": "b"})
	root := filepath.Join(top, "root")
	expect(t, callerIn(top, "", "ACME_HOME=TOP/moved").Rules(root, true, nil), "c", "a b")
	expect(t, callerIn(top, "acme").Rules(root, true, nil), "b", "a c")
	if callerIn(top, "acme").Key(root) == "" || callerIn(top, "", "ACME_HOME=TOP/moved").Key(root) == "" {
		t.Error("callers under its rules share the usual key")
	}

	path := scratchFile(t, ".acme/acme.json", "{}")
	if err := connect(t, "acme", false); err != nil || !strings.Contains(contentOf(path), "record --agent acme") || !strings.Contains(connections(), "Acme is connected") {
		t.Errorf("its settings are %s: %v", contentOf(path), err)
	}
	path = scratchFile(t, ".codex/config.toml", "")
	if err := connect(t, "codex", false); err != nil || !strings.Contains(contentOf(path), "ACME_HOME") {
		t.Errorf("Codex does not pass on its variable in %s: %v", contentOf(path), err)
	}
}

func TestTheProtocolHasExactlyTheAgentsDialects(t *testing.T) {
	var names []capabilities.Dialect
	for _, traits := range Dialects() {
		names = append(names, traits.Name)
	}
	slices.Sort(names)
	if !slices.Equal(names, slices.Sorted(slices.Values(capabilities.Dialects()))) {
		t.Errorf("the agents have %s, and capabilities.Dialects has %s", names, capabilities.Dialects())
	}
	if Dialect("").Name != capabilities.Claude || Dialect("unknown").Name != capabilities.Claude {
		t.Error("the default dialect is not claude")
	}
}

func TestEachAgentsPartsAgree(t *testing.T) {
	seen := map[string]bool{"": true}
	for _, a := range known {
		if seen[a.name] {
			t.Errorf("the name %q is empty or taken", a.name)
		}
		seen[a.name] = true
		if a.label == "" && (a.setup.Files != nil || a.refusesGitIgnored) || a.dialect == nil && a.isPrompt != nil {
			t.Errorf("%s lacks a label or a dialect that another part needs", a.name)
		}
		if a.dialect == nil || a.dialect.Imports == nil {
			continue
		}
		if imports := a.dialect.Imports; imports.Dialect != a.dialect.Name || !slices.Contains(a.instructions, imports.Files[0]) {
			t.Errorf("%s has the imports of %s, in %s", a.name, imports.Dialect, imports.Files)
		}
	}
}

func TestEveryVariableReachesTheDaemon(t *testing.T) {
	t.Setenv("SOME_API_KEY", "private")
	for _, name := range variables() {
		t.Setenv(name, "value")
		if !slices.Contains(places.CallerEnv(), name+"=value") {
			t.Errorf("%s is not passed on; add a word of its name to settingsWords in package places", name)
		}
	}
	if slices.Contains(places.CallerEnv(), "SOME_API_KEY=private") {
		t.Error("a key is passed on")
	}
}

func TestInstructionFiles(t *testing.T) {
	for want, paths := range map[bool]string{
		true: "AGENTS.md a/CLAUDE.local.md .roorules-code .clinerules .clinerules/a.txt a/.claude/commands/b/c.MD .roo/rules-code/a .agents/skills/a/b.md " +
			".cursor/rules/a.mdc .github/prompts/a.md .junie/a.md .gemini/commands/a.toml a/.gemini/commands/b/c.toml",
		false: "README.md claude.md .claude/a.md .claude/rules-a.md .claude/commands/a.toml .claude/skills/a.txt .github/workflows/a.md x.claude/rules/a.md docs/rules/a.md",
	} {
		for path := range strings.FieldsSeq(paths) {
			if IsInstructions(path) != want {
				t.Errorf("IsInstructions(%s) is not %t", path, want)
			}
		}
	}
}

func TestOnlySomeInstructionFilesImport(t *testing.T) {
	for file, want := range map[string]bool{"CLAUDE.md": true, "api/CLAUDE.local.md": true, "/work/GEMINI.md": true, "AGENTS.md": false, "CLAUDE.md/notes.md": false} {
		if got := ImportsOf(file) != nil; got != want {
			t.Errorf("%s: got %t", file, got)
		}
	}
}

func TestRuleFiles(t *testing.T) {
	for want, paths := range map[bool]string{true: ".mentionls.toml a/.claude a/.claude/settings.json opencode.jsonc a/.rooignore", false: "settings.json .claude/a.json .aiderignore"} {
		for path := range strings.FieldsSeq(paths) {
			if IsRuleFile(path) != want {
				t.Errorf("IsRuleFile(%s) is not %t", path, want)
			}
		}
	}
}

func TestPromptFiles(t *testing.T) {
	temp := t.TempDir()
	for _, variable := range []string{"TMPDIR", "TMP"} {
		t.Setenv(variable, temp)
	}
	t.Setenv("CODEX_HOME", filepath.Join(temp, "moved"))
	for path, want := range map[string]capabilities.Dialect{
		"claude-prompt-1.md": capabilities.Claude, "gemini-edit-1/buffer.txt": capabilities.Gemini, "1700000000000.md": capabilities.Opencode,
		".codex/editor/a.md": capabilities.Codex, "moved/editor/a.md": capabilities.Codex,
		"editor/a.md": "", "buffer.txt": "", "missing/1700000000000.md": "",
	} {
		if got := OfPrompt(filepath.Join(temp, path)); got != want {
			t.Errorf("%s is the prompt of %q, not of %q", path, got, want)
		}
	}
}

func TestAuthors(t *testing.T) {
	for person, want := range map[string]string{
		"Claude Opus 4 <a@example.com>": "claude", "copilot-swe-agent[bot] <a@example.com>": "copilot", "Cursor Agent <a@example.com>": "cursor",
		"Claude Opus 4.5 (1M context) <noreply@example.com>": "claude", "Codex <codex@example.com>": "codex",
		"gemini-code-assist[bot] <a@example.com>": "gemini", "dev <cursor@example.com>": "",
		"Gemini Anything <noreply@example.com>": "gemini", "Claude Martin <a@example.com>": "", "Zed <a@example.com>": "",
	} {
		if got := OfAuthor(person); got != want {
			t.Errorf("%s is %q, not %q", person, got, want)
		}
	}
}
