package transport

import (
	"context"
	"errors"
	"net"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/server/internal/session"
)

// connect returns a client of handler, its server, and a function that stops the server.
func connect(t testing.TB, handler Handler, notified func(string, []byte)) (*Client, *Server, context.CancelFunc) {
	near, far := net.Pipe()
	server := NewServer(far, far, Options{HangUp: true})
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- server.Serve(ctx, handler) }()
	client := NewClient(near, notified)
	t.Cleanup(func() {
		client.Close()
		_ = waittest.Receive(t, done)
	})
	return client, server, stop
}

func dispatcher(service capabilities.Service) Handler {
	return func(ctx context.Context, request *Request) (any, error) { return Dispatch(ctx, service, request) }
}

func TestClientErrors(t *testing.T) {
	client, _, _ := connect(t, sampler, nil)
	if _, err := client.Call(t.Context(), "coded", nil); capabilities.CodeOf(err) != capabilities.NotFound || err.Error() != "reading: gone" {
		t.Errorf("an error with a code: %v", err)
	}
	if _, err := client.Call(t.Context(), "plain", nil); err == nil || errors.Is(err, ErrConnectionLost) {
		t.Errorf("a plain error: %v", err)
	}
	if _, err := client.Call(t.Context(), "echo", []byte(strings.Repeat("1", maxMessage))); capabilities.CodeOf(err) != capabilities.TooLarge {
		t.Errorf("an oversized request: %v", err)
	}
	if got, err := client.Call(t.Context(), "echo", []byte("{\r\n \"a\": 1\n}")); err != nil || string(got) != `{"a":1}` {
		t.Errorf("params on several lines: %s, %v", got, err)
	}
}

func TestClientCancelsOnTheServer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	client, _, _ := connect(t, func(ctx context.Context, request *Request) (any, error) {
		defer close(stopped)
		cancel()
		return sampler(ctx, request)
	}, nil)
	if _, err := client.Call(ctx, "block", nil); !errors.Is(err, context.Canceled) || errors.Is(err, ErrConnectionLost) {
		t.Errorf("got %v", err)
	}
	waittest.Receive(t, stopped)
}

func TestAServerThatStopsIsALostConnection(t *testing.T) {
	started := make(chan struct{})
	client, _, stop := connect(t, func(ctx context.Context, request *Request) (any, error) {
		close(started)
		return sampler(ctx, request)
	}, nil)
	go func() {
		<-started
		stop()
	}()
	_, inFlight := client.Call(t.Context(), "block", nil)
	waittest.Receive(t, client.Done())
	if _, later := client.Call(t.Context(), "echo", nil); !errors.Is(inFlight, ErrConnectionLost) || !errors.Is(later, ErrConnectionLost) {
		t.Errorf("got %v, then %v", inFlight, later)
	}
}

func TestClientHearsNotifications(t *testing.T) {
	heard := make(chan string, 1)
	_, server, _ := connect(t, sampler, func(method string, params []byte) { heard <- method + string(params) })
	if err := server.Notify(t.Context(), "note", []int{1}); err != nil {
		t.Fatal(err)
	}
	if got := waittest.Receive(t, heard); got != "note[1]" {
		t.Errorf("got %q", got)
	}
}

type forwarderFunc func(capabilities.Method, []byte) ([]byte, error)

func (f forwarderFunc) Forward(_ context.Context, method capabilities.Method, params []byte) ([]byte, error) {
	return f(method, params)
}

func TestRemoteSendsEachMethodUnderItsName(t *testing.T) {
	for _, want := range capabilities.Methods() {
		var got string
		remote := Remote(forwarderFunc(func(method capabilities.Method, _ []byte) ([]byte, error) {
			got = method.Name
			return []byte("{}"), nil
		}), new(session.FileListener))
		name := strings.TrimPrefix(want.Name, "mention/")
		arguments := []reflect.Value{reflect.ValueOf(t.Context()), reflect.Zero(want.Params)}
		if name == "watch" {
			arguments = append(arguments, reflect.ValueOf(func(capabilities.FileChanges) {}))
		}
		results := reflect.ValueOf(remote).MethodByName(strings.ToUpper(name[:1]) + name[1:]).Call(arguments)
		if got != want.Name || !results[1].IsNil() {
			t.Errorf("%s: sent %q, got %v", want.Name, got, results[1])
		}
	}
}

func TestDispatchLeavesAForwardersJSONAlone(t *testing.T) {
	echo := Remote(forwarderFunc(func(_ capabilities.Method, params []byte) ([]byte, error) { return params, nil }), nil)
	client, _, _ := connect(t, dispatcher(echo), nil)
	const params = `{"later" : "\u0041"}`
	if got, err := client.Call(t.Context(), "mention/complete", []byte(params)); err != nil || string(got) != params {
		t.Errorf("got %s, %v", got, err)
	}
}

// gated is a service whose methods each report their start, and then wait.
type gated struct {
	capabilities.Service
	started chan any
	proceed chan struct{}
}

func (g gated) Record(_ context.Context, p capabilities.RecordParams) (capabilities.RecordResult, error) {
	g.started <- p
	<-g.proceed
	return capabilities.RecordResult{}, nil
}

func (g gated) Complete(_ context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	g.started <- p
	<-g.proceed
	return capabilities.CompleteResult{}, nil
}

func TestRemoteKeepsEmptyListsAndFalseFlags(t *testing.T) {
	service := gated{started: make(chan any, 1), proceed: make(chan struct{})}
	close(service.proceed)
	client, _, _ := connect(t, dispatcher(service), nil)
	want := capabilities.CompleteParams{Common: capabilities.Common{Wait: new(false)}, Filter: capabilities.Filter{Kinds: []capabilities.Kind{}}}
	if _, err := Remote(client, nil).Complete(t.Context(), want); err != nil {
		t.Fatal(err)
	}
	if got := waittest.Receive(t, service.started); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAWriteFinishesBeforeLaterRequestsStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service := gated{started: make(chan any, 3), proceed: make(chan struct{})}
		go func() {
			synctest.Wait()
			if len(service.started) != 2 {
				t.Errorf("%d requests started, want the first read and the write", len(service.started))
			}
			close(service.proceed)
		}()
		got := replies(t, Lines, dispatcher(service), frames(Lines, call(1, "mention/complete", `{"query":""}`),
			call(2, "mention/record", `{"paths":[],"action":"used"}`), call(3, "mention/complete", `{"query":""}`)))
		if len(got) != 3 || len(service.started) != 3 {
			t.Errorf("got %q", got)
		}
	})
}
