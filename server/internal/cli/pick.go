package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities/mention"
)

// keyBindings holds, for each shell, the script that makes Alt+M pick mentions into the command line.
var keyBindings = map[string]string{
	"bash": `__mentionls_pick() {
  local before=${READLINE_LINE:0:READLINE_POINT} picked
  picked=$(mentionls pick --command-line --after "${READLINE_LINE:READLINE_POINT}" -- "$before") || return
  READLINE_LINE=$before$picked${READLINE_LINE:READLINE_POINT}
  READLINE_POINT=$((READLINE_POINT + ${#picked}))
}
bind -m emacs-standard -x '"\em": __mentionls_pick'
bind -m vi-insert -x '"\em": __mentionls_pick'`,
	"zsh": `mentionls-pick() {
  LBUFFER+=$(mentionls pick --command-line --after "$RBUFFER" -- "$LBUFFER" </dev/tty)
  zle reset-prompt
}
zle -N mentionls-pick
bindkey -M emacs '\em' mentionls-pick
bindkey -M viins '\em' mentionls-pick`,
	"fish": `function mentionls-pick
  set -l before (commandline --cut-at-cursor | string collect)
  set -l after (string sub --start (math (commandline --cursor) + 1) -- (commandline | string collect) | string collect)
  set -l picked (mentionls pick --command-line --after "$after" -- "$before")
  and commandline --insert -- $picked
  commandline --function repaint
end
bind \em mentionls-pick
bind -M insert \em mentionls-pick`,
}

func (a *app) pickCommand() *cobra.Command {
	var (
		shell, after  string
		inCommandLine bool
	)
	shells := slices.Sorted(maps.Keys(keyBindings))
	cmd := &cobra.Command{
		Use:   "pick [PROMPT]",
		Short: "Pick mentions in the terminal, with fzf as the view",
		Example: `  mentionls pick 'Fix the retry loop in'
  eval "$(mentionls pick --bind bash)"    # Alt+M picks into the command line`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("bind") {
				if err := checkChoice(cmd, "bind", shell, shells); err != nil {
					return err
				}
				for line := range strings.SplitSeq(keyBindings[shell], "\n") {
					a.out.line(line)
				}
				return nil
			}
			prompt := strings.Join(args, " ")
			mentions, err := a.pickInFzf(cmd.Context(), prompt)
			if err != nil {
				return err
			}
			text := strings.Join(mentions, " ")
			if inCommandLine {
				text = continueCommandLine(prompt, mentions, after)
			}
			a.out.line(text)
			return nil
		},
	}
	choiceFlag(cmd, &shell, "bind", "print the key binding for a shell", shells...)
	cmd.Flags().BoolVar(&inCommandLine, "command-line", false, "take PROMPT as the start of a shell command, and print what goes on from it")
	cmd.Flags().StringVar(&after, "after", "", "with --command-line, the `text` after the cursor")
	return cmd
}

// pickInFzf lets fzf show the lists of `complete` in their own order. The preview is what `expand` would attach.
func (a *app) pickInFzf(ctx context.Context, prompt string) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	const (
		list    = `"$PICK_PROGRAM" complete --mentions --context "$PICK_PROMPT" -- %s 2>/dev/null || true`
		preview = `printf %s {} | "$PICK_PROGRAM" expand --budget 2000 2>&1`
	)
	fzf := exec.CommandContext(ctx, "fzf", "--disabled", "--multi", "--no-select-1", "--no-exit-0", "--height=60%", "--layout=reverse", "--prompt=@",
		"--preview="+preview, "--bind=change:first+reload:"+fmt.Sprintf(list, "{q}"))
	// The prompt travels in a variable, so no shell reads it as code.
	fzf.Env = append(os.Environ(), "SHELL=/bin/sh", "PICK_PROGRAM="+self, "PICK_PROMPT="+prompt, "FZF_DEFAULT_COMMAND="+fmt.Sprintf(list, "''"))
	fzf.Stdin, fzf.Stderr = a.Stdin, a.Stderr
	output, err := fzf.Output()
	const noMatch, cancelled = 1, 130
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && (exit.ExitCode() == noMatch || exit.ExitCode() == cancelled) {
		return nil, errNegative
	} else if err != nil {
		return nil, fmt.Errorf("pick shows its list in fzf, which must be on the PATH: %w", err)
	}
	return strings.Split(strings.TrimSuffix(string(output), "\n"), "\n"), nil
}

// continueCommandLine writes mentions so that bash, zsh and fish take them as plain text after the start of a command.
// One that needs escapes is written outside the open quotes, where all three shells agree on the backslash.
func continueCommandLine(start string, mentions []string, end string) string {
	quote := openQuote(start)
	before, hasAt := strings.CutSuffix(start, "@")
	// The shell takes away the quote that the prompt starts with.
	if opened, found := strings.CutSuffix(before, quote); found && quote != "" && openQuote(opened) == "" && !strings.HasSuffix(opened, quote) {
		before = ""
	}
	lead, tail := mention.Gaps(before, strings.Join(mentions, " "), end)
	if hasAt {
		lead = ""
	}
	written := make([]string, len(mentions))
	for i, text := range mentions {
		if i == 0 && hasAt {
			text = strings.TrimPrefix(text, "@")
		}
		var escaped strings.Builder
		for _, r := range text {
			if r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("@/._-+:,", r) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		written[i] = text
		if escaped.String() != text {
			written[i] = quote + escaped.String() + quote
		}
	}
	return lead + strings.Join(written, " ") + tail
}

// openQuote returns the quotation mark that is still open at the end of a shell command, if any.
func openQuote(command string) (quote string) {
	for i := 0; i < len(command); i++ {
		switch c := command[i : i+1]; {
		case c == `\` && quote != "'":
			i++
		case c == quote:
			quote = ""
		case quote == "" && (c == "'" || c == `"`):
			quote = c
		}
	}
	return quote
}
