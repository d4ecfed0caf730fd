package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/paging"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/internal/remote"
)

// codeResourceNotFound is what servers answered before MCP moved to "invalid params".
const codeResourceNotFound = -32002

// content is a resource as it was read.
type content struct {
	data   []byte
	mime   string
	binary bool
}

// Read implements providers.Source.
func (s *Source) Read(ctx context.Context, id string, window capabilities.Window) (capabilities.ReadResult, error) {
	read, err := ask(ctx, s, func(l *link) (*content, error) {
		if strings.Contains(id, "{") {
			if c, err := l.catalog(ctx); err == nil && c.describe(id).group {
				return nil, capabilities.Errorf(capabilities.InvalidParams, "%.200q is a template; fill in its variables, or browse it", id)
			}
		}
		return l.read(ctx, id)
	})
	if err != nil || read == nil {
		return capabilities.ReadResult{}, err
	}
	result := paging.MaskedWindow(read.data, secret.SyntaxOf(pathOf(id)), window)
	result.Mime = read.mime
	return result, nil
}

// Prepare implements providers.Source. A resource is copied to a local file, and a template stays lazy.
func (s *Source) Prepare(ctx context.Context, id string) (providers.Prepared, error) {
	return ask(ctx, s, func(l *link) (providers.Prepared, error) {
		c, err := l.catalog(ctx)
		if err != nil {
			return providers.Prepared{}, err
		}
		r := c.describe(id)
		if r.group {
			return view.Lazy(s.item(r), nil)
		}
		read, err := l.read(ctx, id)
		if err != nil {
			return providers.Prepared{}, err
		}
		if read == nil {
			return providers.Prepared{}, s.notFound(id)
		}
		if !read.binary {
			secret.Mask(read.data, secret.SyntaxOf(pathOf(id)))
		}
		uri, discard, err := s.spool.keep(read)
		if err != nil {
			return providers.Prepared{}, capabilities.Errorf(capabilities.SourceFailed, "keeping a copy of %.200q: %v", id, err)
		}
		r.size = int64(len(read.data))
		return providers.Prepared{Reference: capabilities.Reference{Item: s.item(r), URI: uri}, Discard: discard}, nil
	})
}

// read returns nil for a resource that the server does not have.
func (l *link) read(ctx context.Context, uri string) (*content, error) {
	if !mentionable(uri) {
		return nil, nil
	}
	if what := secret.KindOfFile(pathOf(uri)); what != "" {
		return nil, capabilities.Errorf(capabilities.Restricted, "%.200q is withheld by the built-in rule for %s", uri, what)
	}
	reply, err := call(ctx, l, func(ctx context.Context) (*sdk.ReadResourceResult, error) {
		return l.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: uri})
	})
	switch {
	case saysNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading %.200s: %w", uri, err)
	}
	return join(slices.DeleteFunc(slices.Clone(reply.Contents), func(part *sdk.ResourceContents) bool { return part == nil })), nil
}

// pathOf returns, in lower case, the part of a resource's URI that may be the path of a file.
func pathOf(uri string) string {
	uri, _, _ = strings.Cut(uri, "?")
	_, rest, _ := strings.Cut(uri, ":")
	return strings.ToLower(dialect.PathOfURI(rest))
}

// saysNotFound reports whether a server refused a read because it has no such resource.
// Python's SDK 1.x has no code for that, and says so only in its message.
func saysNotFound(err error) bool {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && strings.HasPrefix(refusal.Message, "Unknown resource") || refusedWith(err, codeResourceNotFound, jsonrpc.CodeInvalidParams)
}

// join makes one content of a reply's parts. Among several, a binary part is named in its place.
func join(parts []*sdk.ResourceContents) *content {
	if len(parts) == 1 {
		return contentOf(parts[0])
	}
	joined := &content{mime: "text/plain"}
	for _, part := range parts {
		c := contentOf(part)
		if c.binary {
			c.data = fmt.Appendf(nil, "[%s: %d bytes of binary content, left out]", remote.OneLine(part.URI, maxLabel), len(c.data))
		}
		joined.data = append(joined.data, c.data...)
		if !bytes.HasSuffix(c.data, []byte("\n")) {
			joined.data = append(joined.data, '\n')
		}
	}
	return joined
}

func contentOf(part *sdk.ResourceContents) *content {
	c := &content{data: part.Blob, mime: remote.OneLine(part.MIMEType, maxLabel)}
	if part.Blob == nil {
		c.data = []byte(part.Text)
	}
	// Servers send text as a blob too, when they do not look inside a file.
	c.binary = paging.Window(c.data, capabilities.Window{Limit: new(1)}).Binary
	if !c.binary {
		c.data = bytes.TrimPrefix(c.data, []byte("\ufeff"))
	}
	return c
}
