package cli

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
)

func (a *app) mvCommand() *cobra.Command {
	var (
		r         request
		noRewrite bool
	)
	r.writable = true
	cmd := &cobra.Command{
		Use:   "mv PATH TO",
		Short: "Move or rename a file or folder, and rewrite the references to it",
		Long: `Move or rename a file or folder, and rewrite the mentions and Markdown links that name it.
If TO is a folder, or ends in a slash, the entry goes into it. Nothing is ever overwritten.

It prints the documents that it rewrote. It exits with 1 if the entry moved but a document could not be rewritten.`,
		Example: `  mentionls mv docs/setup.md docs/guides/`,
		Args:    arguments(2, 2, "a path and its destination"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" || args[1] == "" {
				return errors.New("cannot move from or to an empty path")
			}
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				params := capabilities.MoveParams{Path: at.given(args[0]), To: at.given(args[1]), Rewrite: new(!noRewrite)}
				if goesInto(cmd.Context(), service, params, args[1]) {
					params.To = path.Join(filepath.ToSlash(params.To), filepath.Base(params.Path))
				}
				moved, err := service.Move(cmd.Context(), params)
				if err != nil {
					return err
				}
				return a.printMove(moved, at, r.json)
			})
		},
	}
	r.rootFlag(cmd)
	r.jsonFlag(cmd)
	cmd.Flags().BoolVar(&noRewrite, "no-rewrite", false, "leave the references as they are")
	return cmd
}

// goesInto reports whether the destination, which the user wrote as typed, is a folder to put the entry in.
func goesInto(ctx context.Context, service capabilities.Service, params capabilities.MoveParams, typed string) bool {
	// Only the exact spelling is located, so "mv Docs docs" renames a folder even where the file system ignores case.
	if params.To == "" || itemAt(ctx, service, params.To).Kind == capabilities.KindDirectory {
		return params.To != params.Path
	}
	// As with mv, "mv old/ new/" renames a folder.
	source := itemAt(ctx, service, params.Path)
	return strings.HasSuffix(filepath.ToSlash(typed), "/") && (source.Kind != capabilities.KindDirectory || source.Link != nil)
}

func (a *app) printMove(moved capabilities.MoveResult, at viewpoint, asJSON bool) error {
	if asJSON {
		if err := a.out.json(moved); err != nil {
			return err
		}
	} else {
		for _, name := range moved.Rewritten {
			a.out.line(visible(at.shown("", name)))
		}
	}
	for _, problem := range moved.Problems {
		a.note("not rewritten: %s", problem)
	}
	if len(moved.Problems) > 0 {
		return errNegative
	}
	return nil
}
