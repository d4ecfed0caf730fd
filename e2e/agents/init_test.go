//go:build agents && linux

package agents

import (
	"slices"
	"testing"
)

// toolCalls returns the calls with which the model uses one of our tools.
func (w *world) toolCalls(tool string, arguments object) []call {
	switch w.agent.name {
	case "claude":
		return []call{{name: "mcp__mentionls__" + tool, arguments: arguments}}
	case "codex":
		return []call{{name: tool, namespace: "mcp__mentionls", arguments: arguments}}
	case "gemini":
		return []call{{name: "mcp_mentionls_" + tool, arguments: arguments}}
	}
	return []call{{name: "mentionls_" + tool, arguments: arguments}}
}

// settings returns the text of every file that init may write.
func (w *world) settings() string {
	return w.sh("cd && tail -n +1 .claude.json* .claude/settings* .codex/config* .gemini/settings* .config/opencode/opencode* 2>/dev/null || true")
}

func TestInitAloneIsEnoughAndRemoveUndoesIt(t *testing.T) {
	forEach(t, allAgents, func(t *testing.T, w *world) {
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
		script := slices.Concat(w.toolCalls("read", object{"path": "quote.go"}), w.toolCalls("read", object{"path": ".env"}))
		got := textOf(w.run("Read it", w.agent.ask, script...))
		w.expectMarkers(got, "quote")
		// The model gets code as it is, and not escaped inside JSON.
		w.expectText(got, `const Greeting = "hi"`, "restricted")

		// By now the agent may have rewritten its settings.
		w.sh("mentionls init --remove")
		w.expectMarkers(textOf(w.run("Read it", w.agent.ask+" || true", script[0])))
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
