package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

// openDocuments is the editor's documents as a request states them, and their URIs in the same order.
type openDocuments struct {
	documents []capabilities.OpenDocument
	uris      []uri.URI
	// root is the one that the answer's paths count from.
	root string
}

func (v view) openDocuments() openDocuments {
	open := openDocuments{root: v.options.Roots[0]}
	for _, key := range slices.Sorted(maps.Keys(v.buffers)) {
		b := v.buffers[key]
		doc := v.document(b)
		// Saving an edit to a file that has gone would bring it back. No root's rename concerns a worktree.
		if b.isGone() || doc.Scope != "" {
			continue
		}
		open.documents = append(open.documents, capabilities.OpenDocument{Text: doc.String(), From: doc.From, Root: doc.Root, Base: doc.Base, Dialect: doc.Dialect})
		open.uris = append(open.uris, b.uri)
	}
	return open
}

func (open openDocuments) uriOf(id capabilities.DocumentID) uri.URI {
	switch {
	case id.Open != nil:
		return open.uris[*id.Open]
	case filepath.IsAbs(id.File):
		return uri.File(filepath.FromSlash(id.File))
	}
	return uri.File(filepath.Join(open.root, id.File))
}

// references lists the mentions of the thing under the cursor, or else of the document. For a file, it lists links and code spans too.
func (v view) references(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	doc, m, err := v.mentionAt(ctx, params.TextDocumentPositionParams)
	if err != nil || m != nil && m.Item == nil {
		return nil, err
	}
	open := v.openDocuments()
	query := capabilities.ReferencesParams{Path: filePath(string(params.TextDocument.URI)), Open: open.documents}
	query.Dialect, query.Wait = v.settings.Dialect, new(true)
	if m != nil {
		query.Path = doc.Abs(*m.Item)
	}
	locations := []protocol.Location{}
	switch {
	case query.Path == "" && m == nil:
		return locations, nil
	case query.Path == "":
		query.Ref = &m.Item.Ref
	}
	found, err := v.service.References(ctx, query)
	for _, each := range found.References {
		locations = append(locations, protocol.Location{URI: open.uriOf(each.DocumentID), Range: toProtocol(text.RangeAt(each.Region))})
	}
	return locations, err
}
