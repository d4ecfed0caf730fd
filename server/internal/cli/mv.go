package cli

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

func (a *app) mvCommand() *cobra.Command {
	var (
		r                 request
		noRewrite, dryRun bool
	)
	r.writable = true
	cmd := &cobra.Command{
		Use:   "mv PATH TO",
		Short: "Move or rename a file or folder, and rewrite the references to it",
		Long: `Move or rename a file or folder, and rewrite the mentions, links, paths, sets and symlinks that surely name it.
If TO is a folder, or ends in a slash, the entry goes into it. Nothing is ever overwritten.

It prints the files that it rewrote, and on standard error those that still seem to refer to the old place.
It exits with 1 if the entry moved but a document could not be rewritten.`,
		Example: `  mentionls mv docs/setup.md docs/guides/
  mentionls mv --dry-run src lib`,
		Args: arguments(2, 2, "a path and its destination"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" || args[1] == "" {
				return errors.New("cannot move from or to an empty path")
			}
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				params := capabilities.MoveParams{Path: at.given(args[0]), To: at.given(args[1]), Rewrite: new(!noRewrite), DryRun: dryRun}
				if goesInto(cmd.Context(), service, params, args[1]) {
					params.To = path.Join(filepath.ToSlash(params.To), filepath.Base(params.Path))
				}
				moved, err := service.Move(cmd.Context(), params)
				if err != nil {
					return err
				}
				return a.printMove(params, moved, at, r.json)
			})
		},
	}
	r.rootFlag(cmd)
	r.jsonFlag(cmd)
	cmd.Flags().BoolVar(&noRewrite, "no-rewrite", false, "leave the references as they are")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "change nothing, and print each edit that the move would make")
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

func (a *app) printMove(asked capabilities.MoveParams, moved capabilities.MoveResult, at viewpoint, asJSON bool) error {
	shown := func(file string) string { return visible(at.shown("", file)) }
	switch {
	case asJSON:
		if err := a.out.json(moved); err != nil {
			return err
		}
	case asked.DryRun:
		a.out.line(shown(asked.Path), " -> ", shown(asked.To))
		for _, document := range moved.Documents {
			for _, edit := range document.Edits {
				a.out.line(fmt.Sprintf("%s:%d: %s -> %s", shown(document.File), edit.Line, visible(edit.Old), visible(edit.New)))
			}
		}
		for _, link := range moved.Relinked {
			a.out.line(shown(link.File), ": ", visible(link.Old), " -> ", visible(link.New))
		}
	default:
		for _, name := range moved.Rewritten {
			a.out.line(shown(name))
		}
		for _, link := range moved.Relinked {
			a.out.line(shown(link.File))
		}
	}
	for _, left := range moved.Left {
		left.File = at.shown("", left.File)
		a.note("may still refer to the old place: %s", text.Leftover(left))
	}
	for _, problem := range moved.Problems {
		a.note("not rewritten: %s", problem)
	}
	if len(moved.Problems) > 0 {
		return errNegative
	}
	return nil
}
