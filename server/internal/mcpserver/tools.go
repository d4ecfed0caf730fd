package mcpserver

import (
	"context"
	"fmt"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
)

func addTools(server *sdk.Server, w *workspace) {
	addTool(server, w, view.findFiles, "find_files", "Find files",
		"Find files and folders by a rough name or path, best first. It forgives case, naming style and one typo. "+
			"The query may also be FILE# for a file's definitions, or start with sym:, refs:, git:, set:, editor:, dep: or a configured source's name and a colon.")
	addTool(server, w, view.search, "search", "Search the workspace",
		"Search inside files, best file first, with each matching line and the symbol around it. "+
			"The default mode takes a name, a pattern or a question in words; choose another for exact text, definitions or uses.")
	addTool(server, w, view.list, "list", "List entries",
		"List a folder's entries, a file's definitions or headings with their lines, or the members of a group such as @set:NAME.")
	addTool(server, w, view.resolve, "resolve", "Resolve a reference",
		"Turn a path from a log, a stack trace, a diff or memory into the workspace's real path and lines. "+
			"It never guesses: an ambiguous or missing path gives candidates.")
	addTool(server, w, view.read, "read", "Read content",
		"Read a file with line numbers, some of its lines, one definition (a.go#Name), an image, or a mention such as @git:changes. Secret files are refused.")
	addTool(server, w, view.expand, "expand", "Expand mentions",
		"Fetch everything that a text @-mentions in one call, within a token budget: @a.go, @a.go#L5-10, @dir/ (a map), @sym:Name, @refs:Name (its uses), "+
			"@git:changes, @git:REV:PATH, @git:log:PATH, @set:NAME, @editor:problems, @dep:PACKAGE#Name (an installed library). "+
			"A file that does not fit becomes its outline, and each mention gets a receipt.")
}

// output is a tool's structured result, which is for programs. Its text says the same for a model.
type output interface{ text() string }

// illustrated is an output that may have a picture to show after its text.
type illustrated interface{ picture() *sdk.ImageContent }

func addTool[In any, Out output](server *sdk.Server, w *workspace, run func(view, context.Context, In) (Out, error), name, title, description string) {
	tool := &sdk.Tool{
		Name: name, Title: title, Description: description, InputSchema: inputSchema[In](),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false)},
	}
	sdk.AddTool(server, tool, func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
		var none Out
		if missing := w.missingInput(request, request.Params.InputResponses); missing != nil {
			return &sdk.CallToolResult{InputRequests: missing}, none, nil
		}
		v, release, err := w.acquire(ctx)
		if err != nil {
			return nil, none, withCode(err)
		}
		defer release()
		out, err := run(v, ctx, in)
		if err != nil {
			return nil, none, withCode(err)
		}
		result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: out.text()}}}
		if shown, ok := any(out).(illustrated); ok && shown.picture() != nil {
			result.Content = append(result.Content, shown.picture())
		}
		return result, out, nil
	})
}

// inputSchema gives each parameter a single type, since not every model's API takes a union with null.
func inputSchema[In any]() *jsonschema.Schema {
	mode := &jsonschema.Schema{Type: "string"}
	for _, each := range capabilities.Modes() {
		mode.Enum = append(mode.Enum, string(each))
	}
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[capabilities.Mode](): mode},
	})
	if err != nil {
		panic(err) // The types are this package's own.
	}
	for _, property := range schema.Properties {
		if n := len(property.Types); n > 0 {
			property.Type, property.Types = property.Types[n-1], nil
		}
	}
	return schema
}

// withCode starts an error's message with its code, for which a tool's result has no field.
func withCode(err error) error {
	if code := capabilities.CodeOf(err); code != "" {
		return fmt.Errorf("%s: %w", code, err)
	}
	return err
}

// where holds the parameters that every tool takes.
type where struct {
	Root  string `json:"root,omitempty" jsonschema:"which workspace root, if there are several; default the first"`
	Scope string `json:"scope,omitempty" jsonschema:"a linked git worktree to answer from, by branch or path"`
}

func (w where) common() capabilities.Common {
	// In this dialect every mention starts with an @ and keeps its lines, whatever the user's agent prefers.
	return capabilities.Common{Root: w.Root, Scope: w.Scope, Dialect: capabilities.Claude}
}

// notes returns the remarks that any result may need.
func (w where) notes(shared bool, freshness capabilities.Freshness) []string {
	var notes []string
	if shared && w.Scope != "" {
		notes = append(notes, "This came from the root, not from the scope.")
	}
	if freshness.State != "" && freshness.State != capabilities.Fresh {
		notes = append(notes, fmt.Sprintf("The index is %s, so there may be more.", freshness.State))
	}
	return notes
}

// paging holds the parameters of a tool that lists.
type paging struct {
	Limit *int   `json:"limit,omitempty" jsonschema:"most results to return"`
	After string `json:"after,omitempty" jsonschema:"the cursor of the page before, with the same other arguments"`
}
