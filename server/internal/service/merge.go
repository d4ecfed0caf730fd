package service

import (
	"context"
	"fmt"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// mergeRead answers a read together with any identical one that is under way over the same
// snapshots. A method that writes calls s.flights.Detach, so that no later read joins an earlier one.
func mergeRead[R any](ctx context.Context, s *Service, r *request, params any, answer func(context.Context, *request) (R, error)) (R, error) {
	if r.view.Wait && s.looksAtDisk(params) {
		return answer(ctx, r)
	}
	key := fmt.Append(nil, aggregate.Fingerprint(params), r.rules())
	for _, root := range r.view.Roots {
		key = fmt.Append(key, ",", root.State().Generation, root.State().Building)
	}
	return aggregate.Share(ctx, &s.flights, string(key), func(ctx context.Context) (R, error) { return answer(ctx, r) })
}

// looksAtDisk reports whether an answer may rest on something that a snapshot leaves to the
// disk, such as an ignored folder. A caller who waits must not join such a read, because it
// may have looked before the caller's own change.
func (s *Service) looksAtDisk(params any) bool {
	switch p := params.(type) {
	case capabilities.ShortcutsParams:
		return false
	case capabilities.SearchParams:
		return p.IncludeIgnored || p.Source != view.Files
	case capabilities.ReadParams:
		return p.Ref == nil || !s.isForeign(p.Ref.Source)
	case capabilities.ChildrenParams:
		return !s.isForeign(p.Source) && (p.Ref == nil || !s.isForeign(p.Ref.Source))
	}
	return true
}
