package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/capabilities"
)

func (v view) inlayHints(ctx context.Context, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	hints := []protocol.InlayHint{}
	b := v.buffer(params.TextDocument.URI)
	if b == nil || !v.settings.InlayHints {
		return hints, nil
	}
	doc := v.document(b).WithoutSources()
	mentions, err := v.mentionsIn(ctx, doc, fromProtocol(params.Range))
	if err != nil {
		return nil, err
	}
	labels := map[string]string{} // by the mention's text, so that each thing is read once
	for _, m := range mentions {
		// Only what is on disk is cheap enough to measure on each scroll.
		if m.Item == nil || m.Item.Path == "" || m.Item.Restricted || m.Item.Kind == capabilities.KindDirectory {
			continue
		}
		label, known := labels[m.Text]
		if !known {
			const sniff = 64
			if content, size, err := v.read(ctx, doc, m.Resolution, sniff); err == nil && !content.Binary {
				label = tokenCount(size)
			}
			labels[m.Text] = label
		}
		if label != "" {
			hints = append(hints, protocol.InlayHint{Position: protocol.Position(m.At.End), Label: protocol.String(label), PaddingLeft: new(true)})
		}
	}
	return hints, ctx.Err()
}
