package lsp

import (
	"context"
	"fmt"
	"math"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

// mentionAt returns the mention at a position of an open document, or nil.
func (v view) mentionAt(ctx context.Context, at protocol.TextDocumentPositionParams) (text.Document, *text.Mention, error) {
	b := v.buffer(at.TextDocument.URI)
	if b == nil {
		return text.Document{}, nil, nil
	}
	doc := v.document(b)
	mentions, err := v.mentionsIn(ctx, doc, pointAt(at.Position))
	if len(mentions) == 0 {
		return doc, nil, err
	}
	return doc, &mentions[len(mentions)-1], nil
}

func (v view) definition(ctx context.Context, params *protocol.DefinitionParams) ([]protocol.Location, error) {
	doc, m, err := v.mentionAt(ctx, params.TextDocumentPositionParams)
	if m == nil {
		return nil, err
	}
	var targets []capabilities.Item
	lines := m.Range
	if m.Item != nil {
		targets = append([]capabilities.Item{*m.Item}, m.Also...)
	} else if m.Status == capabilities.StatusAmbiguous {
		targets, lines = m.Candidates, m.Written().Range
	}
	var locations []protocol.Location
	for _, item := range targets {
		if item.Range == nil {
			item.Range = lines
		}
		// An editor cannot open a folder as a document.
		if item.Path != "" && item.Kind != capabilities.KindDirectory {
			locations = append(locations, location(doc, item))
		}
	}
	return locations, nil
}

// location is where an item with a path is: its lines, or the top of its file.
func location(doc text.Document, item capabilities.Item) protocol.Location {
	at := protocol.Location{URI: uri.File(doc.Abs(item))}
	if r := item.Range; r != nil {
		at.Range.Start = protocol.Position{Line: uint32(r.StartLine - 1), Character: uint32(max(r.Column-1, 0))}
		// LSP reads a column past the line's end as that end.
		at.Range.End = protocol.Position{Line: uint32(r.EndLine - 1), Character: math.MaxInt16}
	}
	return at
}

func (v view) links(ctx context.Context, params *protocol.DocumentLinkParams) ([]protocol.DocumentLink, error) {
	links := []protocol.DocumentLink{}
	b := v.buffer(params.TextDocument.URI)
	if b == nil {
		return links, nil
	}
	doc := v.document(b)
	mentions, err := v.mentionsIn(ctx, doc, everything())
	for _, m := range mentions {
		if m.Item != nil && m.Item.Path != "" {
			target := uri.File(doc.Abs(*m.Item)) + uri.URI(fragment(m.Range))
			links = append(links, protocol.DocumentLink{Range: toProtocol(m.At), Target: &target})
		}
	}
	return links, err
}

// fragment writes lines as VS Code reads them in a link.
func fragment(r *capabilities.Range) string {
	switch {
	case r == nil:
		return ""
	case r.EndLine > r.StartLine:
		return fmt.Sprintf("#L%d-L%d", r.StartLine, r.EndLine)
	case r.Column > 0:
		return fmt.Sprintf("#L%d,%d", r.StartLine, r.Column)
	}
	return fmt.Sprintf("#L%d", r.StartLine)
}

func (v view) symbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	symbols := []protocol.SymbolInformation{}
	if !v.settings.WorkspaceSymbols {
		return symbols, nil
	}
	doc := text.Document{Root: v.options.Roots[0]}
	result, err := v.service.Complete(ctx, capabilities.CompleteParams{Common: doc.Common(), Query: params.Query, Sources: []string{capabilities.SymbolsSource}})
	if err == nil && len(result.Errors) > 0 {
		err = &capabilities.Error{Code: result.Errors[0].Code, Message: result.Errors[0].Message}
	}
	for _, item := range result.Items {
		_, kind := symbolKinds(item.SymbolKind)
		symbols = append(symbols, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{Name: text.OneLine(item.Label), Kind: kind},
			Location:              location(doc, item),
		})
	}
	return symbols, err
}

// symbolKinds gives a symbol's kind in LSP's two vocabularies.
func symbolKinds(kind string) (protocol.CompletionItemKind, protocol.SymbolKind) {
	switch kind {
	case "function", "macro":
		return protocol.CompletionItemKindFunction, protocol.SymbolKindFunction
	case "method":
		return protocol.CompletionItemKindMethod, protocol.SymbolKindMethod
	case "class", "type":
		return protocol.CompletionItemKindClass, protocol.SymbolKindClass
	case "struct":
		return protocol.CompletionItemKindStruct, protocol.SymbolKindStruct
	case "interface", "trait":
		return protocol.CompletionItemKindInterface, protocol.SymbolKindInterface
	case "enum":
		return protocol.CompletionItemKindEnum, protocol.SymbolKindEnum
	case "module":
		return protocol.CompletionItemKindModule, protocol.SymbolKindModule
	case "constant":
		return protocol.CompletionItemKindConstant, protocol.SymbolKindConstant
	case "property":
		return protocol.CompletionItemKindProperty, protocol.SymbolKindProperty
	case "heading":
		return protocol.CompletionItemKindText, protocol.SymbolKindString
	}
	return protocol.CompletionItemKindVariable, protocol.SymbolKindVariable
}
