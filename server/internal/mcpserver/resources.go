package mcpserver

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
)

const (
	fileTemplate  = "file:///{+path}"
	groupTemplate = mention.GroupScheme + "{source}/{+id}"
)

func addResources(server *sdk.Server, w *workspace) {
	server.AddResourceTemplate(&sdk.ResourceTemplate{
		URITemplate: fileTemplate, Name: "file", Title: "Workspace file",
		Description: "A file of the workspace, by its absolute path. The path completes from any rough name.",
	}, w.resourceHandler(view.readFile))
	server.AddResourceTemplate(&sdk.ResourceTemplate{
		URITemplate: groupTemplate, Name: "group", Title: "Group of files", MIMEType: "text/plain",
		Description: "The members of a group as they are now, such as mention://sets/NAME, expanded within a token budget.",
	}, w.resourceHandler(view.readGroup))
}

// listResources answers resources/list with the groups of the workspace as it is now,
// because Claude Code reads a mentioned resource only if this list holds its URI.
func (w *workspace) listResources(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		list, ok := result.(*sdk.ListResourcesResult)
		if err != nil || !ok {
			return result, err
		}
		v, release, err := w.acquire(ctx)
		if err != nil {
			return nil, wireError(err)
		}
		defer release()
		if list.Resources, err = v.groups(ctx); err != nil {
			return nil, wireError(err)
		}
		return list, nil
	}
}

// groupSources lists the sources with shortcuts, other than the files. An MCP server has none: an agent can connect to it directly.
func (v view) groupSources(ctx context.Context) (ids []string, err error) {
	listed, err := v.Sources(ctx, capabilities.SourcesParams{})
	for _, source := range listed.Sources {
		shortcuts, err := v.Shortcuts(ctx, capabilities.ShortcutsParams{Source: source.ID})
		if err != nil {
			return nil, err
		}
		if len(shortcuts.Items) > 0 && source.ID != capabilities.FilesSource {
			ids = append(ids, source.ID)
		}
	}
	return ids, err
}

// groups lists the groups at the top of those sources, such as git's diffs and the sets.
func (v view) groups(ctx context.Context) ([]*sdk.Resource, error) {
	resources := []*sdk.Resource{}
	sources, err := v.groupSources(ctx)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		params := capabilities.ChildrenParams{Common: where{}.common(), Ref: &capabilities.Ref{Source: source}}
		params.Kinds = []capabilities.Kind{capabilities.KindGroup}
		for more := true; more; more = params.After != "" {
			page, err := v.Children(ctx, params)
			if err != nil {
				return nil, err
			}
			for _, item := range page.Items {
				resources = append(resources, &sdk.Resource{
					URI: mention.GroupURI(item.Ref), Name: strings.TrimPrefix(item.InsertText, "@"), Description: item.Detail, MIMEType: "text/plain",
				})
			}
			params.After = page.Cursor
		}
	}
	return resources, nil
}

func (w *workspace) resourceHandler(read func(view, context.Context, string) (*sdk.ResourceContents, error)) sdk.ResourceHandler {
	return func(ctx context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		if missing := w.missingInput(request, request.Params.InputResponses); missing != nil {
			return &sdk.ReadResourceResult{InputRequests: missing}, nil
		}
		v, release, err := w.acquire(ctx)
		if err != nil {
			return nil, wireError(err)
		}
		defer release()
		contents, err := read(v, ctx, request.Params.URI)
		switch {
		case capabilities.CodeOf(err) == capabilities.NotFound || err == nil && contents == nil:
			return nil, sdk.ResourceNotFoundError(request.Params.URI)
		case err != nil:
			return nil, wireError(err)
		}
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{contents}}, nil
	}
}

// wireError keeps a failure's code in data.code. It is never "invalid params", which MCP reads as "not found".
func wireError(err error) error {
	wire := &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	if code := capabilities.CodeOf(err); code != "" {
		wire.Data = json.RawMessage(fmt.Sprintf(`{"code":%q}`, code))
	}
	return wire
}

// readFile returns nil for a file that is not there.
func (v view) readFile(ctx context.Context, uri string) (*sdk.ResourceContents, error) {
	file, ok := pathOf(uri)
	if !ok {
		return nil, nil
	}
	read, err := v.Read(ctx, capabilities.ReadParams{Path: filepath.ToSlash(file)})
	switch {
	case err != nil || !read.Present:
		return nil, err
	case read.Offset+read.Bytes < read.Size:
		return nil, capabilities.Errorf(capabilities.TooLarge, "the file has %d bytes, too many for a resource; use the read tool for a part", read.Size)
	case read.Binary:
		blob, err := base64.StdEncoding.DecodeString(read.Content)
		return &sdk.ResourceContents{MIMEType: read.Mime, Blob: blob}, err
	case read.Content == "":
		// The SDK leaves out an empty text, and clients refuse contents with neither field.
		return &sdk.ResourceContents{MIMEType: read.Mime, Blob: []byte{}}, nil
	}
	return &sdk.ResourceContents{MIMEType: read.Mime, Text: read.Content}, nil
}

func (v view) readGroup(ctx context.Context, uri string) (*sdk.ResourceContents, error) {
	source, id, _ := strings.Cut(strings.TrimPrefix(uri, mention.GroupScheme), "/")
	common := where{}.common()
	ref := capabilities.Ref{Source: unescaped(source), ID: unescaped(id)}
	prepared, err := v.Prepare(ctx, capabilities.PrepareParams{Common: common, Refs: []capabilities.Ref{ref}})
	if err != nil {
		return nil, err
	}
	expanded, err := v.Expand(ctx, capabilities.ExpandParams{Common: common, Text: prepared.References[0].InsertText})
	return &sdk.ResourceContents{Text: expanded.Text}, err
}

// pathOf returns the local path of a file: URI. A template's expansion leaves
// "#" and "?" as they are, so those count as part of the name.
func pathOf(uri string) (string, bool) {
	rest, ok := strings.CutPrefix(uri, "file://")
	name := filepath.FromSlash(unescaped(strings.TrimPrefix(rest, "localhost")))
	if name != "" && filepath.VolumeName(name[1:]) != "" {
		name = name[1:] // As in /C:/work.
	}
	return filepath.Clean(name), ok && filepath.IsAbs(name)
}

func unescaped(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}
