package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
)

// maxPage is the most items that the Service puts on a page.
const maxPage = 1000

func (a *app) lsCommand() *cobra.Command {
	var (
		r      request
		params capabilities.ChildrenParams
	)
	cmd := &cobra.Command{
		Use:   "ls [PATH]",
		Short: "List a folder's entries, or a file's symbols",
		Args:  arguments(0, 1, "at most one path"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				params.Common, params.Path = r.common, at.given(optional(args))
				if len(args) == 0 && len(r.sources) == 1 && r.sources[0] != capabilities.FilesSource {
					params.Source, params.Path = r.sources[0], ""
				}
				result, err := allChildren(cmd.Context(), service, params)
				if err != nil {
					return err
				}
				if !r.json {
					a.printItems(result.Items, at)
					a.noteShared(&r, result.Shared)
				} else if err := a.out.json(result); err != nil {
					return err
				}
				return a.foundDespite(len(result.Items), result.Errors)
			})
		},
	}
	r.flags(cmd)
	filterFlags(cmd, &params.Filter)
	return cmd
}

// allChildren joins every page, because a cursor is of no use once the command has ended.
func allChildren(ctx context.Context, service capabilities.Service, params capabilities.ChildrenParams) (capabilities.ChildrenResult, error) {
	params.Limit = new(maxPage)
	items, failures := []capabilities.Item{}, []capabilities.SourceError(nil)
	for {
		page, err := service.Children(ctx, params)
		items, failures = append(items, page.Items...), append(failures, page.Errors...)
		params.After = page.Cursor
		if err != nil || page.Cursor == "" {
			page.Items, page.Errors = items, failures
			return page, err
		}
	}
}

// optional returns the only argument, or nothing.
func optional(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
