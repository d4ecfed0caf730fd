// Package web serves the mention methods to web pages, for "mentionls serve". It is
// one more transport in front of the same sessions.
//
// It listens on loopback, which any page in the user's browser and any other user
// of the machine can reach. So every request must name this server as its Host, and
// come from an allowed Origin or from none. A WebSocket gets a session only after its
// first message proves a secret, and a file is streamed only for a ticket that a session asked for.
package web

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/server/internal/session"
)

// page is built from editors/web by "npm run build".
//
//go:embed page
var page embed.FS

// Config is the settings of a server.
type Config struct {
	// Port is the port on 127.0.0.1. Zero picks a free one.
	Port int
	// Origins are the pages that may connect, beside the server's own.
	Origins []string
	Open    session.Opener
	// Session holds the options of every connection.
	Session session.Options
	// Drafts is the folder in which the page's prompt is kept.
	Drafts string
	Log    *zap.Logger
}

// Server is a listening server.
type Server struct {
	config   Config
	listener net.Listener
	hosts    []string
	origins  []string
	secrets  *secrets
	// files reads the files of tickets, and keeps the workspace loaded between two pages.
	files session.Session
	// instance is told only to a paired page, which knows by it that a later connection has reached this same server.
	instance string
	drafting sync.Mutex

	// handlers counts the requests under way, as net/http does not wait for WebSockets.
	handlers sync.WaitGroup
	mu       sync.Mutex
	closed   bool // guarded by mu
}

// Listen opens the roots and the port. Call [Server.Serve] next.
func Listen(ctx context.Context, config Config) (*Server, error) {
	s := &Server{config: config, secrets: newSecrets(), instance: rand.Text()}
	for _, given := range config.Origins {
		origin, err := parseOrigin(given)
		if err != nil {
			return nil, err
		}
		s.origins = append(s.origins, origin)
	}
	var err error
	if s.listener, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(config.Port))); err != nil {
		return nil, fmt.Errorf("%w; choose another port with --port", err)
	}
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	for _, name := range []string{"127.0.0.1", "localhost"} {
		// A browser leaves out the default port.
		host := strings.TrimSuffix(name+":"+port, ":80")
		s.hosts, s.origins = append(s.hosts, host), append(s.origins, "http://"+host)
	}
	if s.files, err = config.Open(ctx, config.Session); err != nil {
		return nil, errors.Join(err, s.listener.Close())
	}
	return s, nil
}

// parseOrigin returns an origin as a browser would send it.
func parseOrigin(given string) (string, error) {
	parsed, err := url.Parse(strings.ToLower(strings.TrimSuffix(given, "/")))
	if err != nil || parsed.Scheme == "" || parsed.Host == "" || strings.Contains(given, "*") || parsed.String() != parsed.Scheme+"://"+parsed.Host {
		return "", fmt.Errorf("%q is not an origin; give one scheme, host and port, such as http://localhost:5173", given)
	}
	defaultPorts := map[string]string{"http": ":80", "https": ":443"}
	return strings.TrimSuffix(parsed.String(), defaultPorts[parsed.Scheme]), nil
}

// PairingCode returns a new code, which pairs one page within ten minutes. It is also the
// address of the server's own page: the token is in the fragment, which a browser never sends.
func (s *Server) PairingCode() string {
	return "http://" + s.hosts[0] + "/#" + s.secrets.newToken()
}

// Serve answers requests until ctx ends, and then closes the server and its sessions.
func (s *Server) Serve(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /rpc", s.serveSocket)
	routes.HandleFunc("GET /media", s.serveMedia)
	routes.HandleFunc("GET /", s.servePage)
	server := &http.Server{
		Handler: s.guard(routes), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: zap.NewStdLog(s.config.Log),
	}
	context.AfterFunc(ctx, func() { server.Close() })
	err := server.Serve(s.listener)
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	cancel()
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.handlers.Wait()
	return errors.Join(err, s.files.Close())
}

// guard refuses a request for another host, as after DNS rebinding, and one from a page that was not allowed.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		_, hasOrigin := r.Header["Origin"]
		switch {
		case !slices.Contains(s.hosts, strings.ToLower(r.Host)):
			http.Error(w, "This server answers only as "+strings.Join(s.hosts, " or ")+".", http.StatusForbidden)
		case hasOrigin && !slices.Contains(s.origins, r.Header.Get("Origin")):
			http.Error(w, "This origin is not allowed. Start the server with --origin to allow it.", http.StatusForbidden)
		case !s.enter():
			http.Error(w, "The server is stopping.", http.StatusServiceUnavailable)
		default:
			defer s.handlers.Done()
			next.ServeHTTP(w, r)
		}
	})
}

// enter counts a request in, unless the server has stopped.
func (s *Server) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.handlers.Add(1)
	}
	return !s.closed
}

func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "+
		"connect-src ws://"+r.Host+"; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	// The types are set here because on Windows, package mime takes them from a registry that is often wrong.
	types := map[string]string{"/page.js": "text/javascript; charset=utf-8", "/page.css": "text/css; charset=utf-8"}
	if known, ok := types[r.URL.Path]; ok {
		w.Header().Set("Content-Type", known)
	}
	files, _ := fs.Sub(page, "page") // The name is valid.
	http.FileServerFS(files).ServeHTTP(w, r)
}
