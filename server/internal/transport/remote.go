package transport

import (
	"context"
	"reflect"
	"slices"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
)

// Remote returns a service whose methods all go through a Forwarder. It is a Forwarder itself, so [Dispatch]
// passes JSON through it undecoded. For Watch to work, files must hear the connection's notifications.
func Remote(to session.Forwarder, files *session.FileListener) capabilities.Service {
	return remote{to, files}
}

type remote struct {
	session.Forwarder
	files *session.FileListener
}

// forward sends the method whose parameters have that type.
func forward[R any](ctx context.Context, to remote, params any) (result R, err error) {
	methods := capabilities.Methods()
	method := methods[slices.IndexFunc(methods, func(m capabilities.Method) bool { return m.Params == reflect.TypeOf(params) })]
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

func (r remote) Complete(ctx context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	return forward[capabilities.CompleteResult](ctx, r, p)
}

func (r remote) Offer(ctx context.Context, p capabilities.OfferParams) (capabilities.OfferResult, error) {
	return forward[capabilities.OfferResult](ctx, r, p)
}

func (r remote) Place(ctx context.Context, p capabilities.PlaceParams) (capabilities.PlaceResult, error) {
	return forward[capabilities.PlaceResult](ctx, r, p)
}

func (r remote) Draft(ctx context.Context, p capabilities.DraftParams) (capabilities.DraftResult, error) {
	return forward[capabilities.DraftResult](ctx, r, p)
}

func (r remote) Share(ctx context.Context, p capabilities.ShareParams) (capabilities.ShareResult, error) {
	return forward[capabilities.ShareResult](ctx, r, p)
}

func (r remote) Sources(ctx context.Context, p capabilities.SourcesParams) (capabilities.SourcesResult, error) {
	return forward[capabilities.SourcesResult](ctx, r, p)
}

func (r remote) Shortcuts(ctx context.Context, p capabilities.ShortcutsParams) (capabilities.ShortcutsResult, error) {
	return forward[capabilities.ShortcutsResult](ctx, r, p)
}

func (r remote) Children(ctx context.Context, p capabilities.ChildrenParams) (capabilities.ChildrenResult, error) {
	return forward[capabilities.ChildrenResult](ctx, r, p)
}

func (r remote) Tree(ctx context.Context, p capabilities.TreeParams) (capabilities.TreeResult, error) {
	return forward[capabilities.TreeResult](ctx, r, p)
}

func (r remote) Locate(ctx context.Context, p capabilities.LocateParams) (capabilities.LocateResult, error) {
	return forward[capabilities.LocateResult](ctx, r, p)
}

func (r remote) CreateDirectory(ctx context.Context, p capabilities.CreateDirectoryParams) (capabilities.CreateDirectoryResult, error) {
	return forward[capabilities.CreateDirectoryResult](ctx, r, p)
}

func (r remote) Resolve(ctx context.Context, p capabilities.ResolveParams) (capabilities.Resolution, error) {
	return forward[capabilities.Resolution](ctx, r, p)
}

func (r remote) Parse(ctx context.Context, p capabilities.ParseParams) (capabilities.ParseResult, error) {
	return forward[capabilities.ParseResult](ctx, r, p)
}

func (r remote) Read(ctx context.Context, p capabilities.ReadParams) (capabilities.ReadResult, error) {
	return forward[capabilities.ReadResult](ctx, r, p)
}

func (r remote) Prepare(ctx context.Context, p capabilities.PrepareParams) (capabilities.PrepareResult, error) {
	return forward[capabilities.PrepareResult](ctx, r, p)
}

func (r remote) Expand(ctx context.Context, p capabilities.ExpandParams) (capabilities.ExpandResult, error) {
	return forward[capabilities.ExpandResult](ctx, r, p)
}

func (r remote) Search(ctx context.Context, p capabilities.SearchParams) (capabilities.SearchResult, error) {
	return forward[capabilities.SearchResult](ctx, r, p)
}

func (r remote) Record(ctx context.Context, p capabilities.RecordParams) (capabilities.RecordResult, error) {
	return forward[capabilities.RecordResult](ctx, r, p)
}

func (r remote) Status(ctx context.Context, p capabilities.StatusParams) (capabilities.StatusResult, error) {
	return forward[capabilities.StatusResult](ctx, r, p)
}

func (r remote) Check(ctx context.Context, p capabilities.CheckParams) (capabilities.CheckResult, error) {
	return forward[capabilities.CheckResult](ctx, r, p)
}

func (r remote) Fix(ctx context.Context, p capabilities.FixParams) (capabilities.FixResult, error) {
	return forward[capabilities.FixResult](ctx, r, p)
}

func (r remote) Imports(ctx context.Context, p capabilities.ImportsParams) (capabilities.Import, error) {
	return forward[capabilities.Import](ctx, r, p)
}

func (r remote) References(ctx context.Context, p capabilities.ReferencesParams) (capabilities.ReferencesResult, error) {
	return forward[capabilities.ReferencesResult](ctx, r, p)
}

func (r remote) PlanMove(ctx context.Context, p capabilities.PlanMoveParams) (capabilities.PlanMoveResult, error) {
	return forward[capabilities.PlanMoveResult](ctx, r, p)
}

func (r remote) Watch(ctx context.Context, p capabilities.WatchParams, onChange func(capabilities.FileChanges)) (capabilities.WatchResult, error) {
	r.files.Set(onChange)
	return forward[capabilities.WatchResult](ctx, r, p)
}

func (r remote) Move(ctx context.Context, p capabilities.MoveParams) (capabilities.MoveResult, error) {
	return forward[capabilities.MoveResult](ctx, r, p)
}

func (r remote) Copy(ctx context.Context, p capabilities.CopyParams) (capabilities.CopyResult, error) {
	return forward[capabilities.CopyResult](ctx, r, p)
}

func (r remote) Delete(ctx context.Context, p capabilities.DeleteParams) (capabilities.DeleteResult, error) {
	return forward[capabilities.DeleteResult](ctx, r, p)
}

func (r remote) Restore(ctx context.Context, p capabilities.RestoreParams) (capabilities.RestoreResult, error) {
	return forward[capabilities.RestoreResult](ctx, r, p)
}

func (r remote) Trash(ctx context.Context, p capabilities.TrashParams) (capabilities.TrashResult, error) {
	return forward[capabilities.TrashResult](ctx, r, p)
}

func (r remote) Scopes(ctx context.Context, p capabilities.ScopesParams) (capabilities.ScopesResult, error) {
	return forward[capabilities.ScopesResult](ctx, r, p)
}

func (r remote) Classify(ctx context.Context, p capabilities.ClassifyParams) (capabilities.ClassifyResult, error) {
	return forward[capabilities.ClassifyResult](ctx, r, p)
}

func (r remote) Dependencies(ctx context.Context, p capabilities.DependenciesParams) (capabilities.DependenciesResult, error) {
	return forward[capabilities.DependenciesResult](ctx, r, p)
}

func (r remote) Install(ctx context.Context, p capabilities.InstallParams) (capabilities.InstallResult, error) {
	return forward[capabilities.InstallResult](ctx, r, p)
}

func (r remote) MediaTicket(ctx context.Context, p capabilities.MediaTicketParams) (capabilities.MediaTicketResult, error) {
	return forward[capabilities.MediaTicketResult](ctx, r, p)
}
