package agents

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/restrict"
	"github.com/mentionls/mentionls/internal/setup"
)

func answerCodex(call hook.Call) any {
	return hook.Standard(call, "UserPromptSubmit", func(event hook.Event) hook.Prompt { return hook.Prompt{Text: event.Prompt.Value} })
}

func codexHooks(site setup.Site) setup.File {
	return setup.File{Path: filepath.Join(site.Dir, "hooks.json"), Entries: []setup.Entry{site.PromptHook(setup.PromptHook{
		Event: "UserPromptSubmit", Notice: hook.StandardNotice(setup.DidNotRun),
		// With any other limit, Codex cuts what the hook adds.
		Fields: setup.Object{"timeout": setup.HookSeconds, "additionalContextLimit": 0},
	})}}
}

// codexObstacle looks for the hash under which Codex remembers that the user trusts our hook as it is now.
func codexObstacle(site setup.Site) string {
	var (
		hooks struct {
			Hooks struct {
				UserPromptSubmit []struct{ Hooks []setup.Object }
			}
		}
		config struct {
			Hooks struct {
				State map[string]struct {
					TrustedHash string `toml:"trusted_hash"`
					Enabled     *bool
				}
			}
		}
	)
	// A file that cannot be read shows no trust.
	_ = restrict.JSON(readSettings(filepath.Join(site.Dir, "hooks.json")), &hooks)
	_ = restrict.TOML(readSettings(filepath.Join(site.Dir, "config.toml")), &config)
	for group, each := range hooks.Hooks.UserPromptSubmit {
		for number, fields := range each.Hooks {
			if command, _ := fields["command"].(string); !strings.Contains(command, " hook codex") {
				continue
			}
			for key, state := range config.Hooks.State {
				isOurs := strings.HasSuffix(key, fmt.Sprintf("hooks.json:user_prompt_submit:%d:%d", group, number))
				if isOurs && state.TrustedHash == codexHash(fields) && (state.Enabled == nil || *state.Enabled) {
					return ""
				}
			}
		}
	}
	return "start codex and trust our hook when it asks, or turn the hook on with /hooks there"
}

// codexHash is that of the hook as compact JSON, with its keys in order and its defaults filled in.
func codexHash(fields setup.Object) string {
	if _, ok := fields["async"]; !ok {
		fields["async"] = false
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(setup.Object{"event_name": "user_prompt_submit", "hooks": []any{fields}}) // It was JSON before.
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.TrimSuffix(text.String(), "\n"))))
}
