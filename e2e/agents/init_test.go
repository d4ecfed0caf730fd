//go:build agents && linux

package agents

import (
	"testing"
)

// toolCall returns the call with which the model uses one of our tools.
func (w *world) toolCall(tool string, arguments object) call {
	switch w.agent.name {
	case "claude":
		return call{name: "mcp__mentionls__" + tool, arguments: arguments}
	case "codex":
		return call{name: tool, namespace: "mcp__mentionls", arguments: arguments}
	case "gemini":
		return call{name: "mcp_mentionls_" + tool, arguments: arguments}
	}
	return call{name: "mentionls_" + tool, arguments: arguments}
}

// askWithOurTools returns the command that sends a prompt with the user's approval of our tools, where the agent wants one.
func (w *world) askWithOurTools() string {
	return w.agent.ask + map[string]string{
		"claude": " --allowedTools mcp__mentionls",
		"gemini": " --allowed-tools mcp_mentionls_read,mcp_mentionls_search,mcp_mentionls_expand",
	}[w.agent.name]
}

// settings returns the text of every file that init may write.
func (w *world) settings() string {
	return w.sh("cd && tail -n +1 .claude.json* .claude/settings* .claude/skills/*/{.claude-plugin/*.json,hooks/*} .codex/{config,hooks}* .gemini/settings* .config/opencode/{opencode*,plugins/*} .pi/agent/extensions/* .copilot/hooks/* 2>/dev/null || true")
}

func TestInitAloneIsEnoughAndRemoveUndoesIt(t *testing.T) {
	forEach(t, withDialects, func(t *testing.T, w *world) {
		w.write("src/quote.go", "package src\n\n// "+w.marker("quote")+"const Greeting = \"hi\"\n")
		w.create(".env")
		before := w.settings()
		w.sh("mentionls init --dry-run")
		if w.settings() != before {
			t.Error("a dry run changed a file")
		}
		w.sh("mentionls init && mentionls init --remove")
		if after := w.settings(); after != before {
			t.Errorf("after --remove:\n%s\nbefore init:\n%s", after, before)
		}

		w.sh("mentionls init")
		w.expectText(w.sh("mentionls status"), "is connected: the MCP server")
		script := []call{w.toolCall("read", object{"path": "quote.go"}), w.toolCall("read", object{"path": ".env"})}
		if w.askWithOurTools() != w.agent.ask {
			// Init has approved nothing, and with no terminal the agent cannot ask.
			w.expectMarkers(textOf(w.run("Read it", w.agent.ask+" || true", script[0])))
		}
		got := textOf(w.run("Read it", w.askWithOurTools(), script...))
		w.expectMarkers(got, "quote")
		// The model gets code as it is, and not escaped inside JSON.
		w.expectText(got, `const Greeting = "hi"`, "restricted")

		// By now the agent may have rewritten its settings.
		w.sh("mentionls init --remove")
		w.expectMarkers(textOf(w.run("Read it", w.askWithOurTools()+" || true", script[0])))
		if left := w.sh("find ~ -name '*.mentionls.bak'"); left != "" {
			t.Errorf("these backups are left:\n%s", left)
		}
	})
}

func TestInitFindsClaudeCodesOldestStateFile(t *testing.T) {
	forEach(t, []agent{claude}, func(_ *testing.T, w *world) {
		w.create("a.txt")
		w.sh("cd && mkdir -p .claude && mv .claude.json .claude/.config.json && mentionls init claude")
		w.expectMarkers(textOf(w.run("Read it", w.askWithOurTools(), w.toolCall("read", object{"path": "a.txt"}))), "a.txt")
	})
}

func TestAnMCPResourceReachesTheModel(t *testing.T) {
	forEach(t, []agent{claude}, func(_ *testing.T, w *world) {
		w.create("new.txt", ".env")
		w.sh("mentionls init claude")
		// With -p, Claude Code reads the prompt before its MCP servers have connected.
		w.start()
		w.typeText("Review @mentionls:")
		w.awaitScreen("mention://git/")
		w.typeText("mention://git/changes now")
		w.expectMarkers(w.submit(), "new.txt")
	})
}

func TestTheHookRecordsWhatTheAgentWrites(t *testing.T) {
	forEach(t, attaching, func(t *testing.T, w *world) {
		w.create("other.txt")
		w.sh("mentionls init " + w.agent.name)
		write, ask := call{name: "Write", arguments: object{"file_path": w.root + "/new notes.txt", "content": "text"}}, "claude -p --permission-mode acceptEdits"
		if w.agent.name == "gemini" {
			write.name, ask = "write_file", "gemini --approval-mode auto_edit"
		}
		w.run("Write it", ask, write)
		if got := w.sh("mentionls complete --agents " + w.agent.name); got != "new notes.txt\n" {
			t.Errorf("the agent's files are %q", got)
		}
	})
}
