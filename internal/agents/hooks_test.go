package agents

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/hook"
)

// refusing is a box that withholds all that an agent attaches.
type refusing struct{}

func (refusing) Draft(string, string, string) error              { return nil }
func (refusing) Suggest(hook.Query) ([]capabilities.Item, error) { return nil, nil }

func (refusing) Submit(p hook.Prompt) (outcome hook.Outcome) {
	for range p.Own {
		outcome.Own = append(outcome.Own, capabilities.OwnVerdict{Status: capabilities.StatusRestricted})
	}
	return outcome
}

func FuzzAnyEventGetsAReply(f *testing.F) {
	for _, event := range []string{
		"", "null", "[]", `{"prompt": {"text": "a"}}`, `{"prompt": "@hooks.go#L0-0 @\"", "cwd": 7}`,
		`{"prompt": "@hooks.go\n--- Content from referenced files ---\nContent from @hooks.go:\n"}`,
		`{"event": "mention", "path": "hooks.go", "offset": -1}`, `{"event": "submit", "text": "<file name=\"/a\">\n\n</file>\n"}`,
		`{"parts": [{"type": "file", "url": "file:///a?start=2"}, {"type": "file", "url": "%"}, 7]}`,
	} {
		f.Add(event)
	}
	f.Fuzz(func(t *testing.T, event string) {
		for _, name := range WithHooks() {
			answer, _ := Hook(name)
			if _, err := json.Marshal(answer(hook.Call{Box: refusing{}, Input: []byte(event), Part: 1})); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestAPluginIsOursAloneAndLeavesNothingBehind(t *testing.T) {
	mine := scratchFile(t, ".pi/agent/extensions/mentionls.ts", "// My own way to call mentionls.")
	if err := connect(t, "pi", false); err == nil || connect(t, "pi", true) != nil || !strings.Contains(contentOf(mine), "My own") {
		t.Errorf("the user's file is %q: %v", contentOf(mine), err)
	}

	plugin := filepath.Join(os.Getenv("HOME"), ".claude", "skills", "mentionls")
	err := errors.Join(connect(t, "claude", false), os.MkdirAll(filepath.Join(plugin, ".claude-plugin", "types", "a"), 0o700), connect(t, "claude", true))
	if _, absent := os.Stat(filepath.Dir(plugin)); err != nil || absent == nil {
		t.Errorf("the folder of skills is left: %v", err)
	}
}

func TestOurHookMovesNoneThatCodexTrusts(t *testing.T) {
	const before = `{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "mine"}]}]}}`
	path := scratchFile(t, ".codex/hooks.json", before)
	if err := connect(t, "codex", false); err != nil || !strings.HasPrefix(contentOf(path), strings.TrimSuffix(before, "]}}")+",") {
		t.Errorf("the hooks are %s: %v", contentOf(path), err)
	}
	if err := errors.Join(os.Remove(path+backupSuffix), connect(t, "codex", true)); err != nil || contentOf(path) != before {
		t.Errorf("afterwards they are %s: %v", contentOf(path), err)
	}
}
