package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
)

func (a *app) trashCommand() *cobra.Command {
	var r request
	cmd := &cobra.Command{
		Use:   "trash",
		Short: "List what was deleted through mentionls in the last seven days",
		Long:  "List what was deleted through mentionls in the last seven days, the latest first: when, its id and its path.",
		Args:  noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				listed, err := service.Trash(cmd.Context(), capabilities.TrashParams{})
				if err != nil {
					return err
				}
				if r.json {
					return a.out.json(listed)
				}
				for _, each := range listed.Deletions {
					a.out.line(time.UnixMilli(each.DeletedAt).Format(time.DateTime), "  ", each.Undo, "  ", visible(at.shown("", each.Path)))
				}
				if len(listed.Deletions) == 0 {
					a.note("nothing that was deleted from %s is kept", at.root)
				}
				return nil
			})
		},
	}
	r.rootFlag(cmd)
	r.jsonFlag(cmd)
	return cmd
}

func (a *app) restoreCommand() *cobra.Command {
	var r request
	r.writable = true
	cmd := &cobra.Command{
		Use:   "restore PATH|ID",
		Short: "Bring back a file or folder from the trash",
		Long: `Bring back what was last deleted at a path, or the deletion with an id that 'mentionls trash' lists.
Nothing is ever overwritten.`,
		Example: `  mentionls restore src/auth/password.ts`,
		Args:    arguments(1, 1, "a path or an id"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				listed, err := service.Trash(cmd.Context(), capabilities.TrashParams{})
				if err != nil {
					return err
				}
				found := slices.IndexFunc(listed.Deletions, func(each capabilities.Deletion) bool { return each.Undo == args[0] || each.Path == at.given(args[0]) })
				if found < 0 {
					return fmt.Errorf("%q is not in the trash; 'mentionls trash' lists what is", args[0])
				}
				restored, err := service.Restore(cmd.Context(), capabilities.RestoreParams{Undo: listed.Deletions[found].Undo})
				if err != nil {
					return err
				}
				if r.json {
					return a.out.json(restored)
				}
				a.out.line(visible(at.shown("", restored.Item.Path)))
				return nil
			})
		},
	}
	r.rootFlag(cmd)
	r.jsonFlag(cmd)
	return cmd
}
