package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/providers"
)

func wantFailure(t *testing.T, err error, code capabilities.Code, cause string) {
	t.Helper()
	if capabilities.CodeOf(err) != code || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %q: %v; want %q that names %q and no secret", capabilities.CodeOf(err), err, code, cause)
	}
}

// serving returns the config of a handler on loopback, with secrets in its address and headers.
func serving(t *testing.T, handler http.Handler) Config {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Config{URL: server.URL + "/mcp?key=hunter2-in-url", Headers: map[string]string{"X-Key": "Bearer hunter2-in-header"}}
}

// intercepted is the tracker, with before run ahead of each request for method.
func intercepted(method string, before func(context.Context) (sdk.Result, error)) http.Handler {
	server := newTracker(false)
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, called string, request sdk.Request) (sdk.Result, error) {
			if called == method {
				if result, err := before(ctx); result != nil || err != nil {
					return result, err
				}
			}
			return next(ctx, called, request)
		}
	})
	return handlerOf(server, nil)
}

func TestBadConfig(t *testing.T) {
	for cause, config := range map[string]Config{
		"either a command or a url": {},
		"executable file not found": {Command: "mentionls-no-such-program"},
		"not an http or https":      {URL: "hunter2://x"},
		"the token *** has expired": command(t, "dead"),
	} {
		source := open(t, config)
		waittest.Until(t, "a failure that names "+cause, func() bool {
			_, err := complete(t, source, "")
			wantFailure(t, err, capabilities.SourceFailed, "[sources.tracker]")
			return strings.Contains(err.Error(), cause)
		})
	}
}

func TestCrashThenRestart(t *testing.T) {
	source := open(t, command(t, "stdio"))
	first, err := read(t, source, "do://pid")
	must(t, err)
	_, err = read(t, source, "do://fail")
	wantFailure(t, err, capabilities.SourceFailed, "the database is down")
	if same, _ := read(t, source, "do://pid"); same != first {
		t.Errorf("a refused request replaced the process %s with %s", first, same)
	}
	_, err = read(t, source, "do://crash")
	wantFailure(t, err, capabilities.SourceFailed, "tracker")
	waittest.Until(t, "the answer of another process", func() bool {
		second, err := read(t, source, "do://pid")
		return err == nil && second != first
	})
}

func TestFailingServerIsNotStartedForEachKey(t *testing.T) {
	source := open(t, command(t, "dead"))
	source.failures = 20
	started := map[*link]bool{}
	for range 5 {
		_, err := complete(t, source, "")
		wantFailure(t, err, capabilities.SourceFailed, "tracker")
		started[source.current] = true
	}
	if len(started) != 1 {
		t.Errorf("the server was started %d times", len(started))
	}
}

func TestCloseEndsTheProcess(t *testing.T) {
	source := open(t, command(t, "stdio"))
	text, err := read(t, source, "do://pid")
	must(t, err)
	pid, err := strconv.Atoi(text)
	must(t, err)
	must(t, source.Close())
	if process, err := os.FindProcess(pid); err == nil && process.Signal(syscall.Signal(0)) == nil {
		t.Errorf("the process %d still runs", pid)
	}
	_, err = complete(t, source, "")
	wantFailure(t, err, capabilities.SourceFailed, "shut down")
}

func TestCloseEndsAServerThatNeverAnswers(t *testing.T) {
	source := open(t, Config{Command: "sh", Args: []string{"-c", `trap "" TERM; echo up >&2; sleep 600 & wait`}})
	failed := make(chan error, 1)
	go func() {
		_, err := complete(t, source, "")
		failed <- err
	}()
	l, err := source.link()
	must(t, err)
	waittest.Until(t, "the server's start", func() bool { return l.stderr.LastLine() == "up" })
	must(t, source.Close())
	wantFailure(t, waittest.Receive(t, failed), capabilities.SourceFailed, "shut down")
}

func TestWorkOutlivesAnImpatientCaller(t *testing.T) {
	for _, method := range []string{"initialize", "resources/templates/list"} {
		t.Run(method, func(t *testing.T) {
			ctx, giveUp := context.WithCancel(t.Context())
			release := make(chan struct{})
			var calls atomic.Int32
			source := open(t, serving(t, intercepted(method, func(context.Context) (sdk.Result, error) {
				calls.Add(1)
				giveUp()
				<-release
				return nil, nil
			})))
			_, err := source.Complete(ctx, providers.Query{List: providers.List{Limit: 1}})
			close(release)
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("the first caller got %v", err)
			}
			if got, err := complete(t, source, "fails"); err != nil || len(got) != 1 || calls.Load() != 1 {
				t.Errorf("the next got %q, %v, after %d requests", got, err, calls.Load())
			}
		})
	}
}

func TestSlowRefreshServesTheLastCatalogAsStale(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	var calls atomic.Int32
	source := open(t, serving(t, intercepted("resources/templates/list", func(context.Context) (sdk.Result, error) {
		if calls.Add(1) > 1 {
			<-release
		}
		return nil, nil
	})))
	_, err := complete(t, source, "")
	must(t, err)
	source.current.listChanged()
	page, err := source.Complete(t.Context(), providers.Query{Text: "fails", List: providers.List{Limit: 5}})
	if err != nil || len(page.Items) != 1 || page.Freshness.State != capabilities.Stale {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestLoginIsAskedFor(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		var revoked atomic.Bool
		tracker := handlerOf(newTracker(false), nil)
		config := serving(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Key") == "" || revoked.Load() && r.Method == http.MethodPost {
				http.Error(w, "bad key "+r.Header.Get("X-Key"), status)
				return
			}
			tracker.ServeHTTP(w, r)
		}))
		_, err := complete(t, open(t, Config{URL: config.URL}), "")
		wantFailure(t, err, capabilities.AuthorizationRequired, "headers of [sources.tracker]")

		source := open(t, config)
		_, err = read(t, source, "issue://all/1")
		must(t, err)
		revoked.Store(true)
		_, err = read(t, source, "issue://all/1")
		wantFailure(t, err, capabilities.AuthorizationRequired, "login")
	}
}

func TestRedirectsStayOnTheHost(t *testing.T) {
	elsewhere := serving(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the other host was sent %v", r.Header)
	}))
	_, err := complete(t, open(t, serving(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))), "")
	wantFailure(t, err, capabilities.SourceFailed, "another host")

	moved := http.NewServeMux()
	moved.Handle("/mcp", http.RedirectHandler("/v2", http.StatusTemporaryRedirect))
	moved.Handle("/v2", handlerOf(newTracker(false), nil))
	_, err = complete(t, open(t, serving(t, moved)), "")
	must(t, err)
}

func TestEchoedSecretsAreHidden(t *testing.T) {
	source := open(t, serving(t, intercepted("resources/list", func(context.Context) (sdk.Result, error) {
		return nil, errors.New("refused hunter2-in-header\x1b and hunter2-in-url")
	})))
	_, err := complete(t, source, "")
	wantFailure(t, err, capabilities.SourceFailed, "refused *** and ***")
}

func TestForgottenSessionIsReplaced(t *testing.T) {
	server := newTracker(false)
	source := open(t, serving(t, handlerOf(server, nil)))
	_, err := read(t, source, "issue://all/1")
	must(t, err)
	for session := range server.Sessions() {
		must(t, session.Close())
	}
	_, err = read(t, source, "issue://all/1")
	must(t, err)
}

func TestRepliesAreCapped(t *testing.T) {
	for name, config := range map[string]Config{
		"stdio":  command(t, "stdio"),
		"events": serving(t, handlerOf(newTracker(false), nil)),
		"json":   serving(t, handlerOf(newTracker(false), &sdk.StreamableHTTPOptions{JSONResponse: true})),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := read(t, open(t, config), "do://flood")
			t.Log(err)
			wantFailure(t, err, capabilities.SourceFailed, "tracker")
		})
	}
}

func TestEndlessListIsCutAloud(t *testing.T) {
	var listed atomic.Int32
	source := open(t, serving(t, intercepted("resources/list", func(context.Context) (sdk.Result, error) {
		page := &sdk.ListResourcesResult{}
		for range 10_001 {
			page.NextCursor = fmt.Sprint("n:", listed.Add(1))
			page.Resources = append(page.Resources, &sdk.Resource{URI: page.NextCursor})
		}
		return page, nil
	})))
	page, err := source.Complete(t.Context(), providers.Query{Text: "n:7", List: providers.List{Limit: 1}})
	if err != nil || len(page.Items) != 1 || page.Freshness.State != capabilities.Stale {
		t.Errorf("completion gives %+v, %v", page, err)
	}
	_, err = source.Children(t.Context(), "", providers.List{Limit: 1})
	wantFailure(t, err, capabilities.TooLarge, "too much to browse")
}

func TestEveryGenerationOfServerConnects(t *testing.T) {
	old := intercepted("server/discover", func(context.Context) (sdk.Result, error) {
		t.Error("a server that has the handshake was probed, which older ones do not survive")
		return nil, nil
	})
	for name, config := range map[string]Config{"old": serving(t, old), "with no handshake": command(t, "modern")} {
		if text, err := read(t, open(t, config), "note:b"); err != nil || text != "the other notes" {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
}

func TestFailedSuggestionsLeaveTheListedResources(t *testing.T) {
	source := open(t, serving(t, intercepted("completion/complete", func(context.Context) (sdk.Result, error) {
		return nil, errors.New("the search is down")
	})))
	page, err := source.Complete(t.Context(), providers.Query{Text: "fails", List: providers.List{Limit: 5}})
	if err != nil || len(page.Items) != 1 || page.Freshness.State != capabilities.Stale {
		t.Errorf("got %+v, %v", page, err)
	}
	_, err = complete(t, source, "nothing listed has this")
	wantFailure(t, err, capabilities.SourceFailed, "the search is down")
}

func TestAKeyAsksFewTemplates(t *testing.T) {
	var asked atomic.Int32
	server := sdk.NewServer(&sdk.Implementation{Name: "tracker"}, &sdk.ServerOptions{
		CompletionHandler: func(context.Context, *sdk.CompleteRequest) (*sdk.CompleteResult, error) {
			asked.Add(1)
			return &sdk.CompleteResult{Completion: sdk.CompletionResultDetails{Values: []string{"value"}}}, nil
		},
	})
	for i := range 40 {
		server.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: fmt.Sprintf("db://{schema}/t%d/{row}", i), Name: "Table"}, nil)
	}
	source := open(t, serving(t, handlerOf(server, nil)))
	_, err := complete(t, source, "val")
	must(t, err)
	page, err := source.Complete(t.Context(), providers.Query{Text: "db://main/t39/v", List: providers.List{Limit: 1}})
	if err != nil || page.Items[0].Ref.ID != "db://main/t39/value" || asked.Load() != 2*maxAsked {
		t.Errorf("two keys sent %d requests, and gave %+v, %v", asked.Load(), page, err)
	}
}

func TestUnknownResourceWithoutACodeIsMissing(t *testing.T) {
	source := open(t, serving(t, intercepted("resources/read", func(context.Context) (sdk.Result, error) {
		return nil, errors.New("Unknown resource: note:z") //nolint:staticcheck // These are the words of Python's SDK.
	})))
	if found, err := source.Resolve(t.Context(), "note:z"); err != nil || found.Status != capabilities.StatusMissing {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestAnSSEAddressGetsAHint(t *testing.T) {
	config := serving(t, sdk.NewSSEHandler(func(*http.Request) *sdk.Server { return newTracker(true) }, nil))
	config.URL = strings.Replace(config.URL, "/mcp", "/sse", 1)
	_, err := complete(t, open(t, config), "")
	wantFailure(t, err, capabilities.SourceFailed, "streamable HTTP")
}
