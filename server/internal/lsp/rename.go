package lsp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/mentionls/mentionls/server/internal/document"
)

// willRename edits documents under their old names, since editors apply the edit before they rename.
func (v view) willRename(ctx context.Context, params *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	moves := document.Moves{}
	for _, file := range params.Files {
		if from, to := filePath(file.OldURI), filePath(file.NewURI); from != "" && to != "" {
			moves[from] = to
		}
	}
	engine, open := v.engineWithBuffers()
	rewrites, skipped, err := engine.Rewrites(ctx, moves)
	if err != nil {
		return nil, err
	}
	changes := map[uri.URI][]protocol.TextEdit{}
	// Hard links are one file too, and some editors hold them in one buffer. An open one goes first.
	slices.SortStableFunc(rewrites, func(a, b document.Rewrite) int { return b.Open - a.Open })
	var edited []os.FileInfo
	for _, rewrite := range rewrites {
		if info, err := os.Stat(rewrite.Path); err == nil {
			if slices.ContainsFunc(edited, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				continue
			}
			edited = append(edited, info)
		}
		if rewrite.Open >= 0 {
			changes[open[rewrite.Open].uri] = textEdits(rewrite.Edits)
		} else if err := rewrite.CheckPortable(); err != nil {
			skipped = append(skipped, document.Skipped{Path: rewrite.Path, Reason: err.Error()})
		} else {
			changes[uri.File(rewrite.Path)] = textEdits(rewrite.Edits)
		}
	}
	if len(skipped) > 0 {
		v.notices.show(ctx, skippedMessage(skipped))
	}
	if len(changes) == 0 {
		return nil, nil
	}
	return &protocol.WorkspaceEdit{Changes: changes}, nil
}

func skippedMessage(skipped []document.Skipped) string {
	const maxShown = 3
	var parts []string
	for _, each := range skipped[:min(len(skipped), maxShown)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", filepath.Base(each.Path), each.Reason))
	}
	if more := len(skipped) - maxShown; more > 0 {
		parts = append(parts, fmt.Sprintf("%d more", more))
	}
	return "The rename left references unchanged in " + strings.Join(parts, ", ") + ". Run mentionls check to find them."
}

func textEdits(edits []document.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, edit := range edits {
		converted[i] = protocol.TextEdit{Range: toProtocol(edit.At), NewText: edit.New}
	}
	return converted
}
