package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/setup"
	"github.com/mentionls/mentionls/server/internal/text"
)

func (a *app) initCommand() *cobra.Command {
	var dryRun, remove bool
	known := agents.Targets()
	cmd := &cobra.Command{
		Use:   "init [NAME...]",
		Short: "Connect the coding agents and editors that are installed",
		Long: `Add the MCP server, the file picker and the hooks to each coding agent's own settings, and print the lines for each editor.
The names are ` + strings.Join(known.Names(), ", ") + `. With none, it takes all that are installed.
It approves nothing: each agent asks before it uses our tools, as it does for any. Every other setting
and comment stays, and a file gets a backup beside it until --remove.`,
		Example: `  mentionls init --dry-run
  mentionls init claude codex
  mentionls init --remove`,
		ValidArgs: known.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			targets, err := known.Choose(names)
			if err != nil {
				return usageError{err, cmd.CommandPath()}
			}
			if len(targets) == 0 {
				a.note("no agent or editor was found; name one to set it up all the same: %s", strings.Join(known.Names(), ", "))
				return errNegative
			}
			program, err := setup.Program()
			if err != nil && !remove {
				return err
			}
			failures := 0
			for _, target := range targets {
				failures += a.setUp(target, program, remove, dryRun)
			}
			if dryRun {
				a.note("this was a dry run, and nothing was changed")
			}
			if failures > 0 {
				return fmt.Errorf("%s could not be changed; mend what is named above, and run this again", text.Count(failures, "file"))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what would change, and change nothing")
	cmd.Flags().BoolVar(&remove, "remove", false, "take mentionls out of the settings again")
	return cmd
}

// setUp shows and makes one target's changes, and counts the files that had to be left alone.
func (a *app) setUp(target setup.Target, program string, remove, dryRun bool) (failures int) {
	if advice := target.Advice(program); advice != "" {
		if !remove {
			a.out.line(target.Label)
			for line := range strings.Lines(advice) {
				a.out.line("  ", visible(strings.TrimSuffix(line, "\n")))
			}
		}
		return 0
	}
	a.out.line(target.Label)
	for _, plan := range target.Plans(program, remove) {
		a.out.line("  ", a.out.paint(stylePath, plan.Path))
		for _, step := range plan.Steps {
			a.out.line("    ", visible(step))
		}
		err := plan.Err
		if err == nil && !dryRun {
			err = plan.Apply()
		}
		if err != nil {
			failures++
			a.note("%s was left as it is: %v", plan.Path, err)
		}
	}
	return failures
}
