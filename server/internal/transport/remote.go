package transport

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
)

// Remote is a [FullService] whose methods all go through a Forwarder.
// It is a Forwarder itself, so [Dispatch] passes JSON through it undecoded.
type Remote struct {
	session.Forwarder
	// Files must hear the connection's notifications, for [Remote.Watch] to work.
	Files *FileListener
}

func forward[R any](ctx context.Context, to Remote, name string, params any) (R, error) {
	var result R
	method, ok := capabilities.LookupMethod(name)
	if !ok {
		return result, UnknownMethod(name)
	}
	encoded, err := codec{}.Marshal(params)
	if err != nil {
		return result, err
	}
	if encoded, err = to.Forward(ctx, method, encoded); err != nil {
		return result, err
	}
	err = codec{}.Unmarshal(encoded, &result)
	return result, err
}

// Complete sends mention/complete.
func (r Remote) Complete(ctx context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	return forward[capabilities.CompleteResult](ctx, r, "mention/complete", p)
}

// Sources sends mention/sources.
func (r Remote) Sources(ctx context.Context, p capabilities.SourcesParams) (capabilities.SourcesResult, error) {
	return forward[capabilities.SourcesResult](ctx, r, "mention/sources", p)
}

// Shortcuts sends mention/shortcuts.
func (r Remote) Shortcuts(ctx context.Context, p capabilities.ShortcutsParams) (capabilities.ShortcutsResult, error) {
	return forward[capabilities.ShortcutsResult](ctx, r, "mention/shortcuts", p)
}

// Children sends mention/children.
func (r Remote) Children(ctx context.Context, p capabilities.ChildrenParams) (capabilities.ChildrenResult, error) {
	return forward[capabilities.ChildrenResult](ctx, r, "mention/children", p)
}

// Tree sends mention/tree.
func (r Remote) Tree(ctx context.Context, p capabilities.TreeParams) (capabilities.TreeResult, error) {
	return forward[capabilities.TreeResult](ctx, r, "mention/tree", p)
}

// Locate sends mention/locate.
func (r Remote) Locate(ctx context.Context, p capabilities.LocateParams) (capabilities.LocateResult, error) {
	return forward[capabilities.LocateResult](ctx, r, "mention/locate", p)
}

// CreateDirectory sends mention/createDirectory.
func (r Remote) CreateDirectory(ctx context.Context, p capabilities.CreateDirectoryParams) (capabilities.CreateDirectoryResult, error) {
	return forward[capabilities.CreateDirectoryResult](ctx, r, "mention/createDirectory", p)
}

// Resolve sends mention/resolve.
func (r Remote) Resolve(ctx context.Context, p capabilities.ResolveParams) (capabilities.Resolution, error) {
	return forward[capabilities.Resolution](ctx, r, "mention/resolve", p)
}

// Parse sends mention/parse.
func (r Remote) Parse(ctx context.Context, p capabilities.ParseParams) (capabilities.ParseResult, error) {
	return forward[capabilities.ParseResult](ctx, r, "mention/parse", p)
}

// Read sends mention/read.
func (r Remote) Read(ctx context.Context, p capabilities.ReadParams) (capabilities.ReadResult, error) {
	return forward[capabilities.ReadResult](ctx, r, "mention/read", p)
}

// Prepare sends mention/prepare.
func (r Remote) Prepare(ctx context.Context, p capabilities.PrepareParams) (capabilities.PrepareResult, error) {
	return forward[capabilities.PrepareResult](ctx, r, "mention/prepare", p)
}

// Expand sends mention/expand.
func (r Remote) Expand(ctx context.Context, p capabilities.ExpandParams) (capabilities.ExpandResult, error) {
	return forward[capabilities.ExpandResult](ctx, r, "mention/expand", p)
}

// Search sends mention/search.
func (r Remote) Search(ctx context.Context, p capabilities.SearchParams) (capabilities.SearchResult, error) {
	return forward[capabilities.SearchResult](ctx, r, "mention/search", p)
}

// Record sends mention/record.
func (r Remote) Record(ctx context.Context, p capabilities.RecordParams) (capabilities.RecordResult, error) {
	return forward[capabilities.RecordResult](ctx, r, "mention/record", p)
}

// Status sends mention/status.
func (r Remote) Status(ctx context.Context, p capabilities.StatusParams) (capabilities.StatusResult, error) {
	return forward[capabilities.StatusResult](ctx, r, "mention/status", p)
}
