// Package remote holds what the sources that ask a user's server share: the one way to it over HTTP, and
// the care that its words need.
package remote

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
)

// ErrDenied is the answer 401 or 403.
var ErrDenied = errors.New("it wants a login")

var errElsewhere = errors.New("it redirects to another host, where its headers are not sent")

// Client returns a client for one address, which sends the headers there and nowhere else. It reads
// no more than maxReply bytes of an answer, and its requests end with life. release frees its connections.
func Client(life context.Context, home *url.URL, headers map[string]string, maxReply int64) (client *http.Client, release func()) {
	pool := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}
	return &http.Client{Transport: &gate{life: life, home: home, headers: headers, maxReply: maxReply, next: pool}}, pool.CloseIdleConnections
}

// gate is what every request to a server passes through, redirected ones included.
type gate struct {
	life     context.Context
	maxReply int64
	home     *url.URL
	headers  map[string]string
	next     http.RoundTripper
}

// RoundTrip implements [http.RoundTripper].
func (g *gate) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != g.home.Scheme || request.URL.Host != g.home.Host {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, errElsewhere
	}
	// MCP's SDK opens its event stream on a context that no caller can cancel.
	ctx, cancel := context.WithCancel(request.Context())
	stop := context.AfterFunc(g.life, cancel)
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
		return nil, ErrDenied
	}
	// MCP's SDK caps each event of a stream, which may go on for ever.
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	isStream := kind == "text/event-stream" && strings.Contains(request.Header.Get("Accept"), kind)
	if !isStream || response.StatusCode != http.StatusOK {
		response.Body = http.MaxBytesReader(nil, response.Body, g.maxReply)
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
