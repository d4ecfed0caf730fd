package mcp

import (
	"context"
	"errors"
	"net/url"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/providers/internal/remote"
)

func httpTransport(wire context.Context, config Config) (t sdk.Transport, release func(), err error) {
	address, err := url.Parse(config.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, nil, errors.New("its url is not an http or https address")
	}
	client, release := remote.Client(wire, address, config.Headers, maxReply)
	return &sdk.StreamableClientTransport{Endpoint: config.URL, HTTPClient: client, MaxEventSize: maxReply}, release, nil
}
