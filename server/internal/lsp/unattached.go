package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/server/internal/text"
)

// What arrives from an agent's prompt buffer depends on whether the agent runs our prompt hook.

// forHook takes from some items the warnings that the hook makes untrue.
func forHook(agent capabilities.Dialect, items []capabilities.Item) []capabilities.Item {
	traits, items := agents.Dialect(agent), slices.Clone(items)
	for i, item := range items {
		switch hasNoLines := item.Range != nil && traits.Place(item.Range) == ""; {
		case !item.InWorkspace():
		case hasNoLines && item.Kind == capabilities.KindSymbol && !strings.ContainsAny(item.Label, " \t"):
			// The agent would attach the whole file for its plain path, and does not know this form.
			items[i].InsertText, items[i].Warning = item.InsertText+"#"+item.Label, ""
		case !hasNoLines && strings.HasPrefix(item.InsertText, "@"):
			items[i].Warning = ""
		}
	}
	return items
}

// withArrivals corrects the problems of a prompt buffer, or of a part of it, by what does and does not arrive.
func (v view) withArrivals(ctx context.Context, b *buffer, doc text.Document, within text.Range, problems []capabilities.Problem) ([]capabilities.Problem, error) {
	problems = slices.Clone(problems)
	if b.isHooked {
		return slices.DeleteFunc(problems, func(p capabilities.Problem) bool { return p.Code == capabilities.FindingNotAttached }), nil
	}
	mentions, err := v.unattached(ctx, b, doc, within)
	for _, m := range mentions {
		if !slices.ContainsFunc(problems, func(p capabilities.Problem) bool { return p.Region == m.At.Region() }) {
			problems = append(problems, notAttached(b, m))
		}
	}
	return problems, err
}

// unattached returns the mentions that only mentionls can read, in the prompt of an agent that does not run our hook.
func (v view) unattached(ctx context.Context, b *buffer, doc text.Document, within text.Range) ([]text.Mention, error) {
	if b.agent == "" || b.isHooked {
		return nil, nil
	}
	start, end := text.Attachments(doc.String())
	mentions, err := v.mentionsIn(ctx, doc, within)
	return slices.DeleteFunc(mentions, func(m text.Mention) bool {
		at := doc.Offset(m.At.Start)
		return m.Item == nil || start <= at && at < end || m.Item.InWorkspace() && !namesSymbol(m)
	}), err
}

func notAttached(b *buffer, m text.Mention) capabilities.Problem {
	return capabilities.Problem{
		Region: m.At.Region(), Mention: m.Text, Code: capabilities.FindingNotAttached,
		Message: m.Text + " will not arrive, because " + agents.Dialect(b.agent).Agent + " does not run the prompt hook of mentionls. Run mentionls status to see why.",
	}
}

// attachFixes offers for each such mention what accepting it from the list would have inserted.
func (v view) attachFixes(ctx context.Context, b *buffer, within text.Range) (fixes []protocol.CodeAction, err error) {
	doc := v.document(b)
	mentions, err := v.unattached(ctx, b, doc, within)
	for _, m := range mentions[:min(len(mentions), maxEmbeddedAtOnce)] {
		title, edit := "Replace "+text.OneLine(m.Text)+" with what the agent can read", capabilities.Edit{Region: m.At.Region(), New: plainMentions(m)}
		var row protocol.CompletionItem
		if !m.Item.InWorkspace() {
			edit.New = v.insertedMembers(ctx, doc, *m.Item)
		}
		if edit.New == "" {
			title, edit.New = "Add the text of "+text.OneLine(m.Text)+" to the prompt", strings.TrimPrefix(m.Text, "@")
			if err := v.embed(ctx, b, m.Text, &row); err != nil {
				return nil, err
			}
		}
		fix := action(b, protocol.CodeActionKindQuickFix, title, edit)
		fix.Edit.Changes[b.uri] = append(fix.Edit.Changes[b.uri], row.AdditionalTextEdits...)
		fix.Diagnostics, fix.IsPreferred = []protocol.Diagnostic{diagnostic(notAttached(b, m))}, new(true)
		fixes = append(fixes, fix)
	}
	return fixes, err
}
