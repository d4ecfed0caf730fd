// Package mcp offers the resources of an MCP server as a source of mentions.
//
// The server is trusted to run, because the user configured it, but its replies
// are not: they are capped, cleaned before they are shown, and never name a local file.
package mcp

import (
	"context"
	"errors"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
)

// A server that keeps failing is left alone for longer each time, so that typing does not start a process for each key.
const (
	firstPause = time.Second
	maxPause   = 30 * time.Second
	// steadyAfter is how long a server must run for its earlier failures to be forgotten.
	steadyAfter = time.Minute
)

// Config says how to reach a server: by Command over stdio, or by URL over streamable HTTP.
type Config struct {
	Command string
	Args    []string
	// Env is added to this process's environment.
	Env     map[string]string
	URL     string
	Headers map[string]string
}

// Source is an MCP server's resources. An item's id is its URI.
type Source struct {
	name   string
	config Config
	spool  spool
	log    *zap.Logger
	links  sync.WaitGroup

	mu       sync.Mutex
	current  *link // guarded by mu; nil until first use
	failures int   // guarded by mu; links that ended early, in a row
	closed   bool  // guarded by mu
}

// New returns a source whose id and prefix are name. It reaches for the server
// on first use, and keeps its files in spoolDir, which sources may share.
func New(name string, config Config, spoolDir string, log *zap.Logger) *Source {
	return &Source{name: name, config: config, spool: spool(spoolDir), log: log.With(zap.String("source", name))}
}

// Info implements providers.Source.
func (s *Source) Info() capabilities.SourceInfo {
	return capabilities.SourceInfo{
		ID: s.name, Label: s.name, Prefix: s.name,
		Capabilities: capabilities.SourceCapabilities{Browse: true, Search: true, Read: true, Provenance: []string{}},
	}
}

// Close ends the server's session, and its process if it has one. It is idempotent.
func (s *Source) Close() error {
	s.mu.Lock()
	s.closed = true
	if s.current != nil {
		s.current.end(errClosed)
	}
	s.mu.Unlock()
	s.links.Wait()
	return nil
}

var errClosed = errors.New("it has been shut down")

// ask runs a request on a live link, and gives a failure its code and a message that is fit to show.
func ask[T any](ctx context.Context, s *Source, request func(*link) (T, error)) (T, error) {
	var none T
	for retried := false; ; retried = true {
		if err := ctx.Err(); err != nil {
			return none, err
		}
		l, err := s.link()
		if err != nil {
			return none, s.explain(err, "")
		}
		if err = l.await(ctx); err == nil {
			var answer T
			if answer, err = request(l); err == nil {
				return answer, nil
			}
		}
		switch {
		case ctx.Err() != nil:
			return none, ctx.Err()
		case errors.Is(err, sdk.ErrSessionMissing) && !retried:
			l.end(err) // HTTP servers forget idle sessions, and expect a new one.
		default:
			return none, s.explain(err, l.lastWords(ctx, err))
		}
	}
}

// link returns the current link, or a new one where that has ended and its pause is over.
func (s *Source) link() (*link, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	if old := s.current; old != nil {
		endedAt, ended := old.endedAt()
		if !ended {
			return old, nil
		}
		if endedAt.Sub(old.startedAt) > steadyAfter {
			s.failures = 0
		}
		if time.Since(endedAt) < pause(s.failures) {
			return old, nil
		}
		s.failures++
	}
	l := newLink()
	s.current = l
	s.links.Go(func() {
		if err := l.run(s.config, s.spool); !errors.Is(err, errClosed) {
			s.log.Warn("an MCP source ended", zap.Error(s.explain(err, l.stderr.LastLine())))
		}
	})
	return l, nil
}

// pause is the wait before the next start, after so many earlier failures in a row.
func pause(failures int) time.Duration {
	if failures == 0 {
		return 0
	}
	return min(firstPause<<min(failures-1, 10), maxPause)
}
