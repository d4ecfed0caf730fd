// Package mcpserver serves the mention methods to an agent over the Model Context
// Protocol, as read-only tools and resources. It only translates: the Service
// does the ranking, resolving and reading.
package mcpserver

import (
	"context"
	"fmt"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/server/internal/session"
)

// Config is what a connection needs.
type Config struct {
	Open session.Opener
	// Defaults are the session's options. With no Roots, the roots are the
	// client's, or else the work tree around the current directory.
	Defaults session.Options
	Version  string
	Log      *zap.Logger
}

const instructions = `Indexed, read-only access to the workspace. Prefer these tools to grep, glob and find when you do not know the exact name or text, ` +
	`or when the repository is large: search takes a question in words and ranks the files, and find_files forgives a rough name. ` +
	`Prefer search with mode def or refs to grep for a name's definition or uses, since it skips comments and strings. ` +
	`To start on unfamiliar code, call expand with @FOLDER/ for a map of its definitions, or with @refs:NAME for the callers. ` +
	`Use resolve for a path from a log or a diff. Keep to grep for an exact text in a file that you know, and for files outside the workspace. ` +
	`Any path in a result can be passed to read or list.`

const privateCache = "private"

// Serve answers one client until ctx ends or in does. At the end of in, it first answers what is outstanding.
func Serve(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	if config.Log == nil {
		config.Log = zap.NewNop()
	}
	w := &workspace{config: config}
	defer w.close()

	server := sdk.NewServer(&sdk.Implementation{Name: "mentionls", Version: config.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		// The tools and templates never change.
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Resources: &sdk.ResourceCapabilities{}},
		InitializedHandler: func(ctx context.Context, request *sdk.InitializedRequest) {
			w.refresh(ctx, request.Session, request.ClientCapabilities())
		},
		RootsListChangedHandler: func(ctx context.Context, request *sdk.RootsListChangedRequest) {
			w.refresh(ctx, request.Session, request.ClientCapabilities())
		},
		CompletionHandler: w.completeArgument,
		// A workspace's files are the user's own, so no shared cache may keep them.
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { c.CacheScope = privateCache },
	})
	server.AddReceivingMiddleware(guard(ctx, config.Log), w.noteAgent, textForModels, w.listResources)
	addTools(server, w)
	addResources(server, w)

	if err := server.Run(ctx, newLines(in, out)); err != nil && ctx.Err() == nil {
		return fmt.Errorf("serving MCP: %w", err)
	}
	return nil
}

// guard stops a request when the server stops, and keeps one request's panic from ending the others.
func guard(serving context.Context, log *zap.Logger) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(serving, cancel)()
			defer func() {
				if cause := recover(); cause != nil {
					log.Error("an MCP request panicked", zap.String("method", method), zap.Any("cause", cause), zap.Stack("stack"))
					result, err = nil, fmt.Errorf("%s met a bug in mentionls; its log has the details", method)
				}
			}()
			return next(ctx, method, request)
		}
	}
}
