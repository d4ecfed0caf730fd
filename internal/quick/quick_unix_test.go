//go:build unix

package quick

import (
	"encoding/json"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/waittest"
)

type request struct {
	Method string
	Params struct {
		Roots      []string
		Dir, Query string
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// serve plays the daemon of a new home for one connection, and passes on its two requests. With no reply it stays silent.
func serve(t *testing.T, runMode os.FileMode, reply string) <-chan request {
	home := must(os.MkdirTemp("", "quick")) // The test's own folder may be too long for a socket's path.
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	t.Setenv(places.HomeVariable, home)
	at := must(places.Find(os.UserHomeDir))
	if !strings.HasPrefix(at.Run, home) || os.MkdirAll(at.Run, 0o700) != nil || os.Chmod(at.Run, runMode) != nil {
		t.Fatalf("%s cannot hold the test's socket", at.Run)
	}
	listener := must(net.Listen("unix", must(at.DaemonAddress(must(os.Executable())))+places.SocketSuffix))
	requests := make(chan request, 2)
	var serving sync.WaitGroup
	t.Cleanup(func() {
		listener.Close()
		serving.Wait()
	})
	serving.Go(func() {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		defer connection.Close()
		_ = connection.SetDeadline(time.Now().Add(waittest.Timeout))
		decoder := json.NewDecoder(connection)
		for range cap(requests) {
			var r request
			if decoder.Decode(&r) != nil {
				return
			}
			requests <- r
		}
		_, _ = io.WriteString(connection, reply)
		if _, err := io.Copy(io.Discard, connection); os.IsTimeout(err) {
			t.Error("the client never hung up")
		}
	})
	return requests
}

func setStdin(t *testing.T, input string) {
	name := filepath.Join(t.TempDir(), "stdin")
	if err := os.WriteFile(name, []byte(input), 0o600); err != nil {
		t.Fatal(err)
	}
	original, file := os.Stdin, must(os.Open(name))
	os.Stdin, Stdin = file, file
	t.Cleanup(func() {
		os.Stdin, Stdin = original, original
		file.Close()
	})
}

func TestTheRootAndTheQueryReachTheDaemonAsTheyAre(t *testing.T) {
	root := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), `"100%s" \é`)
	if err := os.Mkdir(root, 0o700); err != nil {
		t.Fatal(err)
	}
	requests := serve(t, 0o700, replyWith(`{"kind":"file","path":"a.go"}`))
	setStdin(t, `{"query": "a\"%d\n"}`)
	if lines, ok := suggest(root + "/"); !ok || lines != "a.go\n" {
		t.Fatalf("got %q, %v", lines, ok)
	}
	open, complete := waittest.Receive(t, requests), waittest.Receive(t, requests)
	if open.Method != "daemon/open" || !slices.Equal(open.Params.Roots, []string{root}) || open.Params.Dir != root {
		t.Errorf("the first request is %+v", open)
	}
	if complete.Method != "mention/complete" || complete.Params.Query != "a\"%d\n" {
		t.Errorf("the second request is %+v", complete)
	}
}

func TestSteppingAsideLeavesTheWholeInput(t *testing.T) {
	const query = `{"query": "a"}`
	for name, c := range map[string]struct {
		root, input, reply string
		runMode            os.FileMode
	}{
		"a relative root":            {"shop", query, replyWith(""), 0o700},
		"a root that is not UTF-8":   {"/\xff", query, replyWith(""), 0o700},
		"a folder that others share": {"/", query, replyWith(""), 0o750},
		"no query":                   {"/", "{}", replyWith(""), 0o700},
		"no JSON":                    {"/", "a", replyWith(""), 0o700},
		"a huge query":               {"/", `{"query": "` + strings.Repeat("a", 2<<20) + `"}`, replyWith(""), 0o700},
		"a refusal":                  {"/", query + "\n", opened + `{"error":{}}`, 0o700},
		"a silent daemon":            {"/", query, "", 0o700},
	} {
		t.Run(name, func(t *testing.T) {
			serve(t, c.runMode, c.reply)
			setStdin(t, c.input)
			if lines, ok := suggest(c.root); ok {
				t.Errorf("it answered %q", lines)
			}
			if left := string(must(io.ReadAll(Stdin))); left != c.input {
				t.Errorf("the input is now %.50q", left)
			}
		})
	}
}
