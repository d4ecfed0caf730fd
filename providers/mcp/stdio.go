package mcp

import (
	"bytes"
	"context"
	"io"
	"os/exec"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdioTransport runs the server in dir, never in a workspace: launchers such as
// npx load code from their working directory, and a repository is untrusted.
func stdioTransport(wire context.Context, config Config, dir string, stderr io.Writer) (t sdk.Transport, release func()) {
	cmd := exec.CommandContext(wire, config.Command, config.Args...)
	cmd.Dir = dir
	cmd.Env = cmd.Environ()
	for name, value := range config.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Stderr = stderr
	cmd.WaitDelay = grace
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	return &sdk.CommandTransport{Command: cmd, TerminateDuration: grace / 2}, func() {
		if cmd.Process != nil {
			_ = killGroup(cmd.Process) // A launcher's children; usually there are none left.
		}
	}
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	kept []byte // guarded by mu
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 4096
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p...)
	if extra := len(t.kept) - keep; extra > 0 {
		t.kept = t.kept[:copy(t.kept, t.kept[extra:])]
	}
	return len(p), nil
}

func (t *tail) lastLine() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := bytes.TrimSpace(t.kept)
	return string(text[bytes.LastIndexByte(text, '\n')+1:])
}
