package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
)

type expandInput struct {
	Text   string `json:"text" jsonschema:"a text with @-mentions"`
	Budget *int   `json:"budget,omitempty" jsonschema:"most tokens of attached content; default 12000, or what fits in 40 kB"`
	From   string `json:"from,omitempty" jsonschema:"the file that the text came from"`
	where
}

type receipt struct {
	Mention string              `json:"mention"`
	Status  capabilities.Status `json:"status"`
	Path    string              `json:"path,omitempty"`
	Reason  string              `json:"reason,omitempty"`
}

type expansion struct {
	Text     string    `json:"text"`
	Tokens   int       `json:"tokens"`
	Receipts []receipt `json:"receipts"`
	Notes    []string  `json:"notes,omitempty"`
}

func (v view) expand(ctx context.Context, in expandInput) (expansion, error) {
	params := capabilities.ExpandParams{Common: in.common(), Text: in.Text, From: in.From, Budget: cmp.Or(in.Budget, new(12_000))}
	expanded, err := v.Expand(ctx, params)
	// An agent limits a result's bytes, of which a token may have many.
	if added := len(expanded.Text) - len(in.Text); in.Budget == nil && added > maxResultBytes {
		params.Budget = new(min(*params.Budget, expanded.Tokens) * maxResultBytes / added)
		expanded, err = v.Expand(ctx, params)
	}
	out := expansion{
		Text: expanded.Text, Tokens: expanded.Tokens,
		Receipts: make([]receipt, len(expanded.Attachments)), Notes: in.notes(expanded.Shared, capabilities.Freshness{}),
	}
	for i, a := range expanded.Attachments {
		out.Receipts[i] = receipt{Mention: a.Mention, Status: a.Status, Path: pathIn(a.Root, a.Path), Reason: a.Reason}
	}
	return out, err
}

func (e expansion) text() string {
	var head []string
	for _, r := range e.Receipts {
		if r.Status != capabilities.StatusFull {
			head = append(head, strings.TrimSpace(fmt.Sprintf("%s: %s. %s", quoteIfNeeded(cmp.Or(r.Path, r.Mention)), r.Status, r.Reason)))
		}
	}
	// A glob may have a thousand receipts.
	const maxReceipts = 20
	if len(head) > maxReceipts {
		head = append(head[:maxReceipts], fmt.Sprintf("%d more attachments are not whole.", len(head)-maxReceipts))
	}
	if len(e.Receipts) == 0 {
		head = append(head, "The text holds no mention.")
	}
	head = append(head, e.Notes...)
	if len(head) == 0 {
		return e.Text
	}
	return strings.Join(head, "\n") + "\n\n" + e.Text
}
