package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/server/internal/acp"
	"github.com/mentionls/mentionls/server/internal/promptbox"
)

func (a *app) hookCommand() *cobra.Command {
	var (
		c    connection
		part int
	)
	names := strings.Join(agents.WithHooks(), ", ")
	cmd := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Answer an agent's prompt hook, which init sets up",
		Long: `Answer an agent's prompt hook: read its event from standard input, and print the reply that it expects.
The agents are ` + names + `. Init sets the hooks up, and there is no need to run this yourself.`,
		Args:      arguments(1, 1, "the name of an agent"),
		ValidArgs: agents.WithHooks(),
		RunE: func(cmd *cobra.Command, args []string) error {
			answer, target := agents.Hook(args[0])
			if answer == nil {
				return usageError{fmt.Errorf("%q is not one of %s", args[0], names), cmd.CommandPath()}
			}
			box, done, err := a.promptBox(cmd.Context(), c, args[0], OneCommand)
			if err != nil {
				return err
			}
			defer done()
			box.JudgeOnly = os.Getenv(acp.Variable) != ""
			// The handler tells the user of an event that is cut short.
			input, _ := interruptible(cmd.Context(), func() ([]byte, error) { return io.ReadAll(io.LimitReader(withoutBOM(a.Stdin), maxEvent)) })
			if err := a.printReply(answer(hook.Call{Box: box, Input: input, Part: part})); err != nil {
				return err
			}
			// The hooks that share a prompt run at once, and one of them is enough to update the plugin.
			if part > 1 {
				return nil
			}
			if err := target.Refresh(); err != nil {
				a.log.Warn("cannot bring a plugin up to date", zap.Error(err))
			}
			return nil
		},
	}
	c.rootFlag(cmd)
	cmd.Flags().IntVar(&part, "part", 1, "which `number` this is of several hooks that share the attachments")
	return cmd
}

// maxEvent leaves room for the files that an agent has put into its prompt.
const maxEvent = 4 * maxInput

func (a *app) printReply(reply any) error {
	lines, several := reply.(hook.Lines)
	if !several && reply != nil {
		lines = hook.Lines{reply}
	}
	for _, line := range lines {
		if err := json.NewEncoder(a.Stdout).Encode(line); err != nil {
			return fmt.Errorf("writing the reply: %w", err)
		}
	}
	return nil
}

// promptBox returns the prompt box of an agent. Call done when it has served.
func (a *app) promptBox(ctx context.Context, c connection, agent string, lifetime Lifetime) (box promptbox.Box, done func(), err error) {
	box = promptbox.Box{Life: ctx, Config: a.places.Config}
	if box.Options, err = c.options(); err != nil {
		return box, nil, err
	}
	box.Options.Agent = agent
	box.Open, done = a.opener(lifetime)
	return box, done, nil
}
