package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/server/internal/session"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// connect serves config to a client that speaks that version of MCP, or the newest for "".
func connect(t *testing.T, config Config, client *sdk.Client, version string) *sdk.ClientSession {
	near, far := net.Pipe()
	served := make(chan error, 1)
	go func() { served <- Serve(context.Background(), config, far, far) }()
	peer, err := client.Connect(t.Context(), &sdk.IOTransport{Reader: near, Writer: near}, &sdk.ClientSessionOptions{ProtocolVersion: version})
	must(t, err)
	t.Cleanup(func() {
		peer.Close()
		must(t, waittest.Receive(t, served))
	})
	return peer
}

func newClient(options *sdk.ClientOptions) *sdk.Client {
	return sdk.NewClient(&sdk.Implementation{Name: "test"}, options)
}

// callTool returns a tool's text, after "error: " if it failed.
func callTool(t *testing.T, peer *sdk.ClientSession, name string, arguments map[string]any) string {
	t.Helper()
	result, err := peer.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	must(t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	if result.StructuredContent == nil {
		t.Errorf("%s has no structured output", name)
	}
	return text
}

// rootsEcho completes any query with its own roots.
type rootsEcho struct {
	capabilities.Service
	roots []string
	open  *atomic.Int32
}

func echoConfig(t *testing.T, roots ...string) Config {
	var open atomic.Int32
	t.Cleanup(func() {
		if n := open.Load(); n != 0 {
			t.Errorf("%d sessions are left open", n)
		}
	})
	return Config{
		Defaults: session.Options{Roots: roots},
		Open: func(_ context.Context, options session.Options) (session.Session, error) {
			open.Add(1)
			return rootsEcho{roots: options.Roots, open: &open}, nil
		},
	}
}

func (e rootsEcho) Complete(_ context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	if p.Query == "panic" {
		panic("a bug")
	}
	return capabilities.CompleteResult{Items: []capabilities.Item{{Kind: capabilities.KindFile, Path: strings.Join(e.roots, "+")}}}, nil
}

func (e rootsEcho) Close() error {
	e.open.Add(-1)
	return nil
}

func rootsOf(t *testing.T, peer *sdk.ClientSession) string {
	return callTool(t, peer, "find_files", map[string]any{"query": ""})
}

func TestClientRootsAreFollowed(t *testing.T) {
	for _, version := range []string{"2025-06-18", statelessSince} {
		t.Run(version, func(t *testing.T) {
			client := newClient(nil)
			top := t.TempDir()
			app, other := filepath.Join(top, "my app"), filepath.Join(top, "other")
			must(t, errors.Join(os.Mkdir(app, 0o755), os.Mkdir(other, 0o755)))
			rootAt := func(dir string) *sdk.Root { return &sdk.Root{URI: dialect.URI(filepath.ToSlash(dir))} }
			client.AddRoots(rootAt(app), rootAt(filepath.Join(top, "gone")), &sdk.Root{URI: "https://example.com/not-a-folder"})
			peer := connect(t, echoConfig(t), client, version)
			if got := rootsOf(t, peer); got != app {
				t.Errorf("the roots are %q", got)
			}
			client.AddRoots(rootAt(other + "/"))
			for deadline := time.Now().Add(30 * time.Second); rootsOf(t, peer) != app+"+"+other; {
				if time.Now().After(deadline) {
					t.Fatalf("after a change the roots are %q", rootsOf(t, peer))
				}
			}
			must(t, os.Remove(app))
			if got := rootsOf(t, peer); got != other {
				t.Errorf("after a root was removed, the roots are %q", got)
			}
			must(t, os.Remove(other))
			if got := rootsOf(t, peer); !strings.HasPrefix(got, "error: not_found: ") {
				t.Errorf("with every root removed, the answer is %q", got)
			}
		})
	}
}

func TestGivenRootsOutrankTheClients(t *testing.T) {
	client := newClient(nil)
	client.AddRoots(&sdk.Root{URI: "file:///client"})
	if got := rootsOf(t, connect(t, echoConfig(t, "/given"), client, "2025-06-18")); got != "/given" {
		t.Errorf("the roots are %q", got)
	}
}

func TestWithNoRootsTheWorkTreeIsServed(t *testing.T) {
	top := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(top, ".git"), 0o755))
	must(t, os.MkdirAll(filepath.Join(top, "src"), 0o755))
	t.Chdir(filepath.Join(top, "src"))
	for _, options := range []*sdk.ClientOptions{nil, {Capabilities: &sdk.ClientCapabilities{}}} {
		if got := rootsOf(t, connect(t, echoConfig(t), newClient(options), "2025-06-18")); got != top {
			t.Errorf("the roots are %q, want %q", got, top)
		}
	}
}

func TestBadLinesAreAnsweredAndRepliesOutliveTheInput(t *testing.T) {
	input := strings.Join([]string{
		"\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		``, `{"broken`, `[1]`, strings.Repeat("x", 16<<20+1),
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"find_files","arguments":{"query":"panic"}}}`,
		`{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"find_files","arguments":{"query":""}}}`,
	}, "\r\n")
	var out bytes.Buffer
	must(t, Serve(t.Context(), echoConfig(t, "/given"), strings.NewReader(input), &out))
	replies := slices.Collect(strings.Lines(out.String()))
	wants := []string{`"serverInfo"`, `-32700`, `-32600,"message":"send one`, `16 MiB`, `met a bug`, `"path":"/given"`}
	for _, want := range wants {
		if !strings.Contains(out.String(), want) || len(replies) != len(wants) {
			t.Fatalf("want %d replies, one with %s; got:\n%s", len(wants), want, &out)
		}
	}
}

func TestServeEndsWithItsContext(t *testing.T) {
	in, silent := io.Pipe()
	defer silent.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	must(t, Serve(ctx, echoConfig(t, "/given"), in, io.Discard))
}

func TestABatchIsAnsweredOnOneLine(t *testing.T) {
	input := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"sh"}}}
[{"jsonrpc":"2.0","method":"notifications/initialized"}]
[{"jsonrpc":"2.0","id":2,"method":"ping"},{"jsonrpc":"2.0","id":2,"method":"ping"},7,{"jsonrpc":"2.0","id":3,"method":"tools/list"}]`
	var out bytes.Buffer
	must(t, Serve(t.Context(), echoConfig(t, "/given"), strings.NewReader(input), &out))
	lines := slices.Sorted(strings.Lines(out.String()))
	var replies []struct{ ID int }
	must(t, json.Unmarshal([]byte(lines[0]), &replies))
	var ids []int
	for _, reply := range replies {
		ids = append(ids, reply.ID)
	}
	slices.Sort(ids)
	if len(lines) != 2 || !slices.Equal(ids, []int{0, 0, 2, 3}) {
		t.Errorf("%d lines, and the batch answers the ids %v", len(lines), ids)
	}
}

func TestAgentsThatPreferJSONGetOnlyText(t *testing.T) {
	for _, version := range []string{"2025-06-18", statelessSince} {
		for name, structured := range map[string]bool{"claude-code": false, "codex-mcp-client": false, "a program": true} {
			peer := connect(t, echoConfig(t, "/given"), sdk.NewClient(&sdk.Implementation{Name: name}, nil), version)
			listed, err := peer.ListTools(t.Context(), nil)
			must(t, err)
			result, err := peer.CallTool(t.Context(), &sdk.CallToolParams{Name: "find_files", Arguments: map[string]any{"query": ""}})
			must(t, err)
			if (listed.Tools[0].OutputSchema != nil) != structured || (result.StructuredContent != nil) != structured || len(result.Content) != 1 {
				t.Errorf("%s under %s got the schema %v and the result %+v", name, version, listed.Tools[0].OutputSchema, result)
			}
		}
	}
}
