package capabilities

import (
	"context"
	"reflect"
	"slices"
)

// Service answers the mention protocol. It is safe for concurrent use. Results
// may be shared between callers, so treat them as read-only.
//
// The methods for agent IDEs are in [Workbench].
type Service interface {
	Complete(context.Context, CompleteParams) (CompleteResult, error)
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

// Call decodes params strictly, and runs the method on service. A method of
// [Workbench] fails unless service implements that too.
func (m Method) Call(ctx context.Context, service Service, params []byte) (any, error) {
	return m.call(ctx, service, params)
}

const reads, writes = false, true

var methods = []Method{
	method("complete", reads, Service.Complete),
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

	method("move", writes, Workbench.Move),
	method("copy", writes, Workbench.Copy),
	method("delete", writes, Workbench.Delete),
	method("restore", writes, Workbench.Restore),
	method("watch", writes, watch),
	method("scopes", reads, Workbench.Scopes),
	method("classify", reads, Workbench.Classify),
	method("dependencies", reads, Workbench.Dependencies),
	method("install", writes, Workbench.Install),
	method("mediaTicket", reads, Workbench.MediaTicket),
}

// watch has no listener to give. A transport wraps the Workbench to supply one that sends notifications.
func watch(w Workbench, ctx context.Context, params WatchParams) (WatchResult, error) { //nolint:revive // It has the form of a method expression.
	return w.Watch(ctx, params, func(FileChanges) {})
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

// method makes a row of the table from a method of S, which is Service or Workbench.
func method[S, P, R any](name string, writes bool, run func(S, context.Context, P) (R, error)) Method {
	return Method{
		Name: "mention/" + name, Writes: writes, Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R](),
		call: func(ctx context.Context, service Service, raw []byte) (any, error) {
			var params P
			if err := decode(raw, &params); err != nil {
				return nil, err
			}
			receiver, ok := service.(S)
			if !ok {
				return nil, Errorf(InvalidParams, "this service does not implement mention/%s", name)
			}
			result, err := run(receiver, ctx, params)
			if err != nil {
				return nil, err
			}
			return result, nil
		},
	}
}
