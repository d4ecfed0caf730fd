package lsp

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/document"
)

// engineWithBuffers returns a new workspace of documents in which the open ones stand in for their files, and their buffers.
func (v view) engineWithBuffers() (*document.Workspace, []*buffer) {
	engine := v.newEngine()
	var open []*buffer
	for _, key := range slices.Sorted(maps.Keys(v.buffers)) {
		open = append(open, v.buffers[key])
		engine.Open = append(engine.Open, v.document(v.buffers[key]))
	}
	return engine, open
}

// references lists the mentions of the thing under the cursor, or else of the document. For a file, it lists links and code spans too.
func (v view) references(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	doc, m, err := v.mentionAt(ctx, params.TextDocumentPositionParams)
	if err != nil || m != nil && m.Item == nil {
		return nil, err
	}
	path, ref := filePath(string(params.TextDocument.URI)), capabilities.Ref{}
	if m != nil {
		path, ref = doc.Abs(*m.Item), m.Item.Ref
	}
	engine, open := v.engineWithBuffers()
	all, err := engine.Survey(ctx)
	if err != nil {
		return nil, err
	}
	locations := []protocol.Location{}
	for _, each := range all {
		address := uri.File(each.Path)
		if each.Open >= 0 {
			address = open[each.Open].uri
		}
		for _, r := range each.References {
			target, item := r.Target, r.Item()
			if item != nil {
				target = document.Document{Root: each.Root}.Abs(*item)
			}
			if path != "" && target == path || path == "" && item != nil && item.Ref == ref {
				locations = append(locations, protocol.Location{URI: address, Range: toProtocol(r.At)})
			}
		}
	}
	return locations, nil
}
