// Mentionls is a language server for @-mentions. Run it with --help for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/mentionls/mentionls/internal/quick"
	"github.com/mentionls/mentionls/server"
)

func main() {
	tuneRuntime()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for an orderly end, and a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(server.Main(ctx, os.Args[1:], quick.Stdin, os.Stdout, os.Stderr))
}
