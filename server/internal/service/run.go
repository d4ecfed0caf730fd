package service

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

const largestPage = 1000

func pageSize(limit *int, usual int) int {
	if limit == nil {
		return usual
	}
	return min(*limit, largestPage)
}

// call is one request.
type call struct {
	method string
	params validated
	common capabilities.Common
	from   string
	// content says that the answer rests on what files hold, and listing that it rests on no more than a folder's entries.
	content, listing bool
	// indexed says that the answer rests on nothing that a snapshot leaves to the
	// disk. Only then may a caller who waits join a read that began before it asked.
	indexed bool
}

// need returns how current the call's snapshots must be.
func (c call) need(wait bool) index.Need {
	switch {
	case wait && c.content:
		return index.CurrentContent
	case wait:
		return index.CurrentPaths
	case c.listing && c.common.Scope == "":
		return index.Nothing
	}
	return index.Anything
}

// read answers a call that writes nothing, together with any identical one in flight.
func read[R any](ctx context.Context, s *Service, c call, answer func(context.Context, *request) (R, error)) (R, error) {
	r, err := s.begin(ctx, c)
	if err != nil {
		return *new(R), err
	}
	work := func(ctx context.Context) (R, error) {
		result, err := answer(ctx, r)
		return result, aggregate.Coded(err)
	}
	if r.view.Wait && !c.indexed {
		return work(ctx)
	}
	type key struct {
		call, writes uint64
		moment       string
	}
	return aggregate.Share(ctx, &s.flights, key{aggregate.Fingerprint(c.method, c.params), s.writes.Load(), r.identity(true)}, work)
}

// page is a page of any list. next is nil exactly when there is no more.
type page[R any] struct {
	result R
	next   func(ctx context.Context, limit int) (page[R], error)
}

// rest is what a cursor stands for.
type rest[R any] struct {
	workspaces string
	next       func(ctx context.Context, limit int) (page[R], error)
}

// list is a paged list that a request asks for.
type list struct {
	// fingerprint covers the parameters that all its pages share.
	fingerprint uint64
	after       string
	limit       int
}

// turn returns the first page of a list, or the one after its cursor, and the cursor for the next.
func turn[R any](ctx context.Context, s *Service, r *request, l list, first func(ctx context.Context, limit int) (page[R], error)) (result R, cursor string, err error) {
	if l.after != "" {
		kept, err := s.cursors.Rest(l.after, l.fingerprint)
		if err != nil {
			return result, "", err
		}
		// What the old rules let through, the new ones may restrict.
		remaining, ok := kept.(rest[R])
		if !ok || remaining.workspaces != r.identity(false) {
			return result, "", capabilities.Errorf(capabilities.CursorExpired, "the workspace's rules have changed; start again from page one")
		}
		first = remaining.next
	}
	p, err := first(ctx, l.limit)
	if err == nil && p.next != nil {
		cursor = s.cursors.Keep(l.fingerprint, rest[R]{r.identity(false), p.next})
	}
	return p.result, cursor, err
}

// paged adapts a list whose pages are of type P.
func paged[P, R any](p P, err error, split func(P) (R, func(context.Context, int) (P, error))) (page[R], error) {
	if err != nil {
		return page[R]{}, err
	}
	result, next := split(p)
	adapted := page[R]{result: result}
	if next != nil {
		adapted.next = func(ctx context.Context, limit int) (page[R], error) {
			following, err := next(ctx, limit)
			return paged(following, err, split)
		}
	}
	return adapted, nil
}
