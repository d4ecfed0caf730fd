package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"

	"github.com/mentionls/mentionls/capabilities"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type panicsWhenEncoded struct{}

func (panicsWhenEncoded) MarshalJSON() ([]byte, error) { panic("in encoding") }

// sampler has a method for each way in which a handler can end.
func sampler(ctx context.Context, request *Request) (any, error) {
	request.Release()
	switch request.Method {
	case "echo":
		return json.RawMessage(request.Params), nil
	case "panic":
		panic("oops")
	case "panicLater":
		return panicsWhenEncoded{}, nil
	case "plain":
		return nil, errors.New("bad \xff name")
	case "coded":
		return nil, fmt.Errorf("reading: %w", capabilities.Errorf(capabilities.NotFound, "gone"))
	case "odd":
		return capabilities.LocateResult{}, nil
	case "latin":
		return "caf\xe9", nil
	case "block":
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return nil, UnknownMethod(request.Method)
}

func call(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%#v,"method":%q,"params":%s}`, id, method, params)
}

func notification(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":%s}`, method, params)
}

func frames(framing Framing, messages ...string) string {
	var all []byte
	for _, message := range messages {
		all = framing.appendFrame(all, []byte(message))
	}
	return string(all)
}

// replies serves input to its end, and returns a sorted summary of each reply.
func replies(t testing.TB, framing Framing, handler Handler, input string) []string {
	t.Helper()
	var out bytes.Buffer
	if err := NewServer(strings.NewReader(input), &out, Options{Framing: framing}).Serve(context.Background(), handler); err != nil {
		t.Fatal(err)
	}
	var summaries []string
	for reader := newFrameReader(&out, framing, maxReply); ; {
		frame, err := reader.Next()
		if errors.Is(err, io.EOF) {
			slices.Sort(summaries)
			return summaries
		}
		var reply struct {
			ID, Result json.RawMessage
			Error      *struct {
				Code int
				Data errorData
			}
		}
		if err := errors.Join(err, json.Unmarshal(frame, &reply)); err != nil {
			t.Fatalf("reply %q: %v", frame, err)
		}
		if reply.Error != nil {
			reply.Result = fmt.Append(nil, reply.Error.Code, reply.Error.Data.Code)
		}
		summaries = append(summaries, fmt.Sprintf("%s %s", reply.ID, reply.Result))
	}
}

func TestOneMessageNeverEndsTheConnection(t *testing.T) {
	huge := `"` + strings.Repeat("a", maxMessage) + `"`
	for name, c := range map[string]struct{ message, want string }{
		"broken JSON":            {`{oops`, "null -32700"},
		"broken params":          {call(1, "echo", `{oops}`), "1 -32700"},
		"cut after its id":       {`{"id":12`, "null -32700"},
		"no version":             {`{"id":1,"method":"echo"}`, "1 -32600"},
		"no method":              {`{"jsonrpc":"2.0","id":"a"}`, `"a" -32600`},
		"fractional id":          {call(1.5, "echo", "1"), "null -32600"},
		"not an object":          {`42`, "null -32600"},
		"batch":                  {"[" + call(1, "echo", "1") + "]", "null -32600"},
		"oversized":              {call(1, "echo", huge), "1 -32602too_large"},
		"no params":              {`{"jsonrpc":"2.0","id":1,"method":"echo"}`, "1 null"},
		"unknown method":         {call(1, "nothing", "{}"), "1 -32601"},
		"panic":                  {call(1, "panic", "{}"), "1 -32603"},
		"panic in encoding":      {call(1, "panicLater", "{}"), "1 -32603"},
		"plain error":            {call(1, "plain", "{}"), "1 -32603"},
		"error with a code":      {call(1, "coded", "{}"), "1 -32803not_found"},
		"nil list":               {call(1, "odd", "{}"), `1 {"items":[]}`},
		"result is not UTF-8":    {call(1, "latin", "{}"), "1 \"caf\uFFFD\""},
		"unknown notification":   {notification("$/x", "{}"), ""},
		"panicking notification": {notification("panic", "{}"), ""},
		"cancelling nothing":     {notification(cancelMethod, `[]`), ""},
		"stray response":         {`{"jsonrpc":"2.0","id":9,"result":1}`, ""},
	} {
		for _, framing := range []Framing{Lines, Headers} {
			want := slices.DeleteFunc([]string{`"!" 7`, c.want}, func(s string) bool { return s == "" })
			if got := replies(t, framing, sampler, frames(framing, c.message, call("!", "echo", "7"))); !slices.Equal(got, want) {
				t.Errorf("%s, framing %d: got %q, want %q", name, framing, got, want)
			}
		}
	}
}

func TestLooseFraming(t *testing.T) {
	one, two := call(1, "echo", "1"), call(2, "echo", "2")
	for name, c := range map[string]struct {
		framing Framing
		input   string
		want    []string
	}{
		"BOM, blank lines, CRLF, no last end": {Lines, "\uFEFF" + one + "\r\n\n \r\n" + two, []string{"1 1", "2 2"}},
		"other fields, any case": {Headers, fmt.Sprintf("content-length:%d\nContent-Type: x\n\n%s\r\n", len(one), one) +
			frames(Headers, two), []string{"1 1", "2 2"}},
		"no length":        {Headers, "Content-Length: x\r\n\r\n" + one + frames(Headers, two), []string{"2 2", "null -32700"}},
		"length too short": {Headers, "Content-Length: 5\r\n\r\n" + one + frames(Headers, two), []string{"2 2", "null -32700"}},
		"cut body":         {Headers, frames(Headers, one) + "Content-Length: 50\r\n\r\n{", []string{"1 1"}},
	} {
		if got := replies(t, c.framing, sampler, c.input); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestMessageOfExactlyTheLimitIsServed(t *testing.T) {
	message := call(1, "odd", "{}")
	message += strings.Repeat(" ", maxMessage-len(message))
	want := []string{"1 -32602too_large", `1 {"items":[]}`}
	if got := replies(t, Lines, sampler, message+"\r\n"+message+" \n"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestErrorMessagesAreUTF8(t *testing.T) {
	if got := toWire(errors.New("bad \xff name")).Error(); got != "bad \uFFFD name" {
		t.Errorf("got %q", got)
	}
}

func TestNotificationsStayInOrderAndParamsCanBeKept(t *testing.T) {
	var input, want, kept []string
	var params [][]byte
	for i := range 2000 {
		want = append(want, fmt.Sprint(i))
		input = append(input, notification("note", want[i]))
	}
	replies(t, Lines, func(_ context.Context, request *Request) (any, error) {
		request.Release()
		params = append(params, request.Params)
		return nil, nil
	}, frames(Lines, input...))
	for _, p := range params {
		kept = append(kept, string(p))
	}
	if !slices.Equal(kept, want) {
		t.Errorf("got %q", kept)
	}
}

func TestEndOfInputWaitsForEveryReply(t *testing.T) {
	var input, want []string
	for i := range 5 * maxCalls {
		input, want = append(input, call(i, "echo", fmt.Sprint(i))), append(want, fmt.Sprint(i, i))
	}
	slices.Sort(want)
	if got := replies(t, Lines, sampler, frames(Lines, input...)); !slices.Equal(got, want) {
		t.Errorf("got %d replies, want %d: %q", len(got), len(want), got)
	}
}

func TestCancelRequest(t *testing.T) {
	got := replies(t, Lines, sampler, frames(Lines, call(1, "block", "{}"), call("1", "block", "{}"), call(1, "block", "{}"),
		notification(cancelMethod, `{"id":1}`), notification(cancelMethod, `{"id":"1"}`)))
	if want := []string{`"1" -32800`, "1 -32800", "1 -32800"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHangUpCancelsAndAnswersNothing(t *testing.T) {
	var out bytes.Buffer
	server := NewServer(strings.NewReader(call(1, "block", "{}")), &out, Options{HangUp: true})
	if err := server.Serve(t.Context(), sampler); err != nil || out.Len() > 0 {
		t.Errorf("got %v and %q", err, &out)
	}
}

func TestBrokenOutputEndsTheConnection(t *testing.T) {
	reader, out := io.Pipe()
	broken := errors.New("broken")
	reader.CloseWithError(broken)
	server := NewServer(strings.NewReader(frames(Lines, call(1, "block", "{}"), call(2, "echo", "2"))), out, Options{})
	if err := server.Serve(t.Context(), sampler); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestAClientThatDoesNotReadIsHeldToABound(t *testing.T) {
	const size = 256 << 10
	big := json.RawMessage(`"` + strings.Repeat("a", size) + `"`)
	for name, c := range map[string]struct {
		message  string
		from, to int64
	}{
		"large replies": {call(1, "big", "{}"), maxCalls + 1, maxCalls + 2*(maxQueued/size+maxCalls)},
		"slow requests": {call(1, "block", "{}"), maxCalls, maxCalls},
		"large params":  {call(1, "block", `"`+strings.Repeat("a", 4*size)+`"`), 2, maxHeldParams / (4 * size)},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, peer := net.Pipe()
			defer client.Close()
			var started atomic.Int64
			go func() {
				_ = NewServer(peer, peer, Options{}).Serve(t.Context(), func(ctx context.Context, request *Request) (any, error) {
					started.Add(1)
					if request.Method == "big" {
						request.Release()
						return big, nil
					}
					return sampler(ctx, request)
				})
			}()
			go func() {
				for err := error(nil); err == nil; {
					_, err = io.WriteString(client, c.message+"\n")
				}
			}()
			synctest.Wait()
			if n := started.Load(); n < c.from || n > c.to {
				t.Errorf("%s: %d requests started, want %d to %d", name, n, c.from, c.to)
			}
		})
	}
}

func FuzzFrames(f *testing.F) {
	for _, seed := range []string{"", "{oops\n", call(1, "echo", "[1]"), "Content-Length: 2\r\n\r\n{}", "Content-Length: -1\n\n", "\uFEFF\r\n"} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, input string, headers bool) {
		framing := Lines
		if headers {
			framing = Headers
		}
		const limit = 40
		for reader := newFrameReader(strings.NewReader(input), framing, limit); ; {
			frame, err := reader.Next()
			if errors.Is(err, io.EOF) {
				break
			}
			if len(frame) > limit || !strings.Contains(input, string(frame)) {
				t.Fatalf("frame %q", frame)
			}
		}
		answer := func(context.Context, *Request) (any, error) { return "answer", nil }
		got := replies(t, framing, answer, input+"\n"+frames(framing, call("last", "any", "{}")))
		// With headers, a length may rightly swallow what follows.
		if !headers && !slices.Contains(got, `"last" "answer"`) {
			t.Fatalf("the request after the input got no answer: %q", got)
		}
	})
}
