package cli

import (
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/web"
)

func (a *app) serveCommand() *cobra.Command {
	var (
		c        connection
		config   web.Config
		openPage bool
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the mention methods to web pages, and a page of its own",
		Long: `Serve the mention methods over a WebSocket on 127.0.0.1, until interrupted.

It prints a pairing code, which connects one page within ten minutes. Give the code to
your IDE, or open it in a browser for a prompt composer with the workspace's files.`,
		Example: `  mentionls serve --open --writable
  mentionls serve --origin http://localhost:5173`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.serve(&c, func(open session.Opener, options session.Options) error {
				if len(options.Roots) == 0 {
					at, err := locate(nil)
					if err != nil {
						return err
					}
					options.Roots = []string{at.root}
				}
				config.Open, config.Session, config.Drafts, config.Log = open, options, a.places.Drafts, a.log
				server, err := web.Listen(cmd.Context(), config)
				if err != nil {
					return err
				}
				a.out.line(server.PairingCode())
				a.note("serving %s; the code pairs one page within ten minutes; press Ctrl+C to stop", options.Roots[0])
				if openPage {
					// The browser gets a code of its own, so the printed one stays good.
					if err := openInBrowser(server.PairingCode()); err != nil {
						a.note("cannot open a browser (%v); open the code in one yourself", err)
					}
				}
				return server.Serve(cmd.Context())
			})
		},
	}
	c.flags(cmd)
	c.permissionFlags(cmd)
	cmd.Flags().IntVar(&config.Port, "port", 0, "the `port` to listen on (default: a free one)")
	cmd.Flags().StringArrayVar(&config.Origins, "origin", nil, "let pages from this `origin` connect; repeat it for several")
	cmd.Flags().BoolVar(&openPage, "open", false, "open the server's own page in a browser")
	return cmd
}

func openInBrowser(address string) error {
	cmd := exec.Command("xdg-open", address)
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", address)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// The browser may outlive this process, so nothing waits for the goroutine that reaps it.
	go func() { _ = cmd.Wait() }()
	return nil
}
