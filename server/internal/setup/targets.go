package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/mentionls/mentionls/internal/places"
)

type object = map[string]any

// targets is the table of agents and editors. The agents' rows are run against the real programs by e2e/agents.
var targets = []Target{
	{Name: "claude", Label: "Claude Code", programs: []string{"claude"}, folder: folderOf("CLAUDE_CONFIG_DIR", "", ".claude"), files: claudeFiles},
	{Name: "codex", Label: "Codex", programs: []string{"codex"}, folder: folderOf("CODEX_HOME", "", ".codex"), files: codexFiles},
	{Name: "gemini", Label: "Gemini CLI", programs: []string{"gemini"}, folder: folderOf("GEMINI_CLI_HOME", ".gemini", ".gemini"), files: geminiFiles},
	{Name: "opencode", Label: "opencode", programs: []string{"opencode"}, folder: folderOf("XDG_CONFIG_HOME", "opencode", ".config/opencode"), files: opencodeFiles},
	{Name: "nvim", Label: "Neovim: add this to init.lua, or install the plugin in editors/nvim", programs: []string{"nvim"}, advice: `
vim.lsp.config('mentionls', { cmd = { PROGRAM }, filetypes = { 'markdown', 'text' }, root_markers = { '.git' } })
vim.lsp.enable('mentionls')
vim.o.completeopt = 'menuone,noselect'
vim.api.nvim_create_autocmd('LspAttach', { callback = function(event)
  vim.lsp.completion.enable(true, event.data.client_id, event.buf, { autotrigger = true })
end })`[1:]},
	{Name: "vscode", Label: "VS Code: install the extension in editors/vscode, and add this to settings.json", programs: []string{"code", "codium", "cursor"},
		advice: `"mentionls.server.path": PROGRAM`},
	{Name: "helix", Label: "Helix: add this to languages.toml", programs: []string{"hx", "helix"}, advice: `
[language-server.mentionls]
command = PROGRAM

[[language]]
name = "markdown"
language-servers = ["mentionls", "marksman"]`[1:]},
	{Name: "emacs", Label: "Emacs: add this to init.el, or load editors/emacs/mentionls.el", programs: []string{"emacs"}, advice: `
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '((markdown-mode text-mode) PROGRAM)))`[1:]},
}

// folderOf returns the way to an agent's folder: below the one that a variable names, or else below the home folder.
func folderOf(variable, belowVariable, belowHome string) func() string {
	return func() string {
		if dir := os.Getenv(variable); dir != "" {
			return filepath.Join(dir, belowVariable)
		}
		home, _ := os.UserHomeDir() // Without one, mentionls has no places either, and has stopped before this.
		return filepath.Join(home, filepath.FromSlash(belowHome))
	}
}

func server(key, program, programAt string, value object) entry {
	return entry{what: "the MCP server", keys: []string{key, "mentionls"}, value: value, program: program, programAt: programAt}
}

// commandLine writes a command for the shell in which agents run one. On Windows that is Git's bash.
func commandLine(program string, args ...string) string {
	return shellquote.Join(append([]string{filepath.ToSlash(program)}, args...)...)
}

func hook(event, tools, program, agent string) entry {
	command := object{"type": "command", "command": commandLine(program, "record", "--agent", agent, "--hook")}
	return entry{
		what: "the hook", keys: []string{"hooks", event}, inList: true, marks: []string{"mentionls", " record --"},
		value: object{"matcher": tools, "hooks": []any{command}}, program: program, programAt: "/hooks/0/command", isCommandLine: true,
	}
}

func claudeFiles(folder, program string) []settingsFile {
	state := settingsFile{
		path:    filepath.Join(filepath.Dir(folder), ".claude.json"),
		entries: []entry{server("mcpServers", program, "/command", object{"type": "stdio", "command": program, "args": []string{"mcp"}})},
	}
	if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
		state.path = filepath.Join(folder, ".claude.json")
	}
	files := []settingsFile{state, {path: filepath.Join(folder, "settings.json"), entries: []entry{
		{
			what: "the file picker", keys: []string{"fileSuggestion"}, marks: []string{"mentionls", " suggest"},
			value: object{"type": "command", "command": commandLine(program, "suggest")}, program: program, programAt: "/command", isCommandLine: true,
		},
		hook("PostToolUse", "Edit|Write|NotebookEdit", program, "claude"),
		{what: "the approval of its tools", keys: []string{"permissions", "allow"}, inList: true, marks: []string{`"mcp__mentionls"`}, isApproval: true},
	}}}
	// Claude Code goes on using the file of its first versions wherever that exists.
	state.path = filepath.Join(folder, ".config.json")
	if _, err := os.Stat(state.path); err == nil {
		files[0].isHidden = true
		files = slices.Insert(files, 0, state)
	}
	return files
}

func codexFiles(folder, program string) []settingsFile {
	variables := slices.Concat(places.OwnVariables, places.AgentVariables, []string{"MENTIONLS_NO_DAEMON", "MENTIONLS_WATCH"})
	slices.Sort(variables)
	value := object{"command": program, "args": []string{"mcp"}, variablesKey: slices.Compact(variables)}
	return []settingsFile{{path: filepath.Join(folder, "config.toml"), entries: []entry{server("mcp_servers", program, "", value)}}}
}

func geminiFiles(folder, program string) []settingsFile {
	// In GitHub Actions, Gemini CLI passes on only the variables that an entry names.
	variables := object{}
	for _, name := range slices.Concat(places.OwnVariables, places.AgentVariables) {
		if slices.Contains(places.OwnVariables, name) || strings.HasPrefix(name, "GEMINI_") {
			variables[name] = "${" + name + ":-}"
		}
	}
	return []settingsFile{{path: filepath.Join(folder, "settings.json"), entries: []entry{
		{what: "the approval of its tools", keys: []string{"mcpServers", "mentionls", "trust"}, marks: []string{"true"}, isApproval: true},
		server("mcpServers", program, "/command", object{"command": program, "args": []string{"mcp"}, "env": variables}),
		hook("AfterTool", "write_file|replace", program, "gemini"),
	}}}
}

func opencodeFiles(folder, program string) []settingsFile {
	path := filepath.Join(folder, "opencode.json")
	if _, err := os.Lstat(path + "c"); err == nil {
		path += "c"
	}
	value := object{"type": "local", "command": []string{program, "mcp"}}
	return []settingsFile{{path: path, entries: []entry{server("mcp", program, "/command/0", value)}}}
}
