package mcp

import (
	"context"
	"io"
	"os/exec"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/internal/process"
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
	process.StopWithChildren(cmd)
	return &sdk.CommandTransport{Command: cmd, TerminateDuration: grace / 2}, func() {
		if cmd.Process != nil {
			_ = cmd.Cancel() // A launcher's children; usually there are none left.
		}
	}
}
