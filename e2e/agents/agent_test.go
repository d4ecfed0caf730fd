//go:build agents && linux

package agents

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const dummyKey = "dummy-key-for-the-mock"

// agent says how to run one coding agent against the mock.
type agent struct {
	// name is its program, and its dialect. variant tells it from another set-up of that program.
	name, variant string
	// ask is the shell command that sends it the prompt on standard input.
	ask string
	// ready matches its screen once it takes keys, and editorKey opens the prompt in $EDITOR.
	ready     string
	editorKey []string
	// configure points it at the mock, turns its other traffic off, and answers its first-run questions.
	configure func(w *world)
}

var claude = agent{
	name: "claude", ask: "claude -p", ready: `for shortcuts|shift\+tab`, editorKey: []string{"C-g"},
	configure: func(w *world) {
		w.setenv("ANTHROPIC_BASE_URL="+w.url, "ANTHROPIC_API_KEY="+dummyKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
		w.writeHome(".claude.json", encode(object{
			"hasCompletedOnboarding": true,
			// Claude Code remembers a key by its last 20 characters.
			"customApiKeyResponses": object{"approved": []string{dummyKey[len(dummyKey)-20:]}},
			"projects":              object{w.root: object{"hasTrustDialogAccepted": true}},
		}))
	},
}

// plainClaude runs under a company's policy that turns modules off. The policy is in an /etc that only it sees.
var plainClaude = agent{
	name: "claude", variant: "WithoutModules", ask: claude.ask, ready: claude.ready, editorKey: claude.editorKey,
	configure: func(w *world) {
		claude.configure(w)
		w.writeHome("policy/managed-settings.json", encode(object{
			"pluginConfigs": object{"cc-plugin-sec-default@builtin": object{"options": object{"allowManagedModsOnly": true}}},
		}))
		w.writeProgram("claude", `exec unshare --mount sh -c 'mount -t tmpfs etc /etc && cp -r ~/policy /etc/claude-code && exec "$@"' - `+bin+`/claude "$@"`)
	},
}

var codex = agent{
	name: "codex", ask: "codex exec -", ready: `(?m)^\s*mock .*project`, editorKey: []string{"C-g"},
	configure: func(w *world) {
		w.setenv("MOCK_KEY=" + dummyKey)
		w.writeHome(".codex/config.toml", fmt.Sprintf(`model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`, w.url, w.root))
	},
}

var gemini = agent{
	name: "gemini", ask: "gemini", ready: `Type your message`, editorKey: []string{"C-g"},
	configure: func(w *world) {
		// Without the last variable, Gemini CLI starts itself a second time to get a larger heap.
		w.setenv("GOOGLE_GEMINI_BASE_URL="+w.url, "GEMINI_API_KEY="+dummyKey, "GEMINI_CLI_NO_RELAUNCH=true")
		w.writeHome(".gemini/settings.json", encode(object{
			"model":    object{"name": "gemini-2.5-pro"},
			"privacy":  object{"usageStatisticsEnabled": false},
			"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
			"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		}))
		w.writeHome(".gemini/trustedFolders.json", encode(object{w.root: "TRUST_FOLDER"}))
	},
}

var opencode = agent{
	name: "opencode", ask: "opencode run", ready: `Ask anything`, editorKey: []string{"C-x", "e"},
	configure: func(w *world) {
		for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"} {
			w.setenv("OPENCODE_DISABLE_" + feature + "=1")
		}
		// With any plugin, opencode waits for this package to be installed, unless it seems to be there. Ours needs only its types.
		installed := object{"dependencies": object{"@opencode-ai/plugin": "*"}}
		w.writeHome(".config/opencode/package.json", encode(installed))
		w.writeHome(".config/opencode/package-lock.json", encode(object{"packages": object{"": installed}}))
		w.writeHome(".config/opencode/node_modules/.keep", "")
		w.writeHome(filepath.Join(".config", "opencode", "opencode.json"), encode(object{
			"model": "anthropic/mock",
			"provider": object{"anthropic": object{
				"options": object{"baseURL": w.url + "/v1", "apiKey": dummyKey},
				"models":  object{"mock": object{}},
			}},
		}))
	},
}

var pi = agent{
	name: "pi", ask: "pi -p", ready: `(?m)mock\s*$`,
	configure: func(w *world) {
		w.setenv("PI_OFFLINE=1")
		w.writeHome(".pi/agent/settings.json", encode(object{"defaultProvider": "mock", "defaultModel": "mock", "quietStartup": true}))
		w.writeHome(".pi/agent/models.json", encode(object{"providers": object{"mock": object{
			"baseUrl": w.url, "api": "anthropic-messages", "apiKey": dummyKey, "models": []any{object{"id": "mock"}},
		}}}))
	},
}

var copilot = agent{
	name: "copilot", ask: "copilot", ready: `/ commands`,
	configure: func(w *world) {
		w.setenv("COPILOT_PROVIDER_BASE_URL="+w.url, "COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_API_KEY="+dummyKey,
			"COPILOT_MODEL=claude-sonnet-4.5", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false")
		w.writeHome(".copilot/config.json", encode(object{"trustedFolders": []string{w.root}}))
	},
}

// withDialects are the agents that have a dialect, an editor key and our MCP server. allBoxes has every prompt box.
var (
	withDialects = []agent{claude, codex, gemini, opencode}
	allBoxes     = []agent{claude, plainClaude, codex, gemini, opencode, pi, copilot}
)

// is reports whether the world's agent is one of these.
func (w *world) is(agents ...agent) bool {
	return slices.ContainsFunc(agents, func(a agent) bool { return a.name == w.agent.name && a.variant == w.agent.variant })
}

// connect does all that a user does: it runs init, and in Codex trusts the hook.
func (w *world) connect() {
	w.t.Helper()
	w.sh("mentionls init " + w.agent.name)
	w.trustHook()
}

func (w *world) trustHook() {
	w.t.Helper()
	if !w.is(codex) {
		return
	}
	w.expectText(w.sh("mentionls status"), "Codex gets no mentions at Enter yet: start codex and trust our hook")
	w.launch()
	w.awaitScreen("Trust all and continue")
	w.await("the second choice", func() bool { w.press("2"); return !strings.Contains(w.screen(), "› 1. Review") })
	w.press("Enter")
	w.awaitScreen(w.agent.ready)
	w.quit()
	w.expectText(w.sh("mentionls status"), "In Codex, mentions arrive at Enter")
}

// forEach runs a test for each agent, in a world of its own.
func forEach(t *testing.T, agents []agent, test func(t *testing.T, w *world)) {
	t.Parallel()
	for _, a := range agents {
		t.Run(a.name+a.variant, func(t *testing.T) {
			t.Parallel()
			test(t, newWorld(t, a))
		})
	}
}
