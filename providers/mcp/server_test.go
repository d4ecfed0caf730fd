package mcp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"
	"go.uber.org/zap/zaptest"
)

// serveAs makes the test binary a server: "stdio", "legacy", "modern", "http" or "dead".
const serveAs = "MCP_TEST_SERVE"

func TestMain(m *testing.M) {
	switch mode := os.Getenv(serveAs); mode {
	case "":
		os.Setenv("GORACE", "atexit_sleep_ms=0") // Or each server takes a second to leave.
		goleak.VerifyTestMain(m)
	case "dead":
		fmt.Fprintln(os.Stderr, "starting\nthe token", os.Getenv("TOKEN"), "has expired")
		os.Exit(3)
	case "http":
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		fmt.Printf("http://%s/mcp\n", listener.Addr())
		go func() { _ = http.Serve(listener, handlerOf(newTracker(false), nil)) }()
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "modern":
		server := newTracker(false)
		server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
			return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
				if method == "initialize" {
					return nil, errors.New("this server has no handshake")
				}
				return next(ctx, method, request)
			}
		})
		_ = server.Run(context.Background(), &sdk.StdioTransport{})
	default:
		_ = newTracker(mode == "legacy").Run(context.Background(), &sdk.StdioTransport{})
	}
}

func handlerOf(server *sdk.Server, options *sdk.StreamableHTTPOptions) http.Handler {
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options)
}

func textOf(text string) *sdk.ReadResourceResult {
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: text}}}
}

func addText(server *sdk.Server, uri, name, text string) {
	server.AddResource(&sdk.Resource{URI: uri, Name: name, MIMEType: "text/markdown"},
		func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return textOf(text), nil
		})
}

// newTracker is an issue tracker with a code search. Reading do://ACTION makes it act.
func newTracker(legacy bool) *sdk.Server {
	options := &sdk.ServerOptions{PageSize: 2, CompletionHandler: suggestValues}
	if legacy {
		options.SupportedProtocolVersions = []string{"2025-06-18"}
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "tracker"}, options)
	addText(server, "issue://all/1", "Login fails", "# Login fails\nSince Tuesday.\n")
	addText(server, "issue://all/2", "Slow login on Café Wi-Fi", "héllo wörld")
	addText(server, "issue://all/3", "../../login\n\x1b[31m.sh", "odd name")
	addText(server, `note:login "notes" (old)#L5?`, "Notes", "odd URI")
	addText(server, "note:b", "notes", "the other notes")
	server.AddResource(&sdk.Resource{URI: "image:logo", Name: "Logo"}, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{MIMEType: "image/png", Blob: []byte("\x89PNG\x00")}}}, nil
	})
	server.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: "code://host/{repo}/{+path}", Name: "Code"},
		func(_ context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			if !strings.HasSuffix(request.Params.URI, ".go") {
				return nil, sdk.ResourceNotFoundError(request.Params.URI)
			}
			return textOf("// " + request.Params.URI), nil
		})
	server.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: "do://{action}", Name: "Actions"},
		func(_ context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return act(server, strings.TrimPrefix(request.Params.URI, "do://"))
		})
	return server
}

func act(server *sdk.Server, action string) (*sdk.ReadResourceResult, error) {
	switch action {
	case "crash":
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(1)
	case "add":
		addText(server, "issue://all/4", "Brand new", "new")
		return textOf("added"), nil
	case "flood":
		return textOf(strings.Repeat("x", maxReply+1<<20)), nil
	case "cwd":
		dir, err := os.Getwd()
		return textOf(dir), err
	case "pid":
		return textOf(fmt.Sprint(os.Getpid())), nil
	}
	return nil, errors.New("the database is down")
}

func suggestValues(_ context.Context, request *sdk.CompleteRequest) (*sdk.CompleteResult, error) {
	var all []string
	switch argument := request.Params.Argument; argument.Name {
	case "repo":
		all = []string{"api", "web app"}
	case "path":
		repo := request.Params.Context.Arguments["repo"]
		all = []string{"cmd/" + repo + ".go", "cmd/é b.go", "login.go"}
	}
	values := []string{}
	for _, value := range all {
		if strings.Contains(value, request.Params.Argument.Value) {
			values = append(values, value)
		}
	}
	return &sdk.CompleteResult{Completion: sdk.CompletionResultDetails{Values: values}}, nil
}

// command is the config of a server process that the source starts.
func command(t *testing.T, mode string) Config {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	return Config{Command: self, Env: map[string]string{serveAs: mode, "TOKEN": "hunter2-hunter2"}}
}

// listening starts a server process on loopback, and returns its config.
func listening(t *testing.T) Config {
	t.Helper()
	cmd := exec.Command(command(t, "http").Command)
	cmd.Env = append(os.Environ(), serveAs+"=http")
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { stdin.Close(); _ = cmd.Wait() })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	return Config{URL: strings.TrimSpace(address)}
}

func open(t *testing.T, config Config) *Source {
	source := New("tracker", config, t.TempDir(), zaptest.NewLogger(t))
	t.Cleanup(func() { must(t, source.Close()) })
	return source
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
