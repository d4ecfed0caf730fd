package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
)

// settingsSection is the key of this server's settings among the editor's.
const settingsSection = "mentionls"

// settings are the editor's options. docs/lsp.md describes them.
type settings struct {
	Sources          []string             `json:"sources"`
	Dialect          capabilities.Dialect `json:"dialect"`
	Diagnostics      bool                 `json:"diagnostics"`
	InlayHints       bool                 `json:"inlayHints"`
	WorkspaceSymbols bool                 `json:"workspaceSymbols"`
	TriggerSuggest   bool                 `json:"triggerSuggest"`
}

// with returns the settings as raw overrides them. Unknown keys pass: plugins keep their own among them.
func (old settings) with(raw json.RawMessage) (settings, error) {
	if len(raw) == 0 || string(raw) == "[]" {
		return old, nil
	}
	changed := old
	changed.Sources = nil
	if err := json.Unmarshal(raw, &changed); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
			return old, capabilities.Errorf(capabilities.InvalidParams, "the option %s must be a %s, not a %s", mismatch.Field, mismatch.Type, mismatch.Value)
		}
		return old, capabilities.Errorf(capabilities.InvalidParams, "the options must be a JSON object")
	}
	if len(changed.Sources) == 0 {
		changed.Sources = slices.Clone(old.Sources)
	}
	if changed.Dialect == "" {
		changed.Dialect = old.Dialect
	}
	return changed, changed.Dialect.Validate()
}

type didChangeConfigurationParams struct{ Settings json.RawMessage }

func (s *server) didChangeConfiguration(ctx context.Context, params didChangeConfigurationParams) error {
	var sections map[string]json.RawMessage
	_ = json.Unmarshal(params.Settings, &sections) // Settings of any other shape hold nothing for this server.
	if section, ok := sections[settingsSection]; ok {
		return s.applySettings(ctx, section)
	}
	if len(sections) == 0 {
		s.staleSettings.raise()
	}
	return nil
}

// pullSettings asks for the settings each time that the editor announces a change without sending it.
func (s *server) pullSettings() {
	for s.staleSettings.wait(s.life) {
		var sections []any
		params := map[string]any{"items": []any{map[string]string{"section": settingsSection}}}
		if err := s.conn.Call(s.life, "workspace/configuration", params, &sections); err != nil || len(sections) != 1 {
			s.config.Log.Debug("the editor gave no settings", zap.Error(err))
			continue
		}
		s.turn.Lock()
		if s.life.Err() == nil {
			_ = s.showFailure(s.life, s.applySettings(s.life, json.RawMessage(anyJSON(sections[0]))))
		}
		s.turn.Unlock()
	}
}

// applySettings puts the editor's section in force. A key that it leaves out returns to its value at start-up.
func (s *server) applySettings(ctx context.Context, section json.RawMessage) error {
	changed, err := s.initial.with(section)
	if err != nil {
		return err
	}
	changed.WorkspaceSymbols, changed.TriggerSuggest = s.initial.WorkspaceSymbols, s.initial.TriggerSuggest
	return s.reconfigure(ctx, s.folders, changed)
}
