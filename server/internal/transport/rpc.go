package transport

import (
	"context"
	"io"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
)

// ServeRPC serves the mention methods as JSON-RPC, one message a line, with no handshake.
// It returns when ctx ends, or when in ends and all that it held is answered.
func ServeRPC(ctx context.Context, service capabilities.Service, in io.Reader, out io.Writer, log *zap.Logger) error {
	server := NewServer(in, out, Options{Framing: Lines, Log: log})
	return server.Serve(ctx, func(ctx context.Context, request *Request) (any, error) {
		return Dispatch(ctx, service, request)
	})
}
