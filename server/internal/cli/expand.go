package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/server/internal/text"
)

func (a *app) expandCommand() *cobra.Command {
	var (
		r      request
		params = capabilities.ExpandParams{Budget: new(capabilities.DefaultBudget), Format: capabilities.FormatText}
	)
	cmd := &cobra.Command{
		Use:   "expand [FILE]",
		Short: "Print a prompt followed by everything that it mentions",
		Long: `Print a prompt, from FILE or standard input, followed by everything that it mentions.
A receipt for each mention goes to standard error.`,
		Example: `  echo 'Review @git:changes against @docs/spec.md#limits' | mentionls expand --for claude | claude -p`,
		Args:    arguments(0, 1, "at most one file"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			file := optional(args)
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				if params.Text, err = a.readPrompt(cmd.Context(), service, at, file); err != nil {
					return err
				}
				// A prompt kept outside the workspace speaks of the user's folder, not of its own.
				if params.From == "" && !isStandardInput(file) && !filepath.IsAbs(at.given(file)) {
					params.From = file
				}
				params.Common, params.From = r.common, at.from(params.From)
				result, err := service.Expand(cmd.Context(), params)
				switch {
				case err != nil:
					return err
				case r.json:
					return a.out.json(result)
				}
				if err := a.printPrompt(result, params.Format); err != nil {
					return err
				}
				a.printReceipts(result, at)
				a.noteShared(&r, result.Shared)
				return nil
			})
		},
	}
	r.flags(cmd)
	choiceFlag(cmd, &params.Format, "format", "print text, or a JSON list of Agent Client Protocol blocks",
		capabilities.FormatText, capabilities.FormatACP)
	cmd.Flags().IntVar(params.Budget, "budget", *params.Budget, "the most `tokens` to add to the prompt")
	choiceFlag(cmd, &params.For, "for", "the agent that gets the text, so that it attaches nothing a second time", agents.InTerminal()...)
	cmd.Flags().BoolVar(&params.Traces, "traces", false, "also attach the function around each frame of a pasted trace")
	cmd.Flags().BoolVar(&params.TextBlocks, "text-blocks", false, "with --format acp, use no resource blocks, which some agents lack")
	cmd.Flags().StringVar(&params.From, "from", "", "resolve mentions as if the prompt were this `file`")
	return cmd
}

// printPrompt gives a pipe the text unchanged, since an agent is to read it.
func (a *app) printPrompt(result capabilities.ExpandResult, format capabilities.Format) error {
	if format == capabilities.FormatACP {
		return a.out.json(result.Blocks)
	}
	text := result.Text
	if a.out.terminal {
		text = escape(strings.ReplaceAll(text, "\r\n", "\n"), "\t\n", `\x%02x`)
	}
	if text != "" {
		a.out.line(strings.TrimSuffix(text, "\n"))
	}
	return nil
}

func (a *app) printReceipts(result capabilities.ExpandResult, at viewpoint) {
	// Run reports a failure of the output, and one of the notes has no reader.
	_ = a.out.flush()
	defer func() { _ = a.notes.flush() }()
	if result.Frames > 0 {
		defer a.notes.line(fmt.Sprintf("%-10s %6d tokens  %s of traces in this project; --traces attaches up to 50", "omitted", 0, text.Count(result.Frames, "frame")))
	}
	for _, attachment := range result.Attachments {
		if attachment.Redactions > 0 {
			attachment.Reason = phrase.Notes(attachment.Reason, text.Count(attachment.Redactions, "secret")+" masked")
		}
		what := attachment.Mention
		name := at.shown(attachment.Root, attachment.Path)
		if attachment.Path != "" && !strings.Contains(what, name) {
			what += " -> " + name
		}
		if attachment.Reason != "" {
			what += " (" + attachment.Reason + ")"
		}
		a.notes.line(visible(fmt.Sprintf("%-10s %6d tokens  %s", attachment.Status, attachment.Tokens, what)))
	}
}
