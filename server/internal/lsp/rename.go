package lsp

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

// willRename edits documents under their old names, since editors apply the edit before they rename.
func (v view) willRename(ctx context.Context, params *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	open := v.openDocuments()
	query := capabilities.PlanMoveParams{Common: capabilities.Common{Dialect: v.settings.Dialect}, Moves: []capabilities.PlannedMove{}, Open: open.documents}
	for _, file := range params.Files {
		if from, to := filePath(file.OldURI), filePath(file.NewURI); from != "" && to != "" {
			query.Moves = append(query.Moves, capabilities.PlannedMove{Path: from, To: to})
		}
	}
	plan, err := v.service.PlanMove(ctx, query)
	if err != nil {
		return nil, err
	}
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, each := range plan.Documents {
		changes[open.uriOf(each.DocumentID)] = textEdits(each.Edits)
	}
	if len(plan.Skipped) > 0 {
		v.notices.show(ctx, skippedMessage(plan.Skipped))
	}
	if len(plan.Left) > 0 {
		v.notices.show(ctx, leftMessage(plan.Left))
	}
	if len(changes) == 0 {
		return nil, nil
	}
	return &protocol.WorkspaceEdit{Changes: changes}, nil
}

func skippedMessage(skipped []capabilities.FileFailure) string {
	const maxShown = 3
	var parts []string
	for _, each := range skipped[:min(len(skipped), maxShown)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", filepath.Base(each.File), each.Message))
	}
	if more := len(skipped) - maxShown; more > 0 {
		parts = append(parts, fmt.Sprintf("%d more", more))
	}
	return "The rename left references unchanged in " + strings.Join(parts, ", ") + ". Run mentionls check to find them."
}

func leftMessage(left []capabilities.Leftover) string {
	const maxShown = 20
	var parts []string
	for _, each := range left[:min(len(left), maxShown)] {
		parts = append(parts, text.Leftover(each))
	}
	if more := len(left) - maxShown; more > 0 {
		parts = append(parts, text.Count(more, "more file"))
	}
	return "These may still refer to the old place: " + strings.Join(parts, "; ") + "."
}

func textEdits(edits []capabilities.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, edit := range edits {
		converted[i] = protocol.TextEdit{Range: toProtocol(text.RangeAt(edit.Region)), NewText: edit.New}
	}
	return converted
}
