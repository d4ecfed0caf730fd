package lsp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/server/internal/lsp"
	"github.com/mentionls/mentionls/server/internal/session"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "editor" {
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	goleak.VerifyTestMain(m)
}

// scripted is a session for the states that a real index passes through too quickly to be caught in.
type scripted struct {
	capabilities.Service
	options session.Options
	// parsing is closed when Check starts, which then waits for proceed, and panics.
	parsing, proceed, closed chan struct{}
	parsed                   sync.Once
}

func (s *scripted) Close() error {
	close(s.closed)
	return nil
}

func (*scripted) Status(context.Context, capabilities.StatusParams) (capabilities.StatusResult, error) {
	return capabilities.StatusResult{}, nil
}

// Complete finds the file only after the first walk.
func (*scripted) Complete(_ context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	if !*p.Wait {
		return capabilities.CompleteResult{Freshness: capabilities.Freshness{State: capabilities.Building}}, nil
	}
	return capabilities.CompleteResult{Items: []capabilities.Item{{Kind: capabilities.KindFile, Label: p.Query}}}, nil
}

func (*scripted) Resolve(context.Context, capabilities.ResolveParams) (capabilities.Resolution, error) {
	return capabilities.Resolution{Status: capabilities.StatusMissing}, nil
}

func (s *scripted) Check(ctx context.Context, p capabilities.CheckParams) (capabilities.CheckResult, error) {
	if !strings.Contains(*p.Text, "@") {
		return capabilities.CheckResult{}, nil
	}
	s.parsed.Do(func() { close(s.parsing) })
	select {
	case <-s.proceed:
	case <-ctx.Done():
	}
	panic("no luck")
}

// startScripted returns an initialized scenario, and each session as it is opened.
func startScripted(t *testing.T, clientCapabilities string) (*scenario, <-chan *scripted) {
	sessions := make(chan *scripted, 2)
	ctx, cancel := context.WithTimeout(t.Context(), waittest.Timeout)
	t.Cleanup(cancel)
	s := &scenario{T: t, ctx: ctx, root: t.TempDir(), texts: map[string]string{}}
	s.editor = connect(t, lsp.Config{Open: func(_ context.Context, options session.Options) (session.Session, error) {
		opened := &scripted{options: options, parsing: make(chan struct{}), proceed: make(chan struct{}), closed: make(chan struct{})}
		sessions <- opened
		return opened, nil
	}})
	s.run([]string{`> initialize {"rootUri": "<<uri ".">>", "capabilities": ` + clientCapabilities + `}`, "notify initialized {}"})
	return s, sessions
}

func TestSlowDiagnosticsHoldUpNeitherCompletionNorANewSession(t *testing.T) {
	s, sessions := startScripted(t, "{}")
	first := waittest.Receive(t, sessions)
	s.run([]string{`open a.md "@main"`})
	waittest.Receive(t, first.parsing)
	s.run([]string{
		`> textDocument/completion {<<at "a.md" "@main|">>}`, `  items.*.label = ["main"]`,
		`notify workspace/didChangeConfiguration {"settings": {"mentionls": {"dialect": "zed"}}}`,
		`> mention/status {}`,
	})
	second := waittest.Receive(t, sessions)
	select {
	case <-first.closed:
		t.Fatal("a session was closed while in use")
	default:
	}
	close(first.proceed)
	waittest.Receive(t, first.closed)
	s.run([]string{"await textDocument/publishDiagnostics", `  0.diagnostics.0.message has ["could not be checked", "no luck"]`,
		"> shutdown null", "notify exit null"})
	if err := waittest.Receive(t, s.editor.served); err != nil {
		t.Error(err)
	}
	waittest.Receive(t, second.closed)
}

func TestAnEditAbandonsTheDiagnosisOfTheOldText(t *testing.T) {
	s, sessions := startScripted(t, "{}")
	s.run([]string{`open a.md "@main"`})
	waittest.Receive(t, waittest.Receive(t, sessions).parsing)
	s.run([]string{`edit a.md "@" ""`, "await textDocument/publishDiagnostics", "  *.version = [1]", "  0.diagnostics = []"})
}

func TestExitWithoutShutdown(t *testing.T) {
	s, _ := startScripted(t, "{}")
	s.notify("exit", "null")
	if err := waittest.Receive(t, s.editor.served); !errors.Is(err, lsp.ErrNoShutdown) {
		t.Errorf("got %v", err)
	}
}

func TestIndexingProgress(t *testing.T) {
	s, sessions := startScripted(t, `{"window": {"workDoneProgress": true}, "experimental": {"mention": true}}`)
	tell := waittest.Receive(t, sessions).options.OnChange
	building, fresh := capabilities.Freshness{State: capabilities.Building, Progress: 0.25}, capabilities.Freshness{State: capabilities.Fresh}
	tell(capabilities.IndexChange{Root: s.root, Paths: building, Content: building})
	s.run([]string{"await $/progress", `  *.value.kind = ["begin"]`, "await window/workDoneProgress/create", `  *.token = ["mentionls/index/1"]`})
	tell(capabilities.IndexChange{Root: s.root, Paths: fresh, Content: building})
	s.run([]string{"await $/progress", `  -1.value = {"kind": "report", "message": "file contents", "percentage": 25}`})
	tell(capabilities.IndexChange{Root: s.root, Paths: fresh, Content: fresh})
	s.run([]string{"await $/progress", `  -1 = {"token": "mentionls/index/1", "value": {"kind": "end"}}`,
		"await mention/didChangeIndex", `  -1 = {"root": "<<abs ".">>", "paths": {"state": "fresh"}, "content": {"state": "fresh"}}`})
}

func TestEditsApplyInOrder(t *testing.T) {
	s, _ := startScripted(t, "{}")
	s.run([]string{`open a.md "@"`})
	want := ""
	for i := range 2000 {
		at := fmt.Sprintf(`{"line": 0, "character": %d}`, i+1)
		want += fmt.Sprint(i % 10)
		s.must(s.editor.conn.Notify(s.ctx, "textDocument/didChange", json.RawMessage(fmt.Sprintf(
			`{"textDocument": {"uri": %q}, "contentChanges": [{"range": {"start": %s, "end": %[2]s}, "text": "%d"}]}`, s.uri("a.md"), at, i%10))))
	}
	s.run([]string{`> textDocument/completion {<<doc "a.md">>, "position": {"line": 0, "character": 2001}}`, `  items.0.label = "` + want + `"`})
}
