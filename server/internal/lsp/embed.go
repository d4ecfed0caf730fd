package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

// No agent knows @git:, @set:, a glob or a source of ours. So in the prompt of one that does not run our hook,
// accepting such an item inserts what does reach the model: the mentions of its files, or else its text.

const (
	// maxMembersInserted limits the mentions that stand for a group. The files of a larger one are attached as text.
	maxMembersInserted = 40
	// maxEmbeddedAtOnce limits the items whose text is fetched for a list, where the editor cannot ask for one item's later.
	maxEmbeddedAtOnce = 8
	embeddedBudget    = 16_000
)

// embedding is the data of a completion item whose text is to be added to the prompt.
type embedding struct {
	Buffer  int    `json:"buffer"`
	Mention string `json:"mention"`
}

// embedAll rewrites the rows of a prompt's list that no agent could read. It drops those that it cannot make work.
func (v view) embedAll(ctx context.Context, b *buffer, partial text.Partial, items []capabilities.Item, rows []protocol.CompletionItem) []protocol.CompletionItem {
	doc, embedded := v.document(b), 0
	kept := rows[:0]
	for i, row := range rows {
		edit, _ := row.TextEdit.(*protocol.TextEdit)
		item := items[i]
		leadsOn := strings.HasSuffix(item.InsertText, ":") || item.Kind == capabilities.KindDirectory && !sameFolder(item.InsertText, partial)
		if !item.InWorkspace() && !leadsOn {
			row.Command = protocol.Command{}
			edit.NewText = strings.TrimPrefix(item.InsertText, "@")
			switch members := v.insertedMembers(ctx, doc, item); {
			case members != "":
				edit.NewText = members
			case v.client.lateEdits:
				row.Data = anyJSON(embedding{b.number, item.InsertText})
			default:
				embedded++
				if embedded > maxEmbeddedAtOnce || v.embed(ctx, b, item.InsertText, &row) != nil {
					continue
				}
			}
		}
		kept = append(kept, row)
	}
	return kept
}

// insertedMembers returns the mentions of a small group's files. A diff is not its files, so git's groups have none.
func (v view) insertedMembers(ctx context.Context, doc text.Document, item capabilities.Item) string {
	if !item.Members {
		return ""
	}
	members, _ := v.members(ctx, doc, item.Ref, maxMembersInserted) // Attaching its text then reports the failure.
	return members
}

// embed has accepting a row also add what a mention stands for to the end of the prompt.
func (v view) embed(ctx context.Context, b *buffer, mention string, row *protocol.CompletionItem) error {
	doc := v.document(b)
	expanded, err := v.service.Expand(ctx, capabilities.ExpandParams{Common: doc.Common(), Text: mention, For: b.agent, Budget: new(embeddedBudget)})
	if err != nil {
		return err
	}
	// The first line is the mention itself.
	_, attachments, _ := strings.Cut(expanded.Text, "\n")
	end := b.text.End()
	if end.Character > 0 {
		attachments = "\n" + attachments
	}
	row.AdditionalTextEdits = []protocol.TextEdit{{Range: toProtocol(text.Range{Start: end, End: end}), NewText: attachments}}
	p := preview{title: mention, facts: []string{fmt.Sprintf("adds %d tokens to the end of the prompt", expanded.Tokens)}}
	p.body, p.cut = head(strings.TrimSpace(attachments))
	row.Documentation = p.render(v.client.documentationFormat)
	return nil
}

// resolveEmbedding completes a row that embedAll left for later, and reports whether it was one.
func (v view) resolveEmbedding(ctx context.Context, row *protocol.CompletionItem) (bool, error) {
	var data embedding
	if json.Unmarshal(row.Data, &data) == nil && data.Mention != "" {
		for _, b := range v.buffers {
			if b.number == data.Buffer {
				return true, v.embed(ctx, b, data.Mention, row)
			}
		}
	}
	return false, nil
}
