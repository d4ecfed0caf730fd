package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/providers/internal/remote"
)

func httpTransport(wire context.Context, config Config) (t sdk.Transport, release func(), err error) {
	client, release, err := remote.Client(wire, config.URL, config.Headers, maxReply)
	if err != nil {
		return nil, nil, err
	}
	return &sdk.StreamableClientTransport{Endpoint: config.URL, HTTPClient: client, MaxEventSize: maxReply}, release, nil
}
