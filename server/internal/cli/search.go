package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

func (a *app) searchCommand() *cobra.Command {
	var (
		r      request
		params = capabilities.SearchParams{Mode: capabilities.ModeQ, Paging: capabilities.Paging{Limit: new(20)}}
		all    bool
		layout matchLayout
	)
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Search the workspace's text, symbols and paths",
		Example: `  mentionls search where are retries scheduled
  mentionls search --mode find --include '*.go' 'TODO|FIXME'
  mentionls search --mode def ParseConfig`,
		Args: someArguments("a query"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if layout.context < 0 || layout.context > maxContextLines {
				return usageError{fmt.Errorf("--context must be from 0 to %d lines", maxContextLines), cmd.CommandPath()}
			}
			layout.ofSource = params.Source != "" && params.Source != capabilities.FilesSource
			if layout.ofSource && layout.context > 0 {
				return usageError{errors.New("--context reads the workspace's files, so it cannot go with --source"), cmd.CommandPath()}
			}
			bar := a.showProgress(&r)
			defer bar.end()
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				params.Common, params.Query = r.common, strings.Join(args, " ")
				if !layout.ofSource {
					params.Include = at.include(params.Include)
				}
				search := service.Search
				if all {
					search = allPages(service)
				}
				result, err := search(cmd.Context(), params)
				bar.end()
				if err != nil {
					return err
				}
				if !r.json {
					linesOf := func(path string, lines capabilities.Range) (capabilities.ReadResult, error) {
						return service.Read(cmd.Context(), capabilities.ReadParams{Common: r.common, Path: path, Window: capabilities.Window{Range: &lines}})
					}
					if err := a.printGroups(result.Groups, at, layout, linesOf); err != nil {
						return err
					}
					a.noteSearch(result, layout)
					a.noteShared(&r, result.Shared)
				} else if err := a.out.json(result); err != nil {
					return err
				}
				return found(len(result.Groups))
			})
		},
	}
	r.flags(cmd)
	choiceFlag(cmd, &params.Mode, "mode", "how to search", capabilities.Modes()...)
	flags := cmd.Flags()
	flags.StringVar(&params.Source, "source", "", "search the source with this `id`, and not the files")
	flags.BoolVarP(&params.Literal, "literal", "F", false, "take the query as fixed text, not as a pattern")
	flags.BoolVarP(&params.Word, "word", "w", false, "match whole words only")
	flags.BoolVarP(&params.CaseSensitive, "case-sensitive", "s", false, "match letter case")
	flags.StringVar(&params.Include, "include", "", "search only these comma-separated `globs`; ! excludes")
	flags.BoolVar(&params.IncludeIgnored, "include-ignored", false, "search ignored files too")
	flags.IntVar(params.Limit, "limit", *params.Limit, "the most files to show, up to 1000")
	flags.BoolVar(&all, "all", false, "show every matching file")
	flags.BoolVarP(&layout.filesOnly, "files-with-matches", "l", false, "print only the files' paths")
	flags.IntVarP(&layout.context, "context", "C", 0, "also print this many `lines` around each match")
	cmd.MarkFlagsMutuallyExclusive("limit", "all")
	cmd.MarkFlagsMutuallyExclusive("json", "files-with-matches", "context")
	return cmd
}

// allPages returns a search whose one result holds every page.
func allPages(service capabilities.Service) func(context.Context, capabilities.SearchParams) (capabilities.SearchResult, error) {
	return func(ctx context.Context, params capabilities.SearchParams) (capabilities.SearchResult, error) {
		params.Limit = new(maxPage)
		groups, shown := []capabilities.Group{}, 0
		for {
			page, err := service.Search(ctx, params)
			groups, shown = append(groups, page.Groups...), shown+page.Shown
			params.After = page.Cursor
			if err != nil || page.Cursor == "" {
				page.Groups, page.Shown = groups, shown
				return page, err
			}
		}
	}
}

// noteSearch says what the printed lines leave out.
func (a *app) noteSearch(result capabilities.SearchResult, layout matchLayout) {
	capped := 0
	for _, group := range result.Groups {
		if group.Capped {
			capped++
		}
	}
	if capped > 0 && !layout.filesOnly {
		a.note("not every matching line is shown for %s", text.Count(capped, "file"))
	}
	if result.Truncated {
		floor := ""
		if result.Partial {
			floor = "at least "
		}
		a.note("showing %d of %s%s; use --limit or --all for more", len(result.Groups), floor, text.Count(result.Files, "file"))
	}
	if len(result.Features) > 0 {
		a.note("searched without: %s", strings.Join(result.Features, ", "))
	}
	if result.Note != "" {
		a.note("%s", result.Note)
	}
	// A hint speaks in the protocol's terms, and its word on paging is said above.
	if result.Hint != "" && !result.Truncated {
		asFlags := strings.NewReplacer("includeIgnored", "--include-ignored", "caseSensitive", "--case-sensitive")
		a.note("%s", asFlags.Replace(result.Hint))
	}
}
