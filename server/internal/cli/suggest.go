package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/popup"
)

// suggestCommand must agree with package quick, which answers its usual case.
func (a *app) suggestCommand() *cobra.Command {
	var c connection
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Answer Claude Code's fileSuggestion setting",
		Long: `Answer Claude Code's fileSuggestion setting: read {"query": "..."} from standard input,
and print at most 15 paths, relative to CLAUDE_PROJECT_DIR. A query such as git: or sym:Name gets that source's mentions.`,
		Example: `  "fileSuggestion": {"type": "command", "command": "mentionls suggest"}`,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			key, err := interruptible(cmd.Context(), func() (popup.Key, error) { return popup.ReadKey(withoutBOM(a.Stdin)) })
			if err != nil {
				return fmt.Errorf(`standard input must hold {"query": "..."}: %w`, err)
			}
			query := hook.Query{Project: os.Getenv("CLAUDE_PROJECT_DIR"), Dir: key.Cwd, Text: key.Query, Session: key.Session, Conversation: key.Conversation()}
			if _, err := absoluteFolder(key.Cwd); err != nil {
				query.Dir = "" // The agent's folder may have been deleted under it.
			}
			box, done, err := a.promptBox(cmd.Context(), c, "claude", OneCommand)
			if err != nil {
				return err
			}
			defer done()
			if box.Options.Roots != nil {
				query.Project, query.Dir = box.Options.Roots[0], ""
			} else if query.Project != "" {
				query.Project, err = absoluteFolder(query.Project)
			}
			if err != nil {
				return err
			}
			items, err := box.Suggest(query)
			for _, item := range items {
				a.out.line(visible(rowOf(item)))
			}
			// Claude Code need not wait for the workspace to close. Run reports a failure.
			_ = a.out.flush()
			return err
		},
	}
	c.rootFlag(cmd)
	return cmd
}

// rowOf returns the text that Claude Code shows, and inserts after the @. It adds the quotes itself.
func rowOf(item capabilities.Item) string {
	switch {
	case item.Path == "" || item.Kind == capabilities.KindSymbol && strings.HasPrefix(item.InsertText, "@sym:"):
		if written := mention.Read(item.InsertText); written.Quoted {
			return written.Likeliest.Path + written.Likeliest.Place
		}
		return strings.TrimPrefix(item.InsertText, "@")
	case item.Kind == capabilities.KindDirectory:
		return item.Path + string(filepath.Separator)
	}
	return item.Path + agents.Dialect(capabilities.Claude).Place(item.Range)
}
