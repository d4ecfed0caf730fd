package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"go.lsp.dev/uri"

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
	request.Params = v.forDocument(request.Params)
	return transport.Dispatch(ctx, v.service, request)
}

// forDocument gives a request the root, worktree, base and dialect of its from, where a plugin cannot know them: for an agent's
// prompt, a worktree's file, and an open document that is no file, which from names by its URI. Other params, bad ones too, stay as they are.
func (v view) forDocument(params []byte) []byte {
	var (
		members map[string]json.RawMessage
		from    string
	)
	if !bytes.Contains(params, []byte(`"from"`)) || json.Unmarshal(params, &members) != nil || json.Unmarshal(members["from"], &from) != nil {
		return params
	}
	b := v.buffers[bufferKey(from)]
	if b == nil {
		if !filepath.IsAbs(from) {
			return params
		}
		b = &buffer{path: from, agent: agents.OfPrompt(from), checkout: findCheckout(string(uri.File(from)))}
	}
	doc := v.document(b)
	if doc.From == from && doc.Scope == "" && b.checkout.main == "" {
		return params
	}
	// An empty from, not none: a method that takes no from must still refuse it.
	members["from"] = json.RawMessage(anyJSON(doc.From))
	for name, value := range map[string]string{"dialect": string(doc.Dialect), "root": doc.Root, "scope": doc.Scope, "base": doc.Base} {
		if given := string(members[name]); given == "" || given == "null" || given == `""` {
			members[name] = json.RawMessage(anyJSON(value))
		}
	}
	return anyJSON(members)
}
