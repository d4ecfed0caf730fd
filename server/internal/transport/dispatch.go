package transport

import (
	"context"
	"encoding/json"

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
	if method.Name == WatchMethod {
		return method.Call(ctx, notifying{service, request.server}, request.Params)
	}
	if forwarder, ok := service.(session.Forwarder); ok {
		result, err := forwarder.Forward(ctx, method, request.Params)
		return json.RawMessage(result), err
	}
	return method.Call(ctx, service, request.Params)
}
