package mcp

import (
	"errors"
	"net/url"
	"path"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/providers/internal/remote"
)

// These limit how many characters of a server's text are shown.
const (
	maxLabel   = 200
	maxMessage = 500
)

// explain turns a failure into an error with a code, free of the config's secrets.
func (s *Source) explain(err error, lastWords string) error {
	switch {
	case capabilities.CodeOf(err) != "":
		return err
	case errors.Is(err, remote.ErrDenied):
		return capabilities.Errorf(capabilities.AuthorizationRequired,
			"the source %s wants a login; give it valid credentials in the headers of [sources.%[1]s] in your config.toml", s.name)
	}
	// Its text has the whole address, whose path or query may be a key.
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	cause := err.Error()
	if lastWords != "" {
		cause += "; its last words: " + lastWords
	}
	advice := "try again, or check"
	if address, err := url.Parse(s.config.URL); err == nil && path.Base(address.Path) == "sse" {
		advice = "an address that ends in /sse is usually for the retired SSE transport, so give the streamable HTTP one, often /mcp, under"
	}
	return capabilities.Errorf(capabilities.SourceFailed,
		"the source %s failed (%s); %s [sources.%[1]s] in your config.toml", s.name, remote.OneLine(remote.Redact(cause, s.config.URL, s.config.Headers, s.config.Env), maxMessage), advice)
}

// refusedWith reports whether the server answered with one of those JSON-RPC error codes.
func refusedWith(err error, codes ...int64) bool {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && slices.Contains(codes, refusal.Code)
}
