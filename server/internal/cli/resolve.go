package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
)

func (a *app) resolveCommand() *cobra.Command {
	var (
		r    request
		from string
	)
	cmd := &cobra.Command{
		Use:   "resolve REFERENCE",
		Short: "Find the file that a mention, or a path from a log or a diff, stands for",
		Example: `  mentionls resolve '@src/auth.ts#L5-10'
  mentionls resolve /ci/build/src/auth.ts:42:7`,
		Args: arguments(1, 1, "one reference"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				result, err := service.Resolve(cmd.Context(),
					capabilities.ResolveParams{Common: r.common, Reference: args[0], From: at.from(from)})
				if err != nil {
					return err
				}
				if !r.json {
					a.printResolution(args[0], result, at)
					a.noteShared(&r, result.Shared)
				} else if err := a.out.json(result); err != nil {
					return err
				}
				return outcome(result)
			})
		},
	}
	r.flags(cmd)
	cmd.Flags().StringVar(&from, "from", "", "the `file` that holds the reference")
	return cmd
}

// printResolution keeps candidates off standard output, where a script would take one for the answer.
func (a *app) printResolution(reference string, result capabilities.Resolution, at viewpoint) {
	if result.Status == capabilities.StatusResolved && result.Item != nil {
		item := *result.Item
		if result.Range != nil {
			item.Range = result.Range
		}
		if item.Range != nil && item.Path != "" && !a.out.terminal {
			a.out.line(visible(at.name(item)), ":", lines(*item.Range))
			return
		}
		a.printItems([]capabilities.Item{item}, at)
		return
	}
	verdict := string(result.Status)
	if result.Status == capabilities.StatusOutside {
		verdict = "outside the workspace"
	}
	if result.Reason != "" {
		verdict += " (" + result.Reason + ")"
	}
	a.note("%s: %s", reference, verdict)
	for _, candidate := range result.Candidates {
		a.note("candidate: %s", at.name(candidate))
	}
}

func outcome(result capabilities.Resolution) error {
	switch result.Status {
	case capabilities.StatusResolved:
		return nil
	case capabilities.StatusFailed:
		return fmt.Errorf("the reference's source did not answer: %s", result.Reason)
	}
	return errNegative
}
