//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// client is a server process, asked one request at a time. It shares no code with the product.
type client struct {
	t      *testing.T
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *os.File
	lines  *bufio.Reader
	stderr strings.Builder
	lastID int
	// watches says that notifications were asked for, and are passed over. Any other is a fault.
	watches bool
}

// rpc starts `mentionls rpc` with args, which the shell splits.
func (w *world) rpc(args string) *client { return w.serve("exec mentionls rpc " + args) }

// serve starts a script that ends by running a server.
func (w *world) serve(script string) *client {
	w.t.Helper()
	c := &client{t: w.t, cmd: w.command(context.Background(), script)}
	out, theirs, err := os.Pipe()
	must(w.t, err)
	defer theirs.Close()
	c.out, c.lines, c.cmd.Stdout, c.cmd.Stderr = out, bufio.NewReader(out), theirs, &c.stderr
	c.in, err = c.cmd.StdinPipe()
	must(w.t, err)
	must(w.t, c.cmd.Start())
	w.t.Cleanup(c.close)
	return c
}

// close ends the input, after which the server must exit with 0. It is idempotent.
func (c *client) close() {
	if c.cmd.ProcessState != nil {
		return
	}
	defer c.out.Close()
	c.in.Close()
	defer time.AfterFunc(timeout, func() { _ = c.cmd.Process.Kill() }).Stop()
	if err := c.cmd.Wait(); err != nil {
		c.t.Errorf("the server ended with %v\n%.4000s", err, &c.stderr)
	}
}

// send writes a request whose params are JSON, and does not wait for its reply.
func (c *client) send(method, params string) error {
	c.lastID++
	_, err := fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":"mention/%s","params":%s}`+"\n", c.lastID, method, params)
	return err
}

// try returns a request's result, or {error, message} for an error reply.
func (c *client) try(method, params string) (map[string]any, error) {
	if err := errors.Join(c.send(method, params), c.out.SetReadDeadline(time.Now().Add(timeout))); err != nil {
		return nil, err
	}
	c.watches = c.watches || method == "watch"
	line, err := c.lines.ReadBytes('\n')
	for err == nil && c.watches && bytes.HasPrefix(line, []byte(`{"jsonrpc":"2.0","method":"mention/didChangeFiles"`)) {
		line, err = c.lines.ReadBytes('\n')
	}
	if err != nil {
		return nil, fmt.Errorf("no reply to %s: %w", method, err)
	}
	var reply struct {
		ID     int
		Result map[string]any
		Error  *struct {
			Code    float64
			Message string
			Data    struct{ Code string }
		}
	}
	switch err := json.Unmarshal(line, &reply); {
	case err != nil || reply.ID != c.lastID:
		return nil, fmt.Errorf("%.400s is no reply to request %d", line, c.lastID)
	case reply.Error == nil:
		return reply.Result, nil
	case reply.Error.Data.Code == "":
		return map[string]any{"error": reply.Error.Code, "message": reply.Error.Message}, nil
	}
	return map[string]any{"error": reply.Error.Data.Code, "message": reply.Error.Message}, nil
}

func (c *client) call(method, params string) map[string]any {
	c.t.Helper()
	result, err := c.try(method, params)
	must(c.t, err)
	return result
}

// expect sends a request that must succeed, and holds its result to a scenario's expectations.
func (c *client) expect(method, params string, expectations ...string) map[string]any {
	c.t.Helper()
	result := c.call(method, params)
	if result["error"] != nil {
		c.t.Fatalf("%s %.200s: %v", method, params, result)
	}
	for _, expectation := range expectations {
		if err := check(result, expectation); err != nil {
			c.t.Errorf("%s %.200s: %v", method, params, err)
		}
	}
	return result
}

// encode returns the JSON of a value that has one.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
