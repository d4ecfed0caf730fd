package capabilities

import (
	"context"
	"reflect"
	"slices"
)

// Service answers the mention protocol. It is safe for concurrent use. Results
// may be shared between callers, so treat them as read-only.
//
// Fix, Move, Copy, Delete and Restore need a connection that was started with
// --writable, and Install one with --allow-install. Otherwise they fail with [ReadOnly].
type Service interface {
	Complete(context.Context, CompleteParams) (CompleteResult, error)
	Offer(context.Context, OfferParams) (OfferResult, error)
	Place(context.Context, PlaceParams) (PlaceResult, error)
	Draft(context.Context, DraftParams) (DraftResult, error)
	Share(context.Context, ShareParams) (ShareResult, error)
	Sources(context.Context, SourcesParams) (SourcesResult, error)
	Shortcuts(context.Context, ShortcutsParams) (ShortcutsResult, error)
	Children(context.Context, ChildrenParams) (ChildrenResult, error)
	Tree(context.Context, TreeParams) (TreeResult, error)
	Locate(context.Context, LocateParams) (LocateResult, error)
	CreateDirectory(context.Context, CreateDirectoryParams) (CreateDirectoryResult, error)
	Resolve(context.Context, ResolveParams) (Resolution, error)
	Parse(context.Context, ParseParams) (ParseResult, error)
	Read(context.Context, ReadParams) (ReadResult, error)
	Prepare(context.Context, PrepareParams) (PrepareResult, error)
	Expand(context.Context, ExpandParams) (ExpandResult, error)
	Search(context.Context, SearchParams) (SearchResult, error)
	Record(context.Context, RecordParams) (RecordResult, error)
	Status(context.Context, StatusParams) (StatusResult, error)

	Check(context.Context, CheckParams) (CheckResult, error)
	Fix(context.Context, FixParams) (FixResult, error)
	Imports(context.Context, ImportsParams) (Import, error)
	References(context.Context, ReferencesParams) (ReferencesResult, error)
	PlanMove(context.Context, PlanMoveParams) (PlanMoveResult, error)

	Move(context.Context, MoveParams) (MoveResult, error)
	Copy(context.Context, CopyParams) (CopyResult, error)
	Delete(context.Context, DeleteParams) (DeleteResult, error)
	Restore(context.Context, RestoreParams) (RestoreResult, error)
	Trash(context.Context, TrashParams) (TrashResult, error)
	// Watch has onChange called, one call at a time, until the connection ends.
	// A connection has one listener, so a later call replaces it. The listener
	// must return quickly, and must not call the connection's methods.
	Watch(ctx context.Context, params WatchParams, onChange func(FileChanges)) (WatchResult, error)
	Scopes(context.Context, ScopesParams) (ScopesResult, error)
	Classify(context.Context, ClassifyParams) (ClassifyResult, error)
	Dependencies(context.Context, DependenciesParams) (DependenciesResult, error)
	Install(context.Context, InstallParams) (InstallResult, error)
	MediaTicket(context.Context, MediaTicketParams) (MediaTicketResult, error)
}

// Method is one request of the protocol.
type Method struct {
	// Name is the JSON-RPC method, such as "mention/complete".
	Name string
	// Writes says that it finishes before any later request starts, and is never repeated unasked.
	Writes bool
	// Params and Result are its Go types.
	Params, Result reflect.Type

	call func(context.Context, Service, []byte) (any, error)
}

// Call decodes params strictly, and runs the method on service.
func (m Method) Call(ctx context.Context, service Service, params []byte) (any, error) {
	return m.call(ctx, service, params)
}

const reads, writes = false, true

var methods = []Method{
	method("complete", reads, Service.Complete),
	method("offer", reads, Service.Offer),
	method("place", reads, Service.Place),
	method("draft", writes, Service.Draft),
	method("share", writes, Service.Share),
	method("sources", reads, Service.Sources),
	method("shortcuts", reads, Service.Shortcuts),
	method("children", reads, Service.Children),
	method("tree", reads, Service.Tree),
	method("locate", reads, Service.Locate),
	method("createDirectory", writes, Service.CreateDirectory),
	method("resolve", reads, Service.Resolve),
	method("parse", reads, Service.Parse),
	method("read", reads, Service.Read),
	method("prepare", reads, Service.Prepare),
	method("expand", reads, Service.Expand),
	method("search", reads, Service.Search),
	method("record", writes, Service.Record),
	method("status", reads, Service.Status),

	method("check", reads, Service.Check),
	method("fix", writes, Service.Fix),
	method("imports", reads, Service.Imports),
	method("references", reads, Service.References),
	method("planMove", reads, Service.PlanMove),

	method("move", writes, Service.Move),
	method("copy", writes, Service.Copy),
	method("delete", writes, Service.Delete),
	method("restore", writes, Service.Restore),
	method("trash", reads, Service.Trash),
	method("watch", writes, watch),
	method("scopes", reads, Service.Scopes),
	method("classify", reads, Service.Classify),
	method("dependencies", reads, Service.Dependencies),
	method("install", writes, Service.Install),
	method("mediaTicket", reads, Service.MediaTicket),
}

// watch has no listener to give. A transport wraps the Service to supply one that sends notifications.
func watch(service Service, ctx context.Context, params WatchParams) (WatchResult, error) { //nolint:revive // It has the form of a method expression.
	return service.Watch(ctx, params, func(FileChanges) {})
}

// Methods lists every request of the protocol.
func Methods() []Method { return slices.Clone(methods) }

// LookupMethod finds a request by its JSON-RPC name.
func LookupMethod(name string) (Method, bool) {
	for _, m := range methods {
		if m.Name == name {
			return m, true
		}
	}
	return Method{}, false
}

// method makes a row of the table.
func method[P, R any](name string, writes bool, run func(Service, context.Context, P) (R, error)) Method {
	return Method{
		Name: "mention/" + name, Writes: writes, Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R](),
		call: func(ctx context.Context, service Service, raw []byte) (any, error) {
			var params P
			if err := decode(raw, &params); err != nil {
				return nil, err
			}
			result, err := run(service, ctx, params)
			if err != nil {
				return nil, err
			}
			return result, nil
		},
	}
}
