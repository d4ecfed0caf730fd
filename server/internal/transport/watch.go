package transport

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
)

// WatchMethod is the request after which a connection gets [capabilities.DidChangeFiles].
const WatchMethod = "mention/watch"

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
