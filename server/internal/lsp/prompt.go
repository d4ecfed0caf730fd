package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/transport"
)

// promptRoot picks the project of the prompt at path, or "" if it is not among
// the roots. A root that holds the prompt is the editor's guess from the file's place.
func promptRoot(roots []string, path, workDir string) string {
	projects := slices.DeleteFunc(slices.Clone(roots), func(root string) bool {
		_, holds := disk.Below(root, path)
		return holds && root != session.DefaultRoot(workDir)
	})
	if root := disk.Innermost(projects, workDir); root != "" || len(projects) == 0 {
		return root
	}
	return projects[0]
}

// ensurePromptRoot opens the agent's project, which is around the working directory, if the editor has not.
func (s *server) ensurePromptRoot(ctx context.Context, path string) error {
	if s.workDir == "" || promptRoot(s.workspace.options.Roots, path, s.workDir) != "" {
		return nil
	}
	return s.reconfigure(ctx, append(slices.Clone(s.folders), session.DefaultRoot(s.workDir)), s.settings)
}

// serveMention passes a mention request through.
func (s *server) serveMention(ctx context.Context, request *transport.Request) (any, error) {
	v := s.view()
	defer v.release()
	request.Params = v.forPrompt(request.Params)
	result, err := transport.Dispatch(ctx, v.service, request)
	if err == nil && request.Method == session.ShareMethod {
		s.shared.Note(request.Params)
	}
	return result, err
}

// forPrompt gives a request whose from is a prompt buffer that buffer's dialect,
// root and base, which a plugin cannot know. Other params, bad ones too, stay as they are.
func (v view) forPrompt(params []byte) []byte {
	var (
		members map[string]json.RawMessage
		from    string
	)
	if !bytes.Contains(params, []byte(`"from"`)) || json.Unmarshal(params, &members) != nil || json.Unmarshal(members["from"], &from) != nil {
		return params
	}
	agent := agents.OfPrompt(from)
	if agent == "" {
		return params
	}
	doc := v.document(&buffer{path: from, agent: agent})
	// An empty from, not none: a method that takes no from must still refuse it.
	members["from"] = json.RawMessage(`""`)
	for name, value := range map[string]string{"dialect": string(doc.Dialect), "root": doc.Root, "base": doc.Base} {
		if given := string(members[name]); given == "" || given == "null" || given == `""` {
			members[name] = json.RawMessage(anyJSON(value))
		}
	}
	return anyJSON(members)
}
