//go:build agents && linux

package agents

import (
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// acpClient talks to an agent through the proxy, and keeps the text that the agent has shown.
type acpClient struct {
	w     *world
	in    io.Writer
	out   *json.Decoder
	id    int
	shown string
}

func (w *world) startACP(command string) *acpClient {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	cmd := exec.CommandContext(ctx, "/bin/bash", "-c", "exec mentionls acp -- "+command)
	// The root must come from the client, and not from where the proxy runs.
	cmd.Dir, cmd.Env = w.home, w.env
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() {
		defer cancel()
		_ = in.Close()
		// Gemini CLI outlives its input, so its clients send a signal.
		if w.is(gemini) {
			_ = cmd.Process.Signal(syscall.SIGTERM)
		}
		if err := cmd.Wait(); ctx.Err() != nil || err != nil && !w.is(gemini) {
			w.t.Errorf("the proxy did not end with its agent: %v", err)
		}
	})
	return &acpClient{w: w, in: in, out: json.NewDecoder(out)}
}

func (c *acpClient) call(method string, params object) object {
	c.w.t.Helper()
	c.id++
	_, _ = io.WriteString(c.in, encode(object{"jsonrpc": "2.0", "id": c.id, "method": method, "params": params})+"\n")
	for {
		var message struct {
			ID            int
			Method        string
			Params        object
			Result, Error object
		}
		if err := c.out.Decode(&message); err != nil || message.Error != nil {
			c.w.t.Fatalf("%s: %v %v", method, err, message.Error)
		}
		if message.Method == "" && message.ID == c.id {
			return message.Result
		}
		c.shown += textOf(message.Params)
	}
}

func TestTheProxyInRealAgents(t *testing.T) {
	forEach(t, []agent{claude, gemini, opencode}, func(t *testing.T, w *world) {
		w.shop()
		// The agent's own hook must add nothing a second time.
		w.connect()
		client := w.startACP(map[string]string{"claude": "claude-agent-acp", "gemini": "gemini --acp", "opencode": "opencode acp"}[w.agent.name])
		client.call("initialize", object{"protocolVersion": 1, "clientCapabilities": object{}})
		session := client.call("session/new", object{"cwd": w.root, "mcpServers": []any{}})["sessionId"]
		link := func(name string) object {
			return object{"type": "resource_link", "name": name, "uri": "file://" + w.root + "/" + name}
		}
		embedded := func(name, text string) object {
			return object{"type": "resource", "resource": object{"uri": "file://" + w.root + "/" + name, "text": text}}
		}
		client.call("session/prompt", object{"sessionId": session, "prompt": []any{
			object{"type": "text", "text": "Review @git:branch and @src/pay.go#Refund and @.env and @notes.txt with "},
			link("docs/a.md"), link(".env"), link("src/deploy.py"),
			embedded(".env", w.marker(".env in the editor")), embedded("docs/b.md", w.marker("unsaved")+"token = '"+token+"' and @.env\n"),
		}})
		got := textOf(w.model.lastTurn())
		w.expectMarkers(got, "first of the diff", "last of the diff", "Refund", "notes.txt", "docs/a.md", "deploy", "unsaved")
		if strings.Contains(got, token) {
			t.Error("the token was not masked")
		}
		w.expectText(client.shown, "mentionls: withheld .env; masked secrets in b.md, src/deploy.py; attached git:branch", "Done.")

		if w.is(claude) {
			w.write(".claude/commands/look.md", w.marker("command")+"$ARGUMENTS\n")
			session = client.call("session/new", object{"cwd": w.root, "mcpServers": []any{}})["sessionId"]
			client.call("session/prompt", object{"sessionId": session, "prompt": []any{object{"type": "text", "text": "/look at @sym:Levy"}}})
			w.expectMarkers(textOf(w.model.lastTurn()), "command", "Levy")
		}
	})
}
