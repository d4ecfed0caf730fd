package cli

import (
	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/server/internal/acp"
)

func (a *app) acpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "acp -- AGENT [ARG...]",
		Short: "Run an agent that speaks the Agent Client Protocol, and attach what its prompts mention",
		Long: `Run an agent that speaks the Agent Client Protocol, and stand between it and the client.
Every message passes unchanged, except that a prompt gets its attachments, and loses what is restricted or masked.
The exit code is the agent's.`,
		Example: `  mentionls acp -- claude-agent-acp`,
		Args:    someArguments("the agent's command"),
		RunE: func(cmd *cobra.Command, command []string) error {
			box, done, err := a.promptBox(cmd.Context(), connection{}, "", OneConnection)
			if err != nil {
				return err
			}
			defer done()
			code, err := acp.Run(cmd.Context(), box, command, a.Stdin, a.Stdout, a.Stderr)
			if err == nil && code != exitOK {
				return exitWith(code)
			}
			return err
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}
