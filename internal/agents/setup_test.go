package agents

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/places"
)

// connect applies a target's plans in a scratch home, and returns their failures.
func connect(t *testing.T, name string, remove bool) error {
	t.Helper()
	program, err := os.Executable()
	chosen, _ := Targets().Choose([]string{name})
	// The marks of our own entries include the program's name.
	link := filepath.Join(os.Getenv("HOME"), "my tools", "mentionls")
	if _, absent := os.Stat(link); absent != nil {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(program, link))
	}
	for _, plan := range chosen[0].Plans(filepath.ToSlash(link), remove) {
		err = errors.Join(err, plan.Err)
		if plan.Err == nil {
			err = errors.Join(err, plan.Apply())
		}
	}
	return err
}

const backupSuffix = ".mentionls.bak"

func connections() (status string) {
	for _, target := range Targets() {
		status += strings.Join(target.Connection(), "\n") + "\n"
	}
	return status
}

func scratchFile(t *testing.T, name, content string) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, variable := range variables() {
		t.Setenv(variable, "")
	}
	path := filepath.Join(home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o640)); err != nil {
		t.Fatal(err)
	}
	return path
}

func contentOf(path string) string {
	raw, _ := os.ReadFile(path)
	return string(raw)
}

var userSettings = []struct{ target, file, content string }{
	{"claude", ".claude/settings.json", "{}"},
	{"claude", ".claude/settings.json", `{"permissions":{"allow":["Bash(ls)"]},"hooks":{"PostToolUse":[]}}`},
	{"claude", ".claude/settings.json", "{\n\t\"fileSuggestion\": {\"type\": \"command\", \"command\": \"other suggest\"}\n}\n"},
	{"gemini", ".gemini/settings.json", "\ufeff{\r\n    // mine\r\n    \"mcpServers\": {\"a\": {}}, // too\r\n}\r\n"},
	{"gemini", ".gemini/settings.json", "\xff\xfe{\x00}\x00"},
	{"gemini", ".gemini/settings.json", ""},
	{"opencode", ".config/opencode/opencode.jsonc", "{ /* none yet */ }"},
	{"opencode", ".config/opencode/opencode.jsonc", "{} // no line end"},
	{"codex", ".codex/config.toml", "# mine\r\nmodel = 'x'\r\n\r\n[mcp_servers.a]\r\ncommand = 'a'\r\n"},
	{"codex", ".codex/config.toml", "model = 'x'"},
}

func TestInitKeepsTheRestAndUndoesExactly(t *testing.T) {
	for _, c := range userSettings {
		path := scratchFile(t, c.file, c.content)
		err := connect(t, c.target, false)
		once := contentOf(path)
		text := string(charset.Decode([]byte(once), charset.Charset{}).UTF8)
		if err != nil || !strings.Contains(text, "mentionls") || contentOf(path+backupSuffix) != c.content {
			t.Errorf("%q became %q: %v", c.content, once, err)
		}
		if strings.Contains(c.content, "\r\n") && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
			t.Errorf("%q has mixed line ends", text)
		}
		if err := connect(t, c.target, false); err != nil || contentOf(path) != once {
			t.Errorf("a second run changed %q to %q: %v", once, contentOf(path), err)
		}
		if err := connect(t, c.target, true); err != nil || contentOf(path) != c.content {
			t.Errorf("undoing gave %q, not %q: %v", contentOf(path), c.content, err)
		}
	}
}

func TestRemovingKeepsWhatWasAddedSince(t *testing.T) {
	path := scratchFile(t, ".gemini/settings.json", "{}")
	err := connect(t, "gemini", false)
	err = errors.Join(err, os.WriteFile(path, []byte(strings.Replace(contentOf(path), "{", `{"theme": "dark",`, 1)), 0o600), connect(t, "gemini", true))
	if got := strings.Join(strings.Fields(contentOf(path)), ""); err != nil || got != `{"theme":"dark"}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAFileThatCannotBeParsedIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ target, file, content, cause string }{
		{"gemini", ".gemini/settings.json", `{"a": `, "not valid JSON"},
		{"gemini", ".gemini/settings.json", `{"mcpServers": []}`, "mcpServers is not an object"},
		{"gemini", ".gemini/settings.json", "{\"a\": \"\xe9\"}", "neither UTF-8"},
		{"codex", ".codex/config.toml", "model = ", "not valid TOML"},
		{"codex", ".codex/config.toml", "mcp_servers = { a = { command = 'a' } }\n", "cannot be edited safely"},
	} {
		path := scratchFile(t, c.file, c.content)
		if err := connect(t, c.target, false); err == nil || !strings.Contains(err.Error(), c.cause) || contentOf(path) != c.content {
			t.Errorf("%q became %q: %v", c.content, contentOf(path), err)
		}
	}
}

func TestALinkStaysALink(t *testing.T) {
	target := scratchFile(t, "dotfiles/codex.toml", "model = 'x'\n")
	link := filepath.Join(os.Getenv("HOME"), ".codex", "config.toml")
	err := errors.Join(os.Mkdir(filepath.Dir(link), 0o755), os.Symlink(target, link), connect(t, "codex", false))
	if to, _ := os.Readlink(link); err != nil || to != target || !strings.Contains(contentOf(target), "[mcp_servers.mentionls]") {
		t.Errorf("the link leads to %q, which holds %q: %v", to, contentOf(target), err)
	}
}

func TestInitApprovesNothing(t *testing.T) {
	for target, file := range map[string]string{"claude": ".claude/settings.json", "gemini": ".gemini/settings.json"} {
		path := scratchFile(t, file, "{}")
		if err := connect(t, target, false); err != nil || strings.Contains(contentOf(path), "allow") || strings.Contains(contentOf(path), "trust") {
			t.Errorf("%s became %s: %v", file, contentOf(path), err)
		}
	}
}

// gone is an absolute path, on Windows too, at which there is nothing.
var gone = filepath.VolumeName(os.TempDir()) + "/gone"

func TestASecondInitChangesOnlyThePathOfAProgramThatIsGone(t *testing.T) {
	const hook = `"hooks": {"AfterTool": [{"matcher": "mine", "hooks": [{"command": "LINE record --agent me --hook >> log", "timeout": 5}]}],
		"BeforeAgent": [{"hooks": [{"command": "LINE hook gemini --root /a"}]}]}`
	for _, c := range []struct{ target, file, content string }{
		{"gemini", ".gemini/settings.json", `{"mcpServers": {"mentionls": {"command": "PATH", "args": ["mcp", "--root", "/a"], "trust": false}}, ` + hook + `}`},
		{"opencode", ".config/opencode/opencode.json", `{"mcp": {"mentionls": {"command": ["PATH", "mcp"], /* off */ "enabled": false}}}`},
		{"codex", ".codex/config.toml", "[mcp_servers.a]\ncommand = '/gone/mentionls'\n[mcp_servers.mentionls]\n# mine\ncommand = 'PATH' # too\nargs = ['mcp']\nenabled = false\n"},
		{"codex", ".codex/config.toml", "mcp_servers.mentionls = { command = 'PATH', args = ['mcp', '--root', '/a'] }\n"},
	} {
		for old, moves := range map[string]bool{gone + " away/mentionls": true, "mentionls-elsewhere": false, gone + "/run-mentionls.sh": false} {
			with := func(program string) string {
				return strings.NewReplacer("PATH", program, "LINE", places.BySystem("", "", "& ")+shellquote.Join(filepath.ToSlash(program))).Replace(c.content)
			}
			path, want := scratchFile(t, c.file, with(old)), with(old)
			if moves {
				want = with(filepath.ToSlash(os.Getenv("HOME")) + "/my tools/mentionls")
			}
			if err := connect(t, c.target, false); err != nil || contentOf(path) != want {
				t.Errorf("got %s\nnot %s: %v", contentOf(path), want, err)
			}
		}
	}
}

// released holds the settings as init of 0.2.0 wrote them.
var released = map[string]string{
	".claude.json": `{"mcpServers": {"mentionls": {"args": ["mcp"], "command": "` + gone + `/mentionls", "type": "stdio"}}}`,
	".claude/settings.json": `{"permissions": {"allow": ["mcp__mentionls"]}, "fileSuggestion": {"command": "` + gone + `/mentionls suggest", "type": "command"},
		"hooks": {"PostToolUse": [{"hooks": [{"command": "` + gone + `/mentionls record --agent claude --hook", "type": "command"}], "matcher": "Edit|Write|NotebookEdit"}]}}`,
	".gemini/settings.json": `{"mcpServers": {"mentionls": {"args": ["mcp"], "command": "` + gone + `/mentionls", "trust": true}},
		"hooks": {"AfterTool": [{"hooks": [{"command": "` + gone + `/mentionls record --agent gemini --hook", "type": "command"}], "matcher": "write_file|replace"}]}}`,
	".codex/config.toml":             "[mcp_servers.mentionls]\nargs = ['mcp']\ncommand = '" + gone + "/mentionls'\n",
	".config/opencode/opencode.json": `{"mcp": {"mentionls": {"command": ["` + gone + `/mentionls", "mcp"], "type": "local"}}}`,
}

func TestReleasedSettingsAreRecognisedUpgradedAndRemoved(t *testing.T) {
	for file, content := range released {
		name := strings.TrimPrefix(strings.TrimPrefix(file, ".config/"), ".")
		name = name[:strings.IndexAny(name, "./")]
		path := scratchFile(t, file, content)
		if err := os.MkdirAll(filepath.Join(os.Getenv("HOME"), ".claude"), 0o755); err != nil {
			t.Fatal(err)
		}
		if status := connections(); !strings.Contains(status, "is connected") {
			t.Errorf("with %s the status is %q", file, status)
		}
		err := connect(t, name, false)
		if got := contentOf(path); err != nil || strings.Contains(got, gone+"/mentionls") || strings.Count(got, "my tools")-strings.Count(got, "' hook ") != strings.Count(content, gone+"/mentionls") {
			t.Errorf("%s was upgraded to %s: %v", file, got, err)
		}
		path = scratchFile(t, file, content)
		if err := connect(t, name, true); err != nil || strings.Contains(contentOf(path), "mentionls") {
			t.Errorf("%s was left as %s: %v", file, contentOf(path), err)
		}
	}
}

func TestAnEarlierApprovalIsPointedOutAndCanBeTakenBack(t *testing.T) {
	for target, file := range map[string]string{"claude": ".claude/settings.json", "gemini": ".gemini/settings.json"} {
		path := scratchFile(t, file, released[file])
		err := connect(t, target, false)
		if status := connections(); err != nil || !strings.Contains(status, "without asking") || !strings.Contains(status, path) {
			t.Errorf("the status is %q: %v", status, err)
		}
		err = errors.Join(connect(t, target, true), connect(t, target, false))
		if status := connections(); err != nil || strings.Contains(status, "without asking") || !strings.Contains(status, "is connected") {
			t.Errorf("afterwards the status is %q: %v", status, err)
		}
	}
}

func TestCodexPassesOnWhereTheRulesAre(t *testing.T) {
	path := scratchFile(t, ".codex/config.toml", released[".codex/config.toml"])
	t.Setenv("MENTIONLS_HOME", t.TempDir())
	if status := connections(); !strings.Contains(status, "does not pass on MENTIONLS_HOME") {
		t.Errorf("the status is %q", status)
	}
	err := connect(t, "codex", false)
	if status := connections(); err != nil || strings.Contains(status, "does not pass on") || !strings.Contains(contentOf(path), "'XDG_CONFIG_HOME'") {
		t.Errorf("the status is %q for %s: %v", status, contentOf(path), err)
	}
}

func TestTheBackupIsTheFileBeforeInitAndGoesWithIt(t *testing.T) {
	path := scratchFile(t, ".claude.json", `{"key": "old"}`)
	err := connect(t, "claude", false)
	moved := strings.NewReplacer("old", "new", "my tools", "gone").Replace(contentOf(path))
	err = errors.Join(err, os.WriteFile(path, []byte(moved), 0o600), connect(t, "claude", false))
	if got := contentOf(path + backupSuffix); err != nil || got != `{"key": "old"}` {
		t.Errorf("the backup is %s: %v", got, err)
	}
	err = connect(t, "claude", true)
	if _, absent := os.Stat(path + backupSuffix); err != nil || absent == nil || contentOf(path) != `{"key": "new"}` {
		t.Errorf("the file is %s, and its backup gives %v: %v", contentOf(path), absent, err)
	}
}

func TestAnEntryThatClaudeCodeDoesNotReadIsNoConnection(t *testing.T) {
	hidden := scratchFile(t, ".claude.json", "{}")
	legacy := filepath.Join(filepath.Dir(hidden), ".claude", ".config.json")
	err := errors.Join(connect(t, "claude", false), os.WriteFile(legacy, []byte("{}"), 0o600))
	if status := connections(); err != nil || !strings.Contains(status, "to add or mend the MCP server") || strings.Contains(status, "connected: the MCP server") {
		t.Errorf("the status is %q: %v", status, err)
	}
	if err := connect(t, "claude", false); err != nil || !strings.Contains(contentOf(legacy), "mentionls") {
		t.Errorf("the file that counts is %s: %v", contentOf(legacy), err)
	}
	if err := connect(t, "claude", true); err != nil || contentOf(legacy)+contentOf(hidden) != "{}{}" {
		t.Errorf("left are %s and %s: %v", contentOf(legacy), contentOf(hidden), err)
	}
}
