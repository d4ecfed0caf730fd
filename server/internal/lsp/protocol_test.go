package lsp_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/lsp"
	"github.com/mentionls/mentionls/server/internal/session"
)

// completer is a session whose completions a test supplies.
type completer struct {
	capabilities.Service
	complete func(capabilities.CompleteParams) capabilities.CompleteResult
}

func (completer) Close() error { return nil }

func (completer) Status(context.Context, capabilities.StatusParams) (capabilities.StatusResult, error) {
	return capabilities.StatusResult{}, nil
}

func (completer) Record(context.Context, capabilities.RecordParams) (capabilities.RecordResult, error) {
	return capabilities.RecordResult{}, nil
}

func (completer) Resolve(context.Context, capabilities.ResolveParams) (capabilities.Resolution, error) {
	return capabilities.Resolution{Status: capabilities.StatusMissing}, nil
}

func (c completer) Complete(_ context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	return c.complete(p), nil
}

// startCompleter connects to a completer. The members are added to those of initialize.
func startCompleter(t *testing.T, config lsp.Config, members string, complete func(capabilities.CompleteParams) capabilities.CompleteResult) *scenario {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	s := &scenario{T: t, ctx: ctx, root: t.TempDir(), texts: map[string]string{}}
	config.Open = func(context.Context, session.Options) (session.Session, error) {
		return completer{complete: complete}, nil
	}
	s.editor = connect(t, config)
	s.run([]string{`> initialize {"rootUri": "<<uri ".">>", "initializationOptions": {"diagnostics": false}` + members + `}`, "notify initialized {}"})
	return s
}

func TestAFailedSourceIsShownOnceUntilItRecovers(t *testing.T) {
	s := startCompleter(t, lsp.Config{}, "", func(p capabilities.CompleteParams) capabilities.CompleteResult {
		if p.Query == "jira:ok" {
			return capabilities.CompleteResult{Items: []capabilities.Item{{Ref: capabilities.Ref{Source: "jira"}, Label: "ok"}}}
		}
		return capabilities.CompleteResult{Errors: []capabilities.SourceError{{Source: "jira", Message: "no answer to " + p.Query}}}
	})
	s.run([]string{`open a.md "@jira:a @jira:b @jira:ok @jira:c"`})
	for _, typed := range []string{"a", "b", "ok", "c"} {
		s.run([]string{`> textDocument/completion {<<at "a.md" "@jira:` + typed + `|">>}`})
	}
	s.run([]string{"await window/showMessage",
		`  *.message = ["mentionls: the source jira failed: no answer to jira:a", "mentionls: the source jira failed: no answer to jira:c"]`})
}

func TestCompletionPassesTheTextAroundAndTheOpenFiles(t *testing.T) {
	s := startCompleter(t, lsp.Config{}, "", func(p capabilities.CompleteParams) capabilities.CompleteResult {
		return capabilities.CompleteResult{Items: []capabilities.Item{{Label: fmt.Sprintf("%q %v", p.Context, p.Open)}}}
	})
	s.run([]string{
		`open b.md ""`, `open a.md "Fix the tax in @ta today"`,
		`> textDocument/completion {<<at "a.md" "@ta|">>}`, `  items.0.label = "\"today\\n\\nFix the tax in \" [<<abs "b.md">>]"`,
		`notify mentionls/didChangeOpenFiles {"uris": ["<<uri "a.md">>", "<<uri "tax.go">>", "untitled:1"]}`,
		`> textDocument/completion {<<at "a.md" "@ta|">>}`, `  items.0.label has [" [<<abs "tax.go">>]"]`,
	})
}

func TestAnItemShowsItsChangeItsReasonAndItsWarning(t *testing.T) {
	s := startCompleter(t, lsp.Config{}, "", func(capabilities.CompleteParams) capabilities.CompleteResult {
		return capabilities.CompleteResult{Items: []capabilities.Item{
			{Label: "a.go", Path: "src/a.go", Detail: "src", Change: capabilities.ChangeModified, Reason: "changes with b.go"},
			{Label: "c#.md", Path: "c#.md", Warning: "the agent attaches c instead"},
		}}
	})
	s.run([]string{
		`open a.md "@"`, `> textDocument/completion {<<at "a.md" "@|">>}`,
		`  items.*.detail = ["src · modified · changes with b.go", "⚠ the agent attaches c instead"]`,
		`> workspace/executeCommand <<last "items.1.command">>`,
		"await window/showMessage", `  *.message = ["mentionls: the agent attaches c instead"]`,
	})
}

func TestTheServerEndsWithItsEditor(t *testing.T) {
	for _, named := range []string{"flag", "initialize"} {
		t.Run(named, func(t *testing.T) {
			t.Parallel()
			// This test's own binary stands in for the editor, until its input ends.
			editor := exec.CommandContext(t.Context(), os.Args[0], "editor")
			input, _ := editor.StdinPipe()
			if err := editor.Start(); err != nil {
				t.Fatal(err)
			}
			config, members := lsp.Config{EditorPID: editor.Process.Pid}, ""
			if named == "initialize" {
				config, members = lsp.Config{}, fmt.Sprintf(`, "processId": %d`, editor.Process.Pid)
			}
			s := startCompleter(t, config, members, nil)
			s.must(input.Close())
			s.must(editor.Wait())
			select {
			case err := <-s.editor.served:
				s.must(err)
			case <-s.ctx.Done():
				t.Fatal("the server outlived its editor")
			}
		})
	}
}
