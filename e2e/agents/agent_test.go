//go:build agents && linux

package agents

import (
	"fmt"
	"path/filepath"
	"testing"
)

const dummyKey = "dummy-key-for-the-mock"

// agent says how to run one coding agent against the mock.
type agent struct {
	// name is its program, and its dialect.
	name string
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
		w.writeHome(filepath.Join(".config", "opencode", "opencode.json"), encode(object{
			"model": "anthropic/mock",
			"provider": object{"anthropic": object{
				"options": object{"baseURL": w.url + "/v1", "apiKey": dummyKey},
				"models":  object{"mock": object{}},
			}},
		}))
	},
}

var allAgents = []agent{claude, codex, gemini, opencode}

// forEach runs a test for each agent, in a world of its own.
func forEach(t *testing.T, agents []agent, test func(t *testing.T, w *world)) {
	t.Parallel()
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			test(t, newWorld(t, a))
		})
	}
}
