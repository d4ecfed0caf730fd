//go:build unix

package e2e

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// served is a running "mentionls serve".
type served struct {
	t              *testing.T
	address, token string
}

func (w *world) startServing(flags string) served {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	cmd := w.command(ctx, "exec mentionls serve "+flags)
	output, err := cmd.StdoutPipe()
	must(w.t, errors.Join(err, cmd.Start()))
	w.t.Cleanup(func() {
		cancel()
		_ = cmd.Wait() // It was killed.
	})
	code, err := bufio.NewReader(output).ReadString('\n')
	must(w.t, err)
	address, token, _ := strings.Cut(strings.TrimSpace(code), "/#")
	return served{w.t, address, token}
}

func (s served) dial() *websocket.Conn {
	socket, _, err := websocket.Dial(s.t.Context(), s.address+"/rpc", nil)
	must(s.t, err)
	s.t.Cleanup(func() { _ = socket.CloseNow() })
	return socket
}

// ask returns a request's result, and the code of its refusal.
func (s served) ask(socket *websocket.Conn, method string, params map[string]any) (map[string]any, string) {
	ctx, cancel := context.WithTimeout(s.t.Context(), timeout)
	defer cancel()
	var reply struct {
		Result map[string]any
		Error  struct{ Data struct{ Code string } }
	}
	request := map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
	if errors.Join(wsjson.Write(ctx, socket, request), wsjson.Read(ctx, socket, &reply)) != nil {
		return nil, "closed"
	}
	return reply.Result, reply.Error.Data.Code
}

// get takes headers as names and values.
func (s served) get(path string, headers ...string) (status int, header http.Header, body string) {
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.address+path, nil)
	must(s.t, err)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
		if pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(s.t, err)
	return response.StatusCode, response.Header, string(content)
}

func TestServeAdmitsOnlyThePairedPage(t *testing.T) {
	eachMode(t, func(t *testing.T, w *world) {
		s := w.startServing("--origin http://ide.test")
		expect := func(what, got, want string) {
			t.Helper()
			if got != want {
				t.Errorf("%s: got %q, want %q", what, got, want)
			}
		}
		refusal := func(socket *websocket.Conn, method string, params map[string]any) string {
			_, code := s.ask(socket, method, params)
			return code
		}
		expect("a call before pairing", refusal(s.dial(), "mention/status", map[string]any{}), "authorization_required")
		expect("a wrong token", refusal(s.dial(), "serve/pair", map[string]any{"token": "guess"}), "authorization_required")
		expect("a long first message", refusal(s.dial(), "serve/pair", map[string]any{"token": strings.Repeat("x", 5000)}), "closed")
		page := s.dial()
		grant, code := s.ask(page, "serve/pair", map[string]any{"token": s.token})
		expect("the token", code, "")
		expect("a used token", refusal(s.dial(), "serve/pair", map[string]any{"token": s.token}), "authorization_required")
		expect("the credential", refusal(s.dial(), "serve/pair", map[string]any{"credential": grant["credential"]}), "")
		expect("a huge message", refusal(page, "mention/parse", map[string]any{"text": strings.Repeat("x", 17<<20)}), "too_large")
		expect("a change without --writable", refusal(page, "mention/delete", map[string]any{"path": "a"}), "read_only")
		for header, want := range map[[2]string]int{
			{"Origin", "http://ide.test"}: http.StatusOK, {"Origin", s.address}: http.StatusOK, {"Origin", "null"}: http.StatusForbidden,
			{"Origin", "http://ide.test.other.test"}: http.StatusForbidden, {"Host", "rebound.test"}: http.StatusForbidden,
		} {
			status, _, _ := s.get("/", header[:]...)
			expect(fmt.Sprint(header), http.StatusText(status), http.StatusText(want))
		}
	})
}

func TestMediaTickets(t *testing.T) {
	eachMode(t, func(t *testing.T, w *world) {
		image := "GIF89a\x00" + strings.Repeat("0123456789", 300_000)
		w.write("a.gif", image)
		w.write("a.html", "<script>alert(1)</script> ghp_"+strings.Repeat("aB3", 12))
		w.write(".env", "KEY=1")
		s := w.startServing("")
		page := s.dial()
		s.ask(page, "serve/pair", map[string]any{"token": s.token})
		address := func(path string) string {
			result, _ := s.ask(page, "mention/mediaTicket", map[string]any{"path": path})
			return fmt.Sprint("/media?ticket=", result["ticket"])
		}
		gif := address("a.gif")
		if status, header, body := s.get(gif, "Range", "bytes=1048000-2100000"); status != http.StatusPartialContent ||
			body != image[1048000:2100001] || header.Get("Content-Type") != "image/gif" {
			t.Errorf("a range gave %d, %v and %d bytes", status, header, len(body))
		}
		if _, header, body := s.get(address("a.html")); !strings.HasPrefix(header.Get("Content-Type"), "text/plain") ||
			!strings.HasPrefix(header.Get("Content-Security-Policy"), "sandbox") || !strings.HasSuffix(body, "****") {
			t.Errorf("HTML with a token gave %v and %q", header, body)
		}
		if _, code := s.ask(page, "mention/mediaTicket", map[string]any{"path": ".env"}); code != "restricted" {
			t.Errorf("a ticket for a secret gave %q", code)
		}
		w.write(".mentionls.toml", `restrict = ["*.gif"]`)
		s.ask(page, "mention/status", map[string]any{})
		for _, refused := range []string{"/media?ticket=guess", "/media", gif} {
			if status, _, _ := s.get(refused); status != http.StatusForbidden {
				t.Errorf("%s gave %d", refused, status)
			}
		}
	})
}

func TestOnlyTheServersOwnPageHasADraftWhichOutlastsTheServer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	paired := func(s served, origin string) *websocket.Conn {
		socket, _, err := websocket.Dial(t.Context(), s.address+"/rpc", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}})
		must(t, err)
		t.Cleanup(func() { _ = socket.CloseNow() })
		s.ask(socket, "serve/pair", map[string]any{"token": s.token})
		return socket
	}
	first, second, third := w.startServing(""), w.startServing(""), w.startServing("--origin http://ide.test")
	first.ask(paired(first, first.address), "serve/draft", map[string]any{"text": "Fix\r\n@a.go 🧪", "scope": "tax"})
	if kept, _ := second.ask(paired(second, second.address), "serve/draft", map[string]any{}); kept["text"] != "Fix\r\n@a.go 🧪" || kept["scope"] != "tax" {
		t.Errorf("the next server gave %v", kept)
	}
	if kept, _ := third.ask(paired(third, "http://ide.test"), "serve/draft", map[string]any{}); kept != nil {
		t.Errorf("another page got %v", kept)
	}
}
