package promptbox

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/server/internal/text"
)

// Submit implements [hook.Box].
func (b Box) Submit(prompt hook.Prompt) hook.Outcome {
	var pieces []string
	outcome, _ := b.Send(prompt, func(expand Expander, params capabilities.ExpandParams) (result capabilities.ExpandResult, err error) {
		params.Format = capabilities.FormatContext
		result, pieces, err = fit(expand, params, prompt.Room)
		return result, err
	})
	if outcome.Stop == "" {
		outcome.Pieces = pieces
	}
	return outcome
}

// Expander is mention/expand in an open workspace.
type Expander func(capabilities.ExpandParams) (capabilities.ExpandResult, error)

// Send expands a prompt, and records the use of its files. The shape function makes the request, in the form that the agent takes.
// The result is the zero value if nothing was expanded.
func (b Box) Send(prompt hook.Prompt, shape func(Expander, capabilities.ExpandParams) (capabilities.ExpandResult, error)) (outcome hook.Outcome, result capabilities.ExpandResult) {
	// Of a prompt that is filled in already, only what was written after the attachments is new.
	_, filled := text.Attachments(prompt.Text)
	fresh := prompt.Text[filled:]
	judgeOnly := b.JudgeOnly || prompt.JudgeOnly || filled > 0 && !strings.Contains(fresh, "@")
	dialect := agents.PromptDialect(b.Options.Agent)
	if prompt.Own == nil && (judgeOnly || !mayMention(fresh, dialect)) {
		return outcome, result
	}
	err := b.in("", prompt.Dir, func(ctx context.Context, at place) (err error) {
		params := capabilities.ExpandParams{Common: at.common, Text: fresh, Own: prompt.Own, For: dialect}
		if judgeOnly {
			params.Text, params.Budget = "", new(0)
		}
		result, err = shape(func(p capabilities.ExpandParams) (capabilities.ExpandResult, error) { return at.expand(ctx, p) }, params)
		if err == nil {
			outcome = b.outcomeOf(prompt.Own, result.Own, result.Attachments, judgeOnly)
		}
		if err == nil && !judgeOnly && !prompt.IsRepeat && outcome.Stop == "" {
			at.recordUse(ctx, result.Attachments)
		}
		return err
	})
	if err != nil {
		return b.withoutWorkspace(prompt, err), capabilities.ExpandResult{}
	}
	return outcome, result
}

// barePath matches a piece of any path that has a folder or an extension.
var barePath = lazy.Pattern(`\S/|[./][^\s.]`)

// mayMention spares most prompts the opening of a workspace, which may have to be walked first.
func mayMention(prompt string, dialect capabilities.Dialect) bool {
	return strings.Contains(prompt, "@") || agents.Dialect(dialect).Bare && barePath().MatchString(prompt)
}

// expand settles for the indexes as they are, if they take too long to become current.
func (at place) expand(ctx context.Context, params capabilities.ExpandParams) (capabilities.ExpandResult, error) {
	end, _ := ctx.Deadline()
	waiting, cancel := context.WithDeadline(ctx, end.Add(patience-deadline))
	defer cancel()
	result, err := at.Expand(waiting, params)
	if err != nil && waiting.Err() != nil {
		params.Wait = new(false)
		return at.Expand(ctx, params)
	}
	return result, err
}

// recordUse counts the files that a mention names by itself. The members of a glob or a set were not chosen one by one.
func (at place) recordUse(ctx context.Context, attachments []capabilities.Attachment) {
	var paths []string
	for _, group := range byMention(attachments) {
		if only := group[0]; len(group) == 1 && only.Path != "" && only.Root == "" && only.Status != capabilities.StatusRestricted {
			paths = append(paths, only.Path)
		}
	}
	if paths != nil {
		// The prompt matters more than the history, and status reports a history that cannot be written.
		_, _ = at.Record(ctx, capabilities.RecordParams{Paths: paths, Action: capabilities.Used})
	}
}

func (b Box) outcomeOf(own []capabilities.OwnAttachment, verdicts []capabilities.OwnVerdict, attachments []capabilities.Attachment, judgeOnly bool) hook.Outcome {
	if judgeOnly {
		attachments = slices.DeleteFunc(slices.Clone(attachments), func(a capabilities.Attachment) bool { return a.Status != capabilities.StatusRestricted })
	}
	outcome := hook.Outcome{Own: verdicts, Receipt: receipt(attachments, own, verdicts)}
	for i, verdict := range verdicts {
		if verdict.Status == capabilities.StatusRestricted && own[i].Fixed {
			outcome.Stop = fmt.Sprintf("mentionls stopped this prompt, because the agent would send %s, which is withheld by %s. Take the mention out%s.",
				shown(own[i].Path), verdict.Reason, b.wayToAllow(own[i].Path))
			break
		}
	}
	return outcome
}

func (b Box) wayToAllow(path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "~/") {
		return ", or have the agent read the file with its own tool"
	}
	return fmt.Sprintf(", or add %q to the list called allow in %s", filepath.Base(path), b.Config)
}

// withoutWorkspace judges the agent's own attachments by their names alone, so that a failure lets no plain secret through.
func (b Box) withoutWorkspace(prompt hook.Prompt, cause error) hook.Outcome {
	var (
		verdicts []capabilities.OwnVerdict
		withheld []capabilities.Attachment
	)
	for _, own := range prompt.Own {
		abs := agents.PathFrom(prompt.Dir, own.Path)
		verdict := capabilities.OwnVerdict{Status: capabilities.StatusLeft, Reason: disk.RestrictionByName(abs)}
		if verdict.Reason != "" {
			verdict.Status = capabilities.StatusRestricted
			withheld = append(withheld, capabilities.Attachment{Mention: own.Path, Status: verdict.Status})
		} else if own.Text != nil {
			masked, count := secret.MaskString(*own.Text, secret.SyntaxOf(filepath.ToSlash(abs)))
			verdict.Text, verdict.Secrets = &masked, count
		}
		verdicts = append(verdicts, verdict)
	}
	outcome := b.outcomeOf(prompt.Own, verdicts, withheld, true)
	outcome.Receipt = phrase.Notes(text.OneLine(hook.Failed(cause).Receipt), outcome.Receipt)
	return outcome
}
