package mcpserver

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
)

const (
	// rootsTimeout bounds the wait for a client that offers roots and does not name them.
	rootsTimeout = 5 * time.Second
	// statelessSince is the first version of MCP in which a server may ask a client only by way of a reply.
	statelessSince = "2026-07-28"
	rootsInput     = "roots"
)

// workspace keeps one session open on the roots that apply now.
type workspace struct {
	config Config

	mu          sync.Mutex
	clientRoots []string // guarded by mu
	agent       string   // guarded by mu
	current     *lease   // guarded by mu
}

// lease is an open session. It is closed when it has been replaced and its last request has ended.
type lease struct {
	session.Session
	roots []string
	agent string
	users int // guarded by workspace.mu; being current counts as one
}

// view is what a request works with.
type view struct {
	capabilities.Service
	roots []string
}

// acquire returns the current view, which the caller releases.
func (w *workspace) acquire(ctx context.Context) (v view, release func(), err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	options := w.config.Defaults
	options.Agent = w.agent
	if options.Roots, err = w.roots(); err != nil {
		return view{}, nil, err
	}
	if w.current == nil || w.current.agent != options.Agent || !slices.Equal(w.current.roots, options.Roots) {
		opened, err := w.config.Open(ctx, options)
		if err != nil {
			return view{}, nil, err
		}
		w.drop(w.current)
		w.current = &lease{Session: opened, roots: options.Roots, agent: options.Agent, users: 1}
	}
	held := w.current
	held.users++
	return view{Service: held.Session, roots: held.roots}, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.drop(held)
	}, nil
}

func (w *workspace) roots() ([]string, error) {
	if len(w.config.Defaults.Roots) > 0 {
		return w.config.Defaults.Roots, nil
	}
	if len(w.clientRoots) > 0 {
		// A client goes on naming a folder after it has been removed. That must not fail the calls for the others.
		present := slices.DeleteFunc(slices.Clone(w.clientRoots), func(root string) bool {
			info, err := os.Stat(root)
			return err != nil || !info.IsDir()
		})
		if len(present) == 0 {
			return nil, capabilities.Errorf(capabilities.NotFound, "none of the client's roots is a folder: %q", w.clientRoots)
		}
		return present, nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("finding the current directory, for want of --root: %w", err)
	}
	return []string{session.DefaultRoot(dir)}, nil
}

func (w *workspace) drop(held *lease) {
	if held == nil {
		return
	}
	held.users--
	if held.users == 0 {
		if err := held.Close(); err != nil {
			w.config.Log.Warn("closing a session", zap.Error(err))
		}
	}
}

func (w *workspace) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.drop(w.current)
	w.current = nil
}

// follows reports whether the roots are the client's to name.
func (w *workspace) follows(client *sdk.ClientCapabilities) bool {
	return len(w.config.Defaults.Roots) == 0 && client != nil && client.RootsV2 != nil
}

// refresh asks for the client's roots, and opens them so that indexing starts before the
// first request. It runs in a notification's handler, which later requests wait for.
func (w *workspace) refresh(ctx context.Context, peer *sdk.ServerSession, client *sdk.ClientCapabilities) {
	if w.follows(client) {
		asking, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		if listed, err := peer.ListRoots(asking, nil); err != nil {
			w.config.Log.Warn("asking the client for its roots", zap.Error(err))
		} else {
			w.setClientRoots(listed)
		}
	}
	// A failure to open is reported to the first request, which tries again.
	if _, release, err := w.acquire(ctx); err == nil {
		release()
	}
}

// caller is what a request says of its client.
type caller interface {
	ProtocolVersion() string
	ClientCapabilities() *sdk.ClientCapabilities
}

// missingInput returns what to ask a stateless client before its request can be
// served. Such a client announces no changes, so each request brings its roots.
func (w *workspace) missingInput(request caller, given sdk.InputResponseMap) sdk.InputRequestMap {
	if request.ProtocolVersion() < statelessSince || !w.follows(request.ClientCapabilities()) {
		return nil
	}
	listed, ok := given[rootsInput].(*sdk.ListRootsResult)
	if !ok {
		return sdk.InputRequestMap{rootsInput: &sdk.ListRootsParams{}}
	}
	w.setClientRoots(listed)
	return nil
}

func (w *workspace) setClientRoots(listed *sdk.ListRootsResult) {
	var roots []string
	for _, root := range listed.Roots {
		if root == nil {
			continue
		}
		if dir, ok := pathOf(root.URI); ok && !slices.Contains(roots, dir) {
			roots = append(roots, dir)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.clientRoots = roots
}
