package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/lsp"
	"github.com/mentionls/mentionls/server/internal/mcpserver"
	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/transport"
)

func (a *app) lspCommand() *cobra.Command {
	var (
		c         connection
		stdio     bool
		editorPID int
	)
	cmd := &cobra.Command{
		Use:   "mentionls",
		Short: "A language server for @-mentions",
		Long: `mentionls completes, resolves and expands @-mentions of files, symbols and more.
With no command it speaks the Language Server Protocol on standard input and output.

Exit codes: 0 found, or all is well; 1 nothing found, or a broken mention; 2 an error.`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !stdio && isTerminal(a.Stdin) {
				a.note("waiting for an editor to speak LSP; run 'mentionls --help' for the commands")
			}
			return a.serve(&c, func(open session.Opener, defaults session.Options) error {
				config := lsp.Config{Open: open, Defaults: defaults, EditorPID: editorPID, Version: a.Version, Log: a.log}
				err := lsp.Serve(cmd.Context(), config, a.Stdin, a.Stdout)
				if errors.Is(err, lsp.ErrNoShutdown) {
					return errNegative // LSP asks for this exit code.
				}
				return err
			})
		},
	}
	c.flags(cmd)
	c.permissionFlags(cmd)
	cmd.Flags().BoolVar(&stdio, "stdio", false, "speak LSP on standard input and output, which is the default")
	cmd.Flags().IntVar(&editorPID, "clientProcessId", 0, "exit when the editor's process, `PID`, has ended")
	return cmd
}

func (a *app) mcpCommand() *cobra.Command {
	var c connection
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the Model Context Protocol on standard input and output",
		Args:  noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.serve(&c, func(open session.Opener, defaults session.Options) error {
				return mcpserver.Serve(cmd.Context(), mcpserver.Config{Open: open, Defaults: defaults, Version: a.Version, Log: a.log}, a.Stdin, a.Stdout)
			})
		},
	}
	c.flags(cmd)
	return cmd
}

func (a *app) rpcCommand() *cobra.Command {
	r := request{lifetime: OneConnection}
	cmd := &cobra.Command{
		Use:     "rpc",
		Short:   "Serve the mention methods as JSON-RPC, one message a line",
		Example: `  echo '{"jsonrpc":"2.0","id":1,"method":"mention/complete","params":{"query":"main"}}' | mentionls rpc`,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r.quiet = true
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, _ viewpoint) error {
				return transport.ServeRPC(cmd.Context(), service, a.Stdin, a.Stdout, a.log)
			})
		},
	}
	r.connection.flags(cmd)
	r.permissionFlags(cmd)
	return cmd
}

// serve runs a protocol whose client may name the roots, and which therefore opens its own sessions.
func (a *app) serve(c *connection, run func(open session.Opener, defaults session.Options) error) error {
	defaults, err := c.options()
	if err != nil {
		return err
	}
	open, done := a.opener(OneConnection)
	defer done()
	return run(open, defaults)
}
