package agents

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/restrict"
)

// tree writes files below a scratch folder, whose "home" is the caller's and whose "root" is a work tree. TOP stands for that folder.
func tree(t *testing.T, files map[string]string) (top string) {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	write(t, top, "root/.git/HEAD", "")
	// Claude Code's "//" comes before a path that has no colon after its drive.
	places := strings.NewReplacer("//TOP", "//"+strings.TrimPrefix(strings.Replace(filepath.ToSlash(top), ":", "", 1), "/"), "TOP", filepath.ToSlash(top))
	for name, content := range files {
		write(t, top, name, places.Replace(content))
	}
	return top
}

func write(t *testing.T, top, name, content string) {
	t.Helper()
	path := filepath.Join(top, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func callerIn(top, agent string, env ...string) Caller {
	c := Caller{Agent: agent, Dir: filepath.Join(top, "root"), Env: []string{"HOME=" + filepath.Join(top, "home")}}
	for _, variable := range env {
		c.Env = append(c.Env, strings.ReplaceAll(variable, "TOP", top))
	}
	return c
}

func expect(t *testing.T, rules *restrict.Rules, open, closed string) {
	t.Helper()
	for file := range strings.FieldsSeq(open) {
		if rule := rules.Restriction(file); rule != "" {
			t.Errorf("%s is withheld by %s", file, rule)
		}
	}
	for file := range strings.FieldsSeq(closed) {
		if rules.Restriction(file) == "" {
			t.Errorf("%s is not withheld", file)
		}
	}
}

type files = map[string]string

const codexProfile = "default_permissions = 'p'\n[permissions.p]\nextends = ':workspace'\n[permissions.p.filesystem]\n"

const geminiPolicy = "[[rule]]\ntoolName = ['read_file']\nargsPattern = 'vault/'\ndecision = 'deny'"

var ruleCases = []struct {
	name, agent  string
	env          []string
	files        files
	open, closed string
}{
	{
		name:  "Claude Code's relative patterns match at any depth, and have exceptions",
		files: files{"root/.claude/settings.json": `{"permissions": {"deny": ["Read(./*.sql)", "Read(#n)", "Read(!ok.sql)", "Read(/top)", "Read(d/**)", "Read(!d/a)"], "ask": ["Read(q)"]}}`},
		open:  "ok.sql a/top n", closed: "a.sql a/B.SQL #n top/a d/a a/d/a q",
	},
	{name: "asking before every read names no file", files: files{"home/.claude/settings.json": `{"permissions": {"ask": ["Read"]}}`}, open: "a"},
	{name: "denying every read", files: files{"root/.claude/settings.json": `{"permissions": {"deny": ["Read"]}}`}, closed: "a"},
	{
		name: "the caller's own profile", env: []string{"CLAUDE_CONFIG_DIR=TOP/work"},
		files: files{"home/.claude/settings.json": `{"permissions": {"deny": ["Read(a)"]}}`, "work/settings.json": `{"permissions": {"deny": ["Read(b)", "Read(//TOP/root/c)", "Read(~/../root/d)"]}}`},
		open:  "a x/c", closed: "b c d",
	},
	{
		name:  "Codex's longest path decides",
		files: files{"home/.codex/config.toml": codexProfile + "'TOP' = 'deny'\n':workspace_roots' = { v = 'deny', 'v/w' = 'write', '**/*.sql' = 'deny' }"},
		open:  "a x/v/a v/w/a", closed: "v/a a.sql v/w/a.sql",
	},
	{
		name:  "a project chooses one of the user's Codex profiles",
		files: files{"home/.codex/config.toml": "permissions.q.filesystem.':workspace_roots'.v = 'deny'\npermissions.r.filesystem.':workspace_roots'.a = 'deny'", "root/.codex/config.toml": "default_permissions = 'q'"},
		open:  "a", closed: "v/a",
	},
	{
		name:  "opencode's last match decides, and its star spans folders",
		files: files{"root/opencode.json": `{"permission": {"*": "ask", "read": {"p/*": "deny", "p/ok": "allow", "?.ask": "ask"}}}`},
		open:  "a p/ok x/p/a a.env.js", closed: "p/x/a a.ask",
	},
	{name: "a rule for all of opencode's tools binds no other caller", files: files{"home/.config/opencode/opencode.json": `{"permission": "deny"}`}, open: "a"},
	{name: "but binds opencode", agent: "opencode", files: files{"home/.config/opencode/opencode.json": `{"permission": "deny"}`}, closed: "a"},
	{name: "opencode's defaults", agent: "opencode", env: []string{`OPENCODE_PERMISSION={"read": {"v": "deny"}}`}, open: "a .env.example", closed: "a.env.js v"},
	{
		name:  "Gemini CLI's ignore files bind everyone, and git's nobody else",
		files: files{"home/.gemini/settings.json": `{"context": {"fileFiltering": {"customIgnoreFilePaths": ["more"]}}}`, "root/more": " m ", "root/.geminiignore": "  g/\r\n", "root/.gitignore": "i"},
		open:  "i", closed: "m g/a",
	},
	{
		name: "what git ignores is closed to Gemini CLI", agent: "gemini",
		files: files{"root/.gitignore": "*.log\nw", "root/s/.gitignore": "!k.log", "root/.git/info/exclude": "e", "root/.geminiignore": "!w", ".gitignore": "*"},
		open:  "a s/k.log w", closed: "a.log s/a.log e",
	},
	{
		name: "Gemini CLI can be told to read what git ignores", agent: "gemini",
		files: files{"root/.gitignore": "a", "home/.gemini/settings.json": `{"context": {"fileFiltering": {"respectGitIgnore": false}}}`}, open: "a",
	},
	{name: "another agent's ignore file makes no exception for Gemini CLI", agent: "gemini", files: files{"root/.gitignore": "a", "root/.qwenignore": "!a"}, closed: "a"},
	{name: "Gemini CLI's policies", agent: "gemini", files: files{"home/.gemini/policies/p.toml": geminiPolicy}, open: "b", closed: "vault/a"},
	{name: "Gemini CLI's policies bind no other caller", files: files{"home/.gemini/policies/p.toml": geminiPolicy}, open: "vault/a"},
	{
		name: "opencode's variables name a file and hold a config", env: []string{"OPENCODE_CONFIG=TOP/o.json", `OPENCODE_CONFIG_CONTENT={"permission": {"read": {"VALUE": "deny"}}}`},
		files: files{"o.json": `{"permission": {"read": {"~/../root/x": "allow", "b": "deny"}}}`}, open: "a", closed: "b VALUE",
	},
	{name: "Cline's includes", files: files{"root/.clineignore": "a\n!include more\n", "root/more": "b"}, open: "c", closed: "a b"},
	{name: "an empty .aiexclude", files: files{"root/s/.aiexclude": ""}, open: "a", closed: "s/a"},
	{name: "Zed's private files", files: files{"root/.zed/settings.json": "{\"private_files\": [\"**/p/*.txt\"], // ours\n}"}, open: "a.crt", closed: "x/p/a.txt"},
	{name: "Zed's defaults", agent: "zed", open: "a", closed: "a.crt"},
	{
		name: "only an ignore file that stops reading counts",
		files: files{"root/.aiignore": "a", "root/.codeiumignore": "b", "root/.kilocodeignore": "c", "root/.kiroignore": "d", "root/.qwenignore": " e",
			"root/.aiderignore": "x", "root/.augmentignore": "y", "root/.continueignore": "z"},
		open: "x y z", closed: "a b c d e",
	},
	{name: "a rule that was saved as Windows-1252", files: files{"root/.cursorignore": "donn\xe9es/"}, open: "a", closed: "données/a"},
	{name: "a rule that was saved as UTF-16", files: files{"root/.aiignore": "\xff\xfea\x00\r\x00\n\x00"}, open: "b", closed: "a"},
	{name: "broken settings with a rule in them", files: files{"root/s/opencode.json": `{"permission": {"read": {"p": "deny"`}, open: "a", closed: "s/a"},
	{name: "broken by too many choices", files: files{"root/s/.codex/config.toml": codexProfile + "'" + strings.Repeat("{,}", 40) + "v' = 'deny'"}, open: "a", closed: "s/a"},
	{name: "broken settings with none", files: files{"home/.codex/config.toml": "model = "}, open: "a"},
}

func TestEachAgentsRulesAreReadAsItReadsThem(t *testing.T) {
	for _, c := range ruleCases {
		t.Run(c.name, func(t *testing.T) {
			top := tree(t, c.files)
			root, caller := filepath.Join(top, "root"), callerIn(top, c.agent, c.env...)
			rules := caller.Rules(root, true, nil)
			expect(t, rules, c.open, c.closed)
			if problems := rules.Problems(); (problems != nil) != strings.HasPrefix(c.name, "broken") {
				t.Errorf("the problems are %q", problems)
			}
			expect(t, caller.Rules(root, false, nil), c.open+" "+c.closed, "")
		})
	}
}

func TestSettingsThatAppearLaterApply(t *testing.T) {
	top := tree(t, nil)
	rules := callerIn(top, "").Rules(filepath.Join(top, "root"), true, nil)
	expect(t, rules, "a b", "")
	version := rules.Recheck()
	write(t, top, "home/.gemini/settings.json", `{"context": {"fileFiltering": {"customIgnoreFilePaths": ["more"]}}}`)
	write(t, top, "root/more", "a")
	if rules.Recheck() == version {
		t.Error("the version is the same")
	}
	expect(t, rules, "b", "a")
	write(t, top, "root/more", "a\nb")
	rules.Expire()
	expect(t, rules, "", "a b")
}

func TestEveryFileOfADropInFolderCounts(t *testing.T) {
	top := tree(t, files{"managed/10-a.json": `{"permissions": {"deny": ["Read(a)"]}}`, "managed/b.txt": `{"permissions": {"deny": ["Read(b)"]}}`})
	dropIn := claude.globalRules[slices.IndexFunc(claude.globalRules, func(s restrict.Source) bool { return s.At.Below == "managed-settings.d" })]
	dropIn.At = places.Place{Default: filepath.Join(top, "managed")}
	register(t, &agent{name: "managed", globalRules: []restrict.Source{dropIn}})
	rules := callerIn(top, "").Rules(filepath.Join(top, "root"), true, nil)
	expect(t, rules, "b", "a")
}

func TestCallersShareAKeyOnlyIfTheSameRulesBindThem(t *testing.T) {
	top := tree(t, nil)
	root, below := filepath.Join(top, "root"), callerIn(top, "codex")
	below.Dir = filepath.Join(root, "sub")
	for _, c := range []Caller{callerIn(top, ""), callerIn(top, "claude"), callerIn(top, "codex", "XDG_CONFIG_HOME=TOP/home/.config", "PATH=/bin")} {
		if key := c.Key(root); key != "" {
			t.Errorf("%+v has the key %s", c, key)
		}
	}
	seen := map[string]bool{"": true}
	for _, c := range []Caller{below, callerIn(top, "gemini"), callerIn(top, "opencode"), callerIn(top, "", "CODEX_HOME=/a"), callerIn(top, "", "CODEX_HOME=/b"), callerIn(top, "", "OPENCODE_PERMISSION={}")} {
		if seen[c.Key(root)] {
			t.Errorf("%+v has another's key", c)
		}
		seen[c.Key(root)] = true
	}
}

// FuzzSettings holds that no text makes a parser, or the rules that it returns, fail.
func FuzzSettings(f *testing.F) {
	for _, c := range ruleCases {
		for _, text := range c.files {
			f.Add(text, "v/a.sql")
		}
	}
	caller := callerIn(f.TempDir(), "opencode")
	f.Fuzz(func(t *testing.T, text, file string) {
		for _, parse := range []restrict.Parser{parseClaudeSettings, parseCodexConfig, parseGeminiPolicy, parseOpencodeConfig, parseZedSettings} {
			options := caller.options(caller.Dir)
			options.Global = []restrict.Source{{Origin: "settings", Text: strings.ToValidUTF8(text, "\ufffd"), Parse: parse, IsCallers: true}}
			if rule := restrict.New(caller.Dir, options).Restriction(path.Base(file)); rule != "" && !strings.Contains(rule, "settings") {
				t.Errorf("the rule %q does not name its file", rule)
			}
		}
	})
}
