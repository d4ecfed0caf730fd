package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

// initializeParams is the part of initialize that matters here. It is read
// apart from the rest, so that no client is refused for a field that goes unused.
type initializeParams struct {
	ProcessID             int
	ClientInfo            struct{ Name string }
	RootPath              string
	RootURI               string
	WorkspaceFolders      []folder
	InitializationOptions json.RawMessage
	Capabilities          struct {
		Workspace struct {
			Configuration bool
			InlayHint     struct{ RefreshSupport bool }
		}
		TextDocument struct {
			Hover      struct{ ContentFormat []protocol.MarkupKind }
			Completion struct {
				CompletionItem struct {
					LabelDetailsSupport bool
					ResolveSupport      struct{ Properties []string }
					DocumentationFormat []protocol.MarkupKind
				}
			}
		}
		Window       struct{ WorkDoneProgress bool }
		Experimental struct{ Mention any }
	}
}

// clientFeatures is what the editor can do.
type clientFeatures struct {
	progress, indexChanges, hintRefresh, labelDetails, configuration bool
	// lateEdits says that an item's further edits may wait until the item is resolved.
	lateEdits bool
	// selectsNoRow says that the editor's popup opens with no row selected, so that Enter alone takes none.
	selectsNoRow                     bool
	hoverFormat, documentationFormat protocol.MarkupKind
}

func (p initializeParams) features() clientFeatures {
	c := p.Capabilities
	return clientFeatures{
		progress:            c.Window.WorkDoneProgress,
		indexChanges:        c.Experimental.Mention != nil && c.Experimental.Mention != false,
		configuration:       c.Workspace.Configuration,
		hintRefresh:         c.Workspace.InlayHint.RefreshSupport,
		labelDetails:        c.TextDocument.Completion.CompletionItem.LabelDetailsSupport,
		lateEdits:           slices.Contains(c.TextDocument.Completion.CompletionItem.ResolveSupport.Properties, "additionalTextEdits"),
		selectsNoRow:        p.ClientInfo.Name == "helix",
		hoverFormat:         markupAmong(c.TextDocument.Hover.ContentFormat),
		documentationFormat: markupAmong(c.TextDocument.Completion.CompletionItem.DocumentationFormat),
	}
}

// markupAmong picks the format that the client lists first, or Markdown if it lists none.
func markupAmong(formats []protocol.MarkupKind) protocol.MarkupKind {
	for _, format := range formats {
		if format == protocol.MarkupKindMarkdown || format == protocol.MarkupKindPlainText {
			return format
		}
	}
	if len(formats) > 0 {
		return protocol.MarkupKindPlainText
	}
	return protocol.MarkupKindMarkdown
}

func (p initializeParams) folders() []string {
	folders := folderPaths(p.WorkspaceFolders)
	if len(folders) == 0 {
		folders = folderPaths([]folder{{p.RootURI}})
	}
	if len(folders) == 0 && p.RootPath != "" {
		folders = []string{p.RootPath}
	}
	return folders
}

// isVSCode knows VS Code and its forks by the names that they give as clients.
func isVSCode(name string) bool {
	return slices.ContainsFunc([]string{
		"Visual Studio Code", "Code - OSS", "code-server", "OpenVSCode", "VSCodium", "Cursor", "Windsurf", "Kiro", "Trae", "Antigravity", "Positron",
	}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (s *server) initialize(ctx context.Context, raw []byte) (*protocol.InitializeResult, error) {
	var params initializeParams
	err := json.Unmarshal(raw, &params)
	// A field of another type stays empty: Lua, for one, writes an empty object as [].
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (!ok || mismatch.Field == "") {
		return nil, invalidParams(err)
	}
	defaults := settings{
		Sources: s.config.Defaults.Sources, Dialect: s.config.Defaults.Dialect,
		Diagnostics: true, InlayHints: true, TriggerSuggest: isVSCode(params.ClientInfo.Name),
	}
	if s.initial, err = defaults.with(params.InitializationOptions); err != nil {
		return nil, err
	}
	if s.workDir, err = os.Getwd(); err != nil && len(params.folders())+len(s.config.Defaults.Roots) == 0 {
		return nil, fmt.Errorf("the editor named no folder, and the working directory is gone: %w", err)
	}
	s.client = params.features()
	if err := s.reconfigure(ctx, params.folders(), s.initial); err != nil {
		return nil, err
	}
	s.phase = running
	s.exitWithEditor(params.ProcessID)
	return &protocol.InitializeResult{
		Capabilities: serverCapabilities(s.initial),
		ServerInfo:   protocol.ServerInfo{Name: "mentionls", Version: protocol.NewOptional(s.config.Version)},
	}, nil
}

func serverCapabilities(options settings) protocol.ServerCapabilities {
	var methods []string
	for _, method := range capabilities.Methods() {
		methods = append(methods, method.Name)
	}
	yes := protocol.Boolean(true)
	offered := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKindUTF16,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental)},
		CompletionProvider: &protocol.CompletionOptions{
			TriggerCharacters: []string{"@", text.FullWidthAt, "/", ".", "-", `"`, " ", "#", ":"},
			ResolveProvider:   new(true),
		},
		HoverProvider:        yes,
		DefinitionProvider:   yes,
		ReferencesProvider:   yes,
		InlayHintProvider:    yes,
		DocumentLinkProvider: &protocol.DocumentLinkOptions{},
		CodeActionProvider: &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorInline},
		},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{usedCommand}},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
			FileOperations: &protocol.FileOperationOptions{WillRename: protocol.FileOperationRegistrationOptions{
				Filters: []protocol.FileOperationFilter{{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**"}}},
			}},
		},
		Experimental: anyJSON(map[string]any{"mention": map[string]any{"version": capabilities.Version, "methods": methods}}),
	}
	if options.WorkspaceSymbols {
		offered.WorkspaceSymbolProvider = yes
	}
	return offered
}

// anyJSON encodes plain data, which cannot fail, for a field of any type.
func anyJSON(value any) protocol.LSPAny {
	raw, _ := json.Marshal(value)
	return raw
}
