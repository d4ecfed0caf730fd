package lsp

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/server/internal/text"
	"github.com/mentionls/mentionls/server/internal/typing"
)

const (
	// usedCommand records an accepted item. Its arguments are a path, its root, and a warning to show.
	usedCommand = "mentionls.used"
	// suggestCommand is the client's own command that opens the list.
	suggestCommand = "editor.action.triggerSuggest"
	// firstWalkTimeout limits the wait for the first walk. An empty list would close the editor's popup.
	firstWalkTimeout = 2 * time.Second
)

func (v view) completion(ctx context.Context, params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	b := v.buffer(params.TextDocument.URI)
	if b == nil {
		return nil, nil
	}
	partial, ok := b.partialAt(text.Position(params.Position))
	if !ok {
		return nil, nil
	}
	doc := v.document(b)
	spot := typing.Spot{Service: patient{v.service}, Doc: doc, Partial: partial}
	result, popup, err := spot.Offer(ctx, capabilities.CompleteParams{Common: doc.Common(), Open: v.openBeside(b)})
	if err != nil && (!isRefusal(err) || capabilities.CodeOf(err) == capabilities.SourceFailed) {
		return nil, err
	}
	v.notices.reportSources(ctx, result)
	items := result.Items
	// Only a request from a popup that opens by itself says how it was triggered.
	if params.Context.TriggerKind != 0 && !v.mayOpen(popup, partial) {
		items = nil
	}
	if b.isHooked {
		items = forHook(b.agent, items)
	}

	list := &protocol.CompletionList{IsIncomplete: true, Items: make([]protocol.CompletionItem, len(items))}
	data := protocol.LSPAny(strconv.Itoa(b.number))
	for i, item := range items {
		list.Items[i] = v.completionItem(doc, partial, item)
		list.Items[i].SortText, list.Items[i].Data = protocol.NewOptional(sortText(i)), data
	}
	if b.agent != "" && !b.isHooked {
		list.Items = v.embedAll(ctx, b, partial, items, list.Items)
	}
	if len(list.Items) > 0 {
		fitAll(list.Items, spot.Accepting(ctx))
	}
	return list, nil
}

// mayOpen reports whether a popup may open by itself. LSP cannot say that no row is selected, so such a list goes only to an editor
// that never selects one. The exception is a folder that has been entered, whose first row is the folder itself.
func (v view) mayOpen(popup capabilities.Popup, partial text.Partial) bool {
	return popup == capabilities.PopupSelected ||
		popup == capabilities.PopupUnselected && (v.client.selectsNoRow || strings.HasSuffix(partial.Query, "/"))
}

// fitAll fits each row's edit to the text around the mention.
func fitAll(rows []protocol.CompletionItem, accepting func(chosen string) typing.Edit) {
	for i, row := range rows {
		chosen := row.TextEdit.(*protocol.TextEdit).NewText
		edit := accepting(chosen)
		rows[i].TextEdit = &protocol.TextEdit{Range: toProtocol(edit.Range), NewText: edit.Text}
		// A folder that a space ends cannot be typed on.
		if row.Command.Command == suggestCommand && strings.HasSuffix(edit.Text, " ") {
			rows[i].Command = protocol.Command{}
		}
	}
}

// openBeside returns the files that are open besides b: a plugin's list if it sent one, else the other documents, the latest opened first.
func (v view) openBeside(b *buffer) []string {
	paths := slices.Clone(v.openFiles)
	if paths == nil {
		latestFirst := func(x, y *buffer) int { return y.number - x.number }
		for _, other := range slices.SortedFunc(maps.Values(v.buffers), latestFirst) {
			paths = append(paths, other.path)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" || path == b.path })
	return paths[:min(len(paths), maxOpenFiles)]
}

// patient is a service whose completions wait a little for the first walk.
type patient struct{ capabilities.Service }

func (p patient) Complete(ctx context.Context, params capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	result, err := p.Service.Complete(ctx, params)
	if err != nil || len(result.Items) > 0 || result.Freshness.State != capabilities.Building {
		return result, err
	}
	limited, cancel := context.WithTimeout(ctx, firstWalkTimeout)
	defer cancel()
	params.Wait = new(true)
	if result, err = p.Service.Complete(limited, params); err != nil && limited.Err() != nil {
		params.Wait = new(false)
		result, err = p.Service.Complete(ctx, params)
	}
	return result, err
}

// sortText pads a rank with zeros, since editors compare it as text.
func sortText(rank int) string { return strconv.Itoa(10000 + rank)[1:] }

func (v view) completionItem(doc text.Document, partial text.Partial, item capabilities.Item) protocol.CompletionItem {
	converted := protocol.CompletionItem{Label: text.OneLine(item.Label), Kind: completionKind(item)}
	inserted := item.InsertText
	if item.Kind == capabilities.KindDirectory {
		converted.Label += "/"
	}
	switch open := openFolder(doc, item); {
	case open != "" && !sameFolder(open, partial):
		inserted = open
		if v.settings.TriggerSuggest {
			converted.Command = protocol.Command{Title: "Enter", Command: suggestCommand}
		}
	case item.Path != "" || item.Warning != "":
		converted.Command = protocol.Command{Title: "Record", Command: usedCommand, Arguments: v.usedArguments(doc, item)}
	}
	converted.TextEdit = &protocol.TextEdit{Range: toProtocol(partial.Range), NewText: inserted}
	// Only with what was typed at its start do all editors keep every item, in the server's order.
	converted.FilterText = protocol.NewOptional(partial.Typed + " " + inserted)
	if item.Warning != "" {
		converted.Documentation = protocol.String(text.OneLine(item.Warning))
	}
	if detail := describe(item); detail != "" && v.client.labelDetails {
		converted.LabelDetails = &protocol.CompletionItemLabelDetails{Description: &detail}
	} else if detail != "" {
		converted.Detail = protocol.NewOptional(detail)
	}
	return converted
}

// describe returns the text beside an item's name: where it is, how git sees it, and why it is offered.
func describe(item capabilities.Item) string {
	parts := []string{item.Detail, string(item.Change), item.Reason}
	if item.Warning != "" {
		parts = []string{item.Detail, warningSign + item.Warning}
	}
	return text.OneLine(phrase.Join(" · ", parts...))
}

// openFolder returns a mention of a folder that can be typed on, which a link
// or a path with no @ cannot. For an item that is no folder it returns "".
func openFolder(doc text.Document, item capabilities.Item) string {
	switch {
	case item.Kind != capabilities.KindDirectory || item.Path == "" && item.InWorkspace():
		return ""
	case strings.HasPrefix(item.InsertText, "@"):
		return item.InsertText
	case item.Root != "":
		item.Path = filepath.ToSlash(doc.Abs(item))
	case doc.Base != "":
		item.Path = disk.Relative(doc.Base, doc.Abs(item))
	}
	return mention.Format(capabilities.Claude, mention.File{Path: item.Path, Folder: true})
}

// sameFolder reports whether the folder has been entered already, so that accepting it means the folder itself.
func sameFolder(open string, partial text.Partial) bool {
	return strings.HasSuffix(partial.Query, "/") && mention.Read(open).Likeliest.Path == partial.Query
}

// usedArguments leaves out the first root, the default, to keep the usual list small.
func (v view) usedArguments(doc text.Document, item capabilities.Item) []protocol.LSPAny {
	if item.Root == "" {
		item.Root = doc.Root
	}
	if item.Warning != "" {
		return []protocol.LSPAny{anyJSON(item.Path), anyJSON(item.Root), anyJSON(item.Warning)}
	}
	if item.Root == v.options.Roots[0] {
		return []protocol.LSPAny{anyJSON(item.Path)}
	}
	return []protocol.LSPAny{anyJSON(item.Path), anyJSON(item.Root)}
}

func completionKind(item capabilities.Item) protocol.CompletionItemKind {
	switch item.Kind {
	case capabilities.KindFile:
		return protocol.CompletionItemKindFile
	case capabilities.KindDirectory:
		return protocol.CompletionItemKindFolder
	case capabilities.KindSymbol:
		// Completion plugins put brackets after whatever can be called.
		kind, _ := symbolKinds(item.SymbolKind)
		if kind != protocol.CompletionItemKindFunction && kind != protocol.CompletionItemKindMethod && kind != protocol.CompletionItemKindConstructor {
			return kind
		}
	case capabilities.KindGroup:
		return protocol.CompletionItemKindModule
	}
	return protocol.CompletionItemKindReference
}

// resolveItem adds a preview. It never fails for want of one: an editor runs the item's command only after it.
func (v view) resolveItem(ctx context.Context, item *protocol.CompletionItem) (*protocol.CompletionItem, error) {
	if embedded, err := v.resolveEmbedding(ctx, item); embedded {
		return item, err
	}
	edit, ok := item.TextEdit.(*protocol.TextEdit)
	if !ok {
		return item, nil
	}
	for _, b := range v.buffers {
		if strconv.Itoa(b.number) != string(item.Data) {
			continue
		}
		doc := v.document(b)
		resolution, err := v.service.Resolve(ctx, capabilities.ResolveParams{Common: doc.Common(), Reference: edit.NewText, From: doc.From})
		if err == nil && resolution.Item != nil {
			p := v.preview(ctx, doc, resolution)
			if warning, ok := item.Documentation.(protocol.String); ok {
				p.warning = string(warning)
			}
			item.Documentation = p.render(v.client.documentationFormat)
		}
	}
	return item, ctx.Err()
}

func (v view) executeCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (any, error) {
	if params.Command != usedCommand {
		return nil, capabilities.Errorf(capabilities.InvalidParams, "there is no command %.80q; the only one is %s", params.Command, usedCommand)
	}
	var arguments []string
	if json.Unmarshal(anyJSON(params.Arguments), &arguments) != nil || len(arguments) < 1 || len(arguments) > 3 {
		return nil, capabilities.Errorf(capabilities.InvalidParams, "%s takes a path, and its root if that is not the first", usedCommand)
	}
	if len(arguments) == 3 {
		v.notices.once(ctx, "accepted item", arguments[2])
		if arguments[0] == "" {
			return nil, nil // The item is no file, so there is only its warning.
		}
	}
	record := capabilities.RecordParams{Paths: arguments[:1], Action: capabilities.Used}
	if len(arguments) >= 2 {
		record.Root = arguments[1]
	}
	_, err := v.service.Record(ctx, record)
	return nil, err
}
