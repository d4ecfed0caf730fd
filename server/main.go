package server

import (
	"context"
	"io"
	"time"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/server/internal/cli"
	"github.com/mentionls/mentionls/server/internal/coordinator"
	"github.com/mentionls/mentionls/server/internal/daemon"
)

// version is set by the linker for a release.
var version = "0.3.0"

// linger is how long a workspace stays loaded without a client: longer than the pause between two prompts.
const linger = 30 * time.Minute

// Main runs the mentionls command with args, which leave out the program's
// name, and returns its exit code. It starts the daemon by running the current
// executable, so that must hand its arguments to Main, or else
// MENTIONLS_NO_DAEMON must be set.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Program{Version: version, Stdin: stdin, Stdout: stdout, Stderr: stderr, NewHost: hostFor}.Run(ctx, args)
}

func hostFor(at places.Places, log *zap.Logger, lifetime cli.Lifetime) daemon.Host {
	config := coordinator.Config{Version: version, Log: log, Places: at, OneShot: lifetime == cli.OneCommand}
	if lifetime == cli.Daemon {
		config.Linger = linger
	}
	return coordinator.New(config)
}
