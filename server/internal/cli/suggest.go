package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
)

// maxSuggestions is how many paths Claude Code shows. Package quick answers the usual case of this command, and must agree with it.
const maxSuggestions = 15

func (a *app) suggestCommand() *cobra.Command {
	var r request
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Answer Claude Code's fileSuggestion setting",
		Long: `Answer Claude Code's fileSuggestion setting: read {"query": "..."} from standard input,
and print at most 15 paths, relative to CLAUDE_PROJECT_DIR.`,
		Example: `  "fileSuggestion": {"type": "command", "command": "mentionls suggest"}`,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			query, err := interruptible(cmd.Context(), func() (string, error) { return readQuery(a.Stdin) })
			if err != nil {
				return fmt.Errorf(`standard input must hold {"query": "..."}: %w`, err)
			}
			if project := os.Getenv("CLAUDE_PROJECT_DIR"); project != "" && len(r.roots) == 0 {
				r.roots = []string{project}
			}
			r.quiet = true
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				result, err := service.Complete(cmd.Context(), capabilities.CompleteParams{
					Query: at.query(cmd.Context(), service, query), From: at.from(""), Paging: capabilities.Paging{Limit: new(maxSuggestions)},
					// Claude Code writes @ and the line into the prompt, and reads nothing but paths there.
					Filter: capabilities.Filter{Kinds: []capabilities.Kind{capabilities.KindFile, capabilities.KindDirectory}},
				})
				for _, item := range result.Items {
					name := at.name(item)
					if item.Kind == capabilities.KindDirectory {
						name += string(filepath.Separator)
					}
					a.out.line(visible(name))
				}
				return err
			})
		},
	}
	r.rootFlag(cmd)
	return cmd
}

// readQuery does not wait for the end of the input, and passes over the other fields that Claude Code sends.
func readQuery(in io.Reader) (string, error) {
	var input struct {
		Query *string `json:"query"`
	}
	err := json.NewDecoder(io.LimitReader(withoutBOM(in), maxInput)).Decode(&input)
	_, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, io.EOF):
		return "", errors.New("it is empty")
	case wrongType || err == nil && input.Query == nil:
		return "", errors.New("it has no query that is a string")
	case err != nil:
		return "", err
	}
	return *input.Query, nil
}
