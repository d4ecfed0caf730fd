package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/server/internal/text"
)

// maxActionMentions bounds the mentions of a selection that get actions: a menu is for a few.
const maxActionMentions = 20

func (v view) codeActions(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	actions := []protocol.CodeAction{}
	b := v.buffer(params.TextDocument.URI)
	if b == nil {
		return actions, nil
	}
	selection := fromProtocol(params.Range)
	if wants(params.Context.Only, protocol.CodeActionKindQuickFix) {
		result, err := v.check(ctx, b, v.document(b), new(selection.Region()), false)
		if err != nil {
			return nil, err
		}
		fixes, err := v.attachFixes(ctx, b, selection)
		if err != nil {
			return nil, err
		}
		actions = append(actions, fixes...)
		for _, problem := range result.Problems[:min(len(result.Problems), maxActionMentions)] {
			actions = append(actions, quickFixes(b, problem)...)
		}
	}
	if wants(params.Context.Only, protocol.CodeActionKindRefactorInline) {
		doc := v.document(b)
		mentions, err := v.mentionsIn(ctx, doc, selection)
		if err != nil {
			return nil, err
		}
		for _, m := range mentions[:min(len(mentions), maxActionMentions)] {
			title, inlined, err := v.inline(ctx, doc, m)
			if err != nil && !isRefusal(err) {
				return nil, err
			}
			if inlined != "" {
				actions = append(actions, action(b, protocol.CodeActionKindRefactorInline, title, inPlaceOf(doc, m, inlined)))
			}
		}
	}
	return actions, nil
}

// inPlaceOf returns the edit that writes other mentions where one stands, and keeps them off the word that may follow it.
func inPlaceOf(doc text.Document, m text.Mention, mentions string) capabilities.Edit {
	before, after := doc.Beside(m.At)
	_, tail := mention.Gaps(before, mentions, after)
	return capabilities.Edit{Region: m.At.Region(), New: mentions + tail}
}

// wants reports whether a kind is, or is below, one that the client asked for.
func wants(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(asked protocol.CodeActionKind) bool {
		return asked == "" || strings.HasPrefix(string(kind)+".", string(asked)+".")
	})
}

func quickFixes(b *buffer, problem capabilities.Problem) []protocol.CodeAction {
	var fixes []protocol.CodeAction
	add := func(title string, edits ...capabilities.Edit) {
		fix := action(b, protocol.CodeActionKindQuickFix, title, edits...)
		fix.Diagnostics = []protocol.Diagnostic{diagnostic(problem)}
		fixes = append(fixes, fix)
	}
	for i, repair := range problem.Repairs {
		add("Change to "+text.OneLine(problem.Replacements[i]), repair.Edits...)
	}
	// Editors apply a preferred fix unseen, so it must not be a guess.
	if problem.Certain {
		fixes[0].IsPreferred = new(true)
	}
	if problem.Code != capabilities.FindingDeadLink && problem.Code != capabilities.FindingStalePath {
		add("Make it plain code, not a mention", capabilities.Edit{Region: problem.Region, New: text.CodeSpan(problem.Mention)})
	}
	return fixes
}

func action(b *buffer, kind protocol.CodeActionKind, title string, edits ...capabilities.Edit) protocol.CodeAction {
	return protocol.CodeAction{Title: title, Kind: &kind, Edit: &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{b.uri: textEdits(edits)}}}
}

// namesSymbol reports whether a resolved mention gives its lines by the name of a symbol or a heading.
func namesSymbol(m text.Mention) bool {
	return m.Item.Kind == capabilities.KindSymbol || m.Range != nil && m.Written().Symbol != ""
}

// inline writes a set as its files, or a symbol as its lines. For any other mention it has no text.
func (v view) inline(ctx context.Context, doc text.Document, m text.Mention) (title, mentions string, err error) {
	switch {
	case m.Item == nil:
	case m.Item.Kind == capabilities.KindGroup:
		mentions, err = v.members(ctx, doc, m.Item.Ref, 1000)
		return "Replace " + text.OneLine(m.Text) + " with its files", mentions, err
	case namesSymbol(m):
		if mention.Read(m.Item.InsertText).Likeliest.Range == nil {
			return "Replace " + text.OneLine(m.Text) + " with its file", plainMentions(m), nil
		}
		return "Replace " + text.OneLine(m.Text) + " with its lines", plainMentions(m), nil
	}
	return "", "", nil
}

// plainMentions writes a resolved mention by its path and lines. A name that is defined several times gives a mention for each.
func plainMentions(m text.Mention) string {
	texts := []string{m.Item.InsertText}
	for _, namesake := range m.Also {
		texts = append(texts, namesake.InsertText)
	}
	// In a dialect without lines, they are all the same file.
	return strings.Join(slices.Compact(texts), " ")
}

// members mentions a group's files. It leaves out secrets, which the group withheld and an agent would read.
func (v view) members(ctx context.Context, doc text.Document, group capabilities.Ref, limit int) (string, error) {
	page, err := v.service.Children(ctx, capabilities.ChildrenParams{
		Common: doc.Common(), Ref: &group, From: doc.From, Paging: capabilities.Paging{Limit: &limit},
	})
	if err != nil || page.Cursor != "" { // Part of a set would pass for all of it.
		return "", err
	}
	var texts []string
	for _, item := range page.Items {
		if !item.Restricted {
			texts = append(texts, item.InsertText)
		}
	}
	return strings.Join(texts, " "), nil
}
