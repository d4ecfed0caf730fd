package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
)

func (a *app) completeCommand() *cobra.Command {
	var (
		r          request
		params     = capabilities.CompleteParams{Paging: capabilities.Paging{Limit: new(50)}}
		provenance capabilities.Provenance
		mentions   bool
	)
	cmd := &cobra.Command{
		Use:   "complete [QUERY...]",
		Short: "List what @QUERY completes to, best first",
		Example: `  mentionls complete userservice
  mentionls complete srv/hand --types code
  mentionls complete sym:ParseConfig`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				params.Common, params.Query = r.common, strings.Join(args, " ")
				if params.From == "" {
					params.Query = at.query(cmd.Context(), service, params.Query)
				}
				params.From = at.from(params.From)
				if params.Within != "" {
					params.Within = cmp.Or(at.given(params.Within), ".")
				}
				// Without this, --sources symbols would ask for files, which it leaves out.
				if !strings.ContainsAny(params.Query, ":#") {
					params.Sources = r.sources
				}
				if provenance.Agents != nil || provenance.Members != nil {
					params.Provenance = &provenance
				}
				result, err := service.Complete(cmd.Context(), params)
				if err != nil {
					return err
				}
				return a.printCompletion(&r, result, at, mentions)
			})
		},
	}
	r.flags(cmd)
	filterFlags(cmd, &params.Filter)
	flags := cmd.Flags()
	flags.IntVar(params.Limit, "limit", *params.Limit, "the most items to list, up to 1000")
	flags.StringVar(&params.From, "from", "", "the `file` being written, which ranks its neighbours higher")
	flags.StringVar(&params.Context, "context", "", "the prompt so far, whose `text` orders the matches")
	flags.StringVar(&params.Within, "within", "", "list only what is below this `folder`")
	flags.BoolVar(&mentions, "mentions", false, "print each item's mention, and not its path")
	flags.BoolVar(&params.IncludeIgnored, "include-ignored", false, "look inside ignored folders too")
	flags.BoolVar(&params.Explain, "explain", false, "say why each item ranks where it does")
	flags.Var(choiceList[string]{&provenance.Agents}, "agents", "keep the files that one of these agents wrote")
	flags.Var(choiceList[string]{&provenance.Members}, "members", "keep the files that one of these authors wrote, by email")
	return cmd
}

func (a *app) printCompletion(r *request, result capabilities.CompleteResult, at viewpoint, mentions bool) error {
	if !r.json {
		if mentions {
			a.printMentions(result.Items)
		} else {
			a.printItems(result.Items, at)
		}
		a.noteShared(r, result.Shared)
		if result.Cursor != "" {
			a.note("more items match; narrow the query or raise --limit")
		}
	} else if err := a.out.json(result); err != nil {
		return err
	}
	return a.foundDespite(len(result.Items), result.Errors)
}

// foundDespite names the sources that failed, and turns a count of results into the command's outcome.
func (a *app) foundDespite(results int, failures []capabilities.SourceError) error {
	for _, failed := range failures {
		a.note("%s: %s", failed.Source, failed.Message)
	}
	if results == 0 && len(failures) > 0 {
		return errors.New("nothing was found, and not every source answered")
	}
	return found(results)
}
