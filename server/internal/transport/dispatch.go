package transport

import (
	"context"
	"encoding/json"
	"io"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
)

// Dispatch answers a mention request from service. One that only reads lets
// later requests start; one that writes finishes first. A [session.Forwarder]
// gets the JSON as it came, and its answer goes back as it is.
func Dispatch(ctx context.Context, service capabilities.Service, request *Request) (any, error) {
	method, ok := capabilities.LookupMethod(request.Method)
	switch {
	case !request.IsCall && !method.Writes:
		return nil, nil // It would change nothing, and nobody would hear the answer.
	case !ok:
		return nil, UnknownMethod(request.Method)
	case !method.Writes:
		request.Release()
	}
	if method.Name == watchMethod {
		return method.Call(ctx, notifying{service, request.server}, request.Params)
	}
	if forwarder, ok := service.(session.Forwarder); ok {
		result, err := forwarder.Forward(ctx, method, request.Params)
		return json.RawMessage(result), err
	}
	return method.Call(ctx, service, request.Params)
}

// watchMethod is the request after which a connection gets [capabilities.DidChangeFiles].
const watchMethod = "mention/watch"

// notifying is a service whose watch sends notifications to the client of a server.
type notifying struct {
	capabilities.Service
	server *Server
}

func (n notifying) Watch(ctx context.Context, params capabilities.WatchParams, _ func(capabilities.FileChanges)) (capabilities.WatchResult, error) {
	lasting := context.WithoutCancel(ctx)
	return n.Service.Watch(ctx, params, func(changes capabilities.FileChanges) {
		// This fails only when the connection is ending.
		_ = n.server.Notify(lasting, capabilities.DidChangeFiles, changes)
	})
}

// ServeRPC serves the mention methods as JSON-RPC, one message a line, with no handshake.
// It returns when ctx ends, or when in ends and all that it held is answered.
func ServeRPC(ctx context.Context, service capabilities.Service, in io.Reader, out io.Writer, log *zap.Logger) error {
	server := NewServer(in, out, Options{Framing: Lines, Log: log})
	return server.Serve(ctx, func(ctx context.Context, request *Request) (any, error) {
		return Dispatch(ctx, service, request)
	})
}
