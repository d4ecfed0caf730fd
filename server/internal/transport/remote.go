package transport

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
)

// Remote is a [capabilities.Service] whose methods all go through a Forwarder.
// It is a Forwarder itself, so [Dispatch] passes JSON through it undecoded.
type Remote struct {
	session.Forwarder
	// Files must hear the connection's notifications, for [Remote.Watch] to work.
	Files *session.FileListener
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

// Check sends mention/check.
func (r Remote) Check(ctx context.Context, p capabilities.CheckParams) (capabilities.CheckResult, error) {
	return forward[capabilities.CheckResult](ctx, r, "mention/check", p)
}

// Fix sends mention/fix.
func (r Remote) Fix(ctx context.Context, p capabilities.FixParams) (capabilities.FixResult, error) {
	return forward[capabilities.FixResult](ctx, r, "mention/fix", p)
}

// Imports sends mention/imports.
func (r Remote) Imports(ctx context.Context, p capabilities.ImportsParams) (capabilities.Import, error) {
	return forward[capabilities.Import](ctx, r, "mention/imports", p)
}

// References sends mention/references.
func (r Remote) References(ctx context.Context, p capabilities.ReferencesParams) (capabilities.ReferencesResult, error) {
	return forward[capabilities.ReferencesResult](ctx, r, "mention/references", p)
}

// PlanMove sends mention/planMove.
func (r Remote) PlanMove(ctx context.Context, p capabilities.PlanMoveParams) (capabilities.PlanMoveResult, error) {
	return forward[capabilities.PlanMoveResult](ctx, r, "mention/planMove", p)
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
