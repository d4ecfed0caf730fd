package mcp

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	errDenied    = errors.New("it wants a login")
	errElsewhere = errors.New("it redirects to another host, where its headers are not sent")
)

func httpTransport(wire context.Context, config Config) (t sdk.Transport, release func(), err error) {
	home, err := url.Parse(config.URL)
	if err != nil || home.Host == "" || home.Scheme != "http" && home.Scheme != "https" {
		return nil, nil, errors.New("its url is not an http or https address")
	}
	pool := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}
	return &sdk.StreamableClientTransport{
		Endpoint:     config.URL,
		HTTPClient:   &http.Client{Transport: &gate{wire: wire, home: home, headers: config.Headers, next: pool}},
		MaxEventSize: maxReply,
	}, pool.CloseIdleConnections, nil
}

// gate is what every request to a server passes through, redirected ones included.
type gate struct {
	wire    context.Context
	home    *url.URL
	headers map[string]string
	next    http.RoundTripper
}

// RoundTrip implements [http.RoundTripper].
func (g *gate) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != g.home.Scheme || request.URL.Host != g.home.Host {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, errElsewhere
	}
	// The SDK opens its event stream on a context that no caller can cancel.
	ctx, cancel := context.WithCancel(request.Context())
	stop := context.AfterFunc(g.wire, cancel)
	done := func() { stop(); cancel() }

	request = request.Clone(ctx)
	for name, value := range g.headers {
		request.Header.Set(name, value)
	}
	response, err := g.next.RoundTrip(request)
	if err != nil {
		done()
		return nil, err
	}
	response.Body = &body{ReadCloser: response.Body, done: done}
	// The event stream is optional, so a refusal of its GET is left to the SDK.
	if request.Method == http.MethodPost && (response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden) {
		response.Body.Close()
		return nil, errDenied
	}
	// The SDK caps each event of a stream, and would read any other body whole.
	if kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); kind != "text/event-stream" || response.StatusCode != http.StatusOK {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	}
	return response, nil
}

// body calls done when it is closed.
type body struct {
	io.ReadCloser
	done func()
}

func (b *body) Close() error {
	defer b.done()
	return b.ReadCloser.Close()
}
