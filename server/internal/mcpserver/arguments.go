package mcpserver

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
)

// maxValues is the most completions that MCP allows in a reply.
const maxValues = 100

// completeArgument completes a variable of one of the resource templates.
func (w *workspace) completeArgument(ctx context.Context, request *sdk.CompleteRequest) (*sdk.CompleteResult, error) {
	v, release, err := w.acquire(ctx)
	if err != nil {
		return nil, wireError(err)
	}
	defer release()

	var found sdk.CompletionResultDetails
	switch params, typed := request.Params, request.Params.Argument.Value; {
	case params.Ref.URI == fileTemplate && params.Argument.Name == "path":
		found, err = v.completePath(ctx, typed)
	case params.Ref.URI == groupTemplate && params.Argument.Name == "source":
		found, err = v.completeSource(ctx, typed)
	case params.Ref.URI == groupTemplate && params.Argument.Name == "id":
		found, err = v.completeGroup(ctx, cmp.Or(params.Context, &sdk.CompleteContext{}).Arguments["source"], typed)
	default:
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "only the variables of " + fileTemplate + " and " + groupTemplate + " complete"}
	}
	if err != nil {
		return nil, wireError(err)
	}
	if found.Values == nil {
		found.Values = []string{}
	}
	return &sdk.CompleteResult{Completion: found}, nil
}

// completePath takes a rough name, or the start of a value that it gave before.
func (v view) completePath(ctx context.Context, typed string) (sdk.CompletionResultDetails, error) {
	variable := func(abs string) string { return strings.TrimPrefix(filepath.ToSlash(abs), "/") }
	params := capabilities.CompleteParams{Query: typed, Sources: []string{capabilities.FilesSource}, Filter: capabilities.Filter{Kinds: []capabilities.Kind{capabilities.KindFile}}}
	for _, root := range v.roots {
		if inside, ok := strings.CutPrefix(variable(typed), variable(root)+"/"); ok {
			params.Root, params.Query = root, inside
			break
		}
	}
	return v.completeWith(ctx, params, func(item capabilities.Item) string {
		return variable(pathIn(cmp.Or(item.Root, params.Root, v.roots[0]), item.Path))
	})
}

func (v view) completeSource(ctx context.Context, typed string) (sdk.CompletionResultDetails, error) {
	listed, err := v.Sources(ctx, capabilities.SourcesParams{})
	var found sdk.CompletionResultDetails
	for _, source := range listed.Sources {
		if strings.HasPrefix(source.ID, typed) {
			found.Values = append(found.Values, source.ID)
		}
	}
	return found, err
}

func (v view) completeGroup(ctx context.Context, source, typed string) (sdk.CompletionResultDetails, error) {
	sources := []string{source}
	if source == "" {
		var err error
		if sources, err = v.groupSources(ctx); len(sources) == 0 {
			return sdk.CompletionResultDetails{}, err
		}
	}
	return v.completeWith(ctx, capabilities.CompleteParams{
		Query: typed, Sources: sources, Filter: capabilities.Filter{Kinds: []capabilities.Kind{capabilities.KindGroup}},
	}, func(item capabilities.Item) string { return item.Ref.ID })
}

func (v view) completeWith(ctx context.Context, params capabilities.CompleteParams, value func(capabilities.Item) string) (sdk.CompletionResultDetails, error) {
	params.Limit = new(maxValues)
	found, err := v.Complete(ctx, params)
	if err == nil && len(found.Errors) > 0 {
		err = &capabilities.Error{Code: found.Errors[0].Code, Message: found.Errors[0].Message}
	}
	values := make([]string, len(found.Items))
	for i, item := range found.Items {
		values[i] = value(item)
	}
	return sdk.CompletionResultDetails{Values: values, HasMore: found.Cursor != ""}, err
}
