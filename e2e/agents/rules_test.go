//go:build agents && linux

package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// ruleCase is some settings of one agent, and the files to ask for under them.
type ruleCase struct {
	name  string
	agent agent
	// configure writes the settings. It runs after init.
	configure func(w *world)
	// The agent's own tool reads the open files and refuses the closed ones, and so must ours. Ours also refuses the stricter ones.
	open, closed, stricter string
}

// editHome puts a text in the place of the first match in one of the user's files.
func (w *world) editHome(name, old, text string) {
	content, err := os.ReadFile(filepath.Join(w.home, name))
	if err != nil {
		w.t.Fatal(err)
	}
	w.writeHome(name, strings.Replace(string(content), old, text, 1))
}

var ruleCases = []ruleCase{
	{
		name: "the project's lists", agent: claude,
		configure: func(w *world) {
			w.write(".claude/settings.json", `{"permissions": {
				"deny": ["Read(./vault/**)", "Read(./*.sql)", "Read(./one.txt)", "Read(#notes.txt)", "Read(*.csv)", "Read(!public.csv)", "Read(./two/deep/**)",
					"Read(/top.txt)", "Read(/fixed/**)", "Read(!fixed/a.txt)", "Read(plans/**)", "Read(!plans/open.txt)", "Read(box)", "Read(!box/a.txt)", "Read(*.log)", "Read(!./a.log)"],
				"ask": ["Read(./asked/**)", "Read(./*.ask)"]}}`)
			w.write(".claude/settings.local.json", `{"permissions": {"deny": ["Read(!b.csv)"]}}`)
		},
		open: "a.txt public.csv sub/public.csv sub/top.txt sub/fixed/a.txt sub/two/deep/a.txt",
		closed: "vault/a.txt sub/vault/a.txt a.sql sub/a.sql one.txt sub/one.txt #notes.txt a.csv b.csv two/deep/a.txt top.txt fixed/a.txt plans/a.txt " +
			"plans/open.txt a.log box/a.txt asked/a.txt sub/asked/a.txt sub/a.ask",
	},
	{
		name: "the user's profile, from a folder below the top", agent: claude,
		configure: func(w *world) {
			// The daemon is started by a caller who has other rules.
			w.sh("mentionls complete a || true; cd && mkdir work && mv .claude.json .claude/settings.json work")
			w.writeHome(".claude/settings.json", `{"permissions": {"deny": ["Read(other.txt)"]}}`)
			w.editHome("work/settings.json", "{", `{"permissions": {"deny": ["Read(mine.txt)", "Read(./data/raw/**)", "Read(/`+w.root+`/sub/abs/**)"]},`)
			w.setenv("CLAUDE_CONFIG_DIR=" + w.home + "/work")
			w.dir = w.root + "/sub"
		},
		open: "sub/a.txt sub/other.txt", closed: "sub/mine.txt sub/data/raw/a.txt sub/abs/a.txt",
	},
	{
		name: "a profile and its parent", agent: codex,
		configure: func(w *world) {
			w.editHome(".codex/config.toml", "model =", `default_permissions = "mine"
permissions.base.extends = ":workspace"
permissions.base.filesystem.":slash_tmp" = "read"
permissions.base.filesystem.":workspace_roots" = { "vault" = "deny", "vault/public" = "write", "vault/shown" = "read", "**/*.sql" = "deny" }
permissions.mine.extends = "base"
permissions.mine.filesystem."`+w.root+`/abs" = "deny"
permissions.unused.filesystem.":workspace_roots" = { "a.txt" = "deny" }
model =`)
			w.write(".codex/config.toml", `permissions.mine.filesystem.":workspace_roots" = { "team.txt" = "deny" }`)
		},
		open: "a.txt sub/vault/a.txt vault/public/a.txt", closed: "vault/a.txt vault/shown/a.txt a.sql sub/a.sql abs/a.txt team.txt",
	},
	{
		name: "a moved home, from a folder below the top", agent: codex,
		configure: func(w *world) {
			w.editHome(".codex/config.toml", "model =", `default_permissions = "mine"
permissions.mine.extends = ":workspace"
permissions.mine.filesystem.":slash_tmp" = "read"
permissions.mine.filesystem.":workspace_roots" = { "vault" = "deny" }
model =`)
			w.sh(`mv ~/.codex ~/moved && mkdir -p "$MENTIONLS_HOME" && echo 'restrict = ["own.txt"]' > "$MENTIONLS_HOME/config.toml"`)
			w.setenv("CODEX_HOME=" + w.home + "/moved")
			w.dir = w.root + "/sub"
		},
		open: "sub/a.txt", closed: "sub/vault/a.txt", stricter: "sub/own.txt",
	},
	{
		name: "ignore files", agent: gemini,
		configure: func(w *world) {
			w.write(".gitignore", "*.log\nbuild/\ntracked.txt\nwanted.txt\n")
			w.write("sub/.gitignore", "!kept.log\nlocal.txt\n")
			w.write(".git/info/exclude", "excluded.txt\n")
			w.write(".geminiignore", "  indented/\n!wanted.txt\n")
			w.write(".gemini/settings.json", `{"context": {"fileFiltering": {"customIgnoreFilePaths": [".agentignore"]}}} // ours`)
			w.editHome(".gemini/settings.json", "{", `{"context": {"fileFiltering": {"customIgnoreFilePaths": ["mine.ignore"]}},`)
			w.write(".agentignore", "custom/\n")
			w.write("mine.ignore", "mine.txt\n")
			w.writeHome(".gemini/policies/mine.toml", "[[rule]]\ntoolName = 'read_file'\nargsPattern = 'payroll'\ndecision = 'deny'\npriority = 100\n")
			w.sh("git add -f tracked.txt && mentionls complete a")
		},
		open:   "a.txt sub/kept.log local.txt wanted.txt",
		closed: "a.log sub/a.log build/a.txt tracked.txt sub/local.txt excluded.txt indented/a.txt custom/a.txt mine.txt payroll.txt",
	},
	{
		name: "git's rules turned off, in GitHub Actions", agent: gemini,
		configure: func(w *world) {
			w.write(".gitignore", "*.log\n")
			w.editHome(".gemini/settings.json", "{", `{"context": {"fileFiltering": {"respectGitIgnore": false}},`)
			w.sh(`mkdir -p "$MENTIONLS_HOME" && echo 'restrict = ["own.txt"]' > "$MENTIONLS_HOME/config.toml"`)
			w.setenv("GITHUB_SHA=0", "GEMINI_CLI_TRUST_WORKSPACE=true")
		},
		open: "a.txt a.log", stricter: "own.txt",
	},
	{
		name: "configs, a variable and the defaults", agent: opencode,
		configure: func(w *world) {
			w.editHome(".config/opencode/opencode.json", "{", `{"permission": {"read": {"*mine.txt": "deny"}},`)
			w.write("opencode.jsonc", `{"permission": {"read": {"payroll/*": "deny", "payroll/public*": "allow", "*.ask": "ask"}}, // ours
				"agent": {"build": {"permission": {"read": {"built.txt": "deny"}}}}}`)
			w.setenv(`OPENCODE_PERMISSION={"read": {"v?r.txt": "deny"}}`)
		},
		open: "a.txt sub/payroll/a.txt payroll/public.txt .env.example", closed: "sub/mine.txt payroll/deep/a.txt built.txt var.txt a.ask .env.sample",
	},
}

// ownRead returns the call with which the model reads a file by the agent's own means.
func (w *world) ownRead(abs string) call {
	switch w.agent.name {
	case "claude":
		return call{name: "Read", arguments: object{"file_path": abs}}
	case "codex":
		return call{name: "exec_command", arguments: object{"cmd": "cat '" + abs + "'", "login": false}}
	case "gemini":
		return call{name: "read_file", arguments: object{"file_path": abs}}
	}
	return call{name: "read", arguments: object{"filePath": abs}}
}

// readable has the model make every call, and returns the files whose content it got.
func (w *world) readable(script []call) (names []string) {
	// An agent may end its turn at a refusal. It is then started again for the rest.
	for len(script) > 0 {
		turn := w.run("Read them", w.askWithOurTools()+" || true", script...)
		names, script = append(names, w.markersIn(textOf(turn))...), script[min(w.model.turnCount(), len(script)):]
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestOurToolsRefuseWhatTheAgentsOwnRefuses(t *testing.T) {
	t.Parallel()
	for _, c := range ruleCases {
		t.Run(c.agent.name+": "+c.name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, c.agent)
			files := strings.Fields(c.open + " " + c.closed + " " + c.stricter)
			w.create(files...)
			w.sh("mentionls init " + c.agent.name)
			c.configure(w)
			var own, ours []call
			for _, file := range files {
				own, ours = append(own, w.ownRead(w.root+"/"+file)), append(ours, w.toolCall("read", object{"path": w.root + "/" + file}))
			}
			ours = append(ours, w.toolCall("search", object{"query": "marker", "mode": "find", "includeIgnored": true, "limit": 100}),
				w.toolCall("expand", object{"text": "@git:changes @**/*"}))
			if got, want := w.readable(own), slices.Sorted(strings.FieldsSeq(c.open+" "+c.stricter)); !slices.Equal(got, want) {
				t.Errorf("the agent's own tool reads\n%q, and not\n%q", got, want)
			}
			if got, want := w.readable(ours), slices.Sorted(strings.FieldsSeq(c.open)); !slices.Equal(got, want) {
				t.Errorf("our tools read\n%q, and not\n%q", got, want)
			}
		})
	}
}
