package transport

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
)

// WatchMethod is the request after which a connection gets [capabilities.DidChangeFiles].
const WatchMethod = "mention/watch"

// FullService answers every method of the protocol.
type FullService interface {
	capabilities.Service
	capabilities.Workbench
}

var _ FullService = Remote{}

// notifying is a service whose watch sends notifications to the client of a server.
type notifying struct {
	FullService
	server *Server
}

func (n notifying) Watch(ctx context.Context, params capabilities.WatchParams, _ func(capabilities.FileChanges)) (capabilities.WatchResult, error) {
	lasting := context.WithoutCancel(ctx)
	return n.FullService.Watch(ctx, params, func(changes capabilities.FileChanges) {
		// This fails only when the connection is ending.
		_ = n.server.Notify(lasting, capabilities.DidChangeFiles, changes)
	})
}

// FileListener passes a connection's [capabilities.DidChangeFiles] notifications to
// the function that [Remote.Watch] was last given. The zero value drops them.
type FileListener struct {
	mu       sync.Mutex
	onChange func(capabilities.FileChanges)
}

// Hear takes any notification, as [NewClient] delivers them.
func (l *FileListener) Hear(method string, params []byte) {
	var changes capabilities.FileChanges
	if method == capabilities.DidChangeFiles && json.Unmarshal(params, &changes) == nil {
		l.Tell(changes)
	}
}

// Tell passes changes on, one call at a time.
func (l *FileListener) Tell(changes capabilities.FileChanges) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.onChange != nil {
		l.onChange(changes)
	}
}

// Set replaces the function that hears of changes.
func (l *FileListener) Set(onChange func(capabilities.FileChanges)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.onChange = onChange
}

// Watch sends mention/watch.
func (r Remote) Watch(ctx context.Context, p capabilities.WatchParams, onChange func(capabilities.FileChanges)) (capabilities.WatchResult, error) {
	r.Files.Set(onChange)
	return forward[capabilities.WatchResult](ctx, r, WatchMethod, p)
}

// Move sends mention/move.
func (r Remote) Move(ctx context.Context, p capabilities.MoveParams) (capabilities.MoveResult, error) {
	return forward[capabilities.MoveResult](ctx, r, "mention/move", p)
}

// Copy sends mention/copy.
func (r Remote) Copy(ctx context.Context, p capabilities.CopyParams) (capabilities.CopyResult, error) {
	return forward[capabilities.CopyResult](ctx, r, "mention/copy", p)
}

// Delete sends mention/delete.
func (r Remote) Delete(ctx context.Context, p capabilities.DeleteParams) (capabilities.DeleteResult, error) {
	return forward[capabilities.DeleteResult](ctx, r, "mention/delete", p)
}

// Restore sends mention/restore.
func (r Remote) Restore(ctx context.Context, p capabilities.RestoreParams) (capabilities.RestoreResult, error) {
	return forward[capabilities.RestoreResult](ctx, r, "mention/restore", p)
}

// Scopes sends mention/scopes.
func (r Remote) Scopes(ctx context.Context, p capabilities.ScopesParams) (capabilities.ScopesResult, error) {
	return forward[capabilities.ScopesResult](ctx, r, "mention/scopes", p)
}

// Classify sends mention/classify.
func (r Remote) Classify(ctx context.Context, p capabilities.ClassifyParams) (capabilities.ClassifyResult, error) {
	return forward[capabilities.ClassifyResult](ctx, r, "mention/classify", p)
}

// Dependencies sends mention/dependencies.
func (r Remote) Dependencies(ctx context.Context, p capabilities.DependenciesParams) (capabilities.DependenciesResult, error) {
	return forward[capabilities.DependenciesResult](ctx, r, "mention/dependencies", p)
}

// Install sends mention/install.
func (r Remote) Install(ctx context.Context, p capabilities.InstallParams) (capabilities.InstallResult, error) {
	return forward[capabilities.InstallResult](ctx, r, "mention/install", p)
}

// MediaTicket sends mention/mediaTicket.
func (r Remote) MediaTicket(ctx context.Context, p capabilities.MediaTicketParams) (capabilities.MediaTicketResult, error) {
	return forward[capabilities.MediaTicketResult](ctx, r, "mention/mediaTicket", p)
}
