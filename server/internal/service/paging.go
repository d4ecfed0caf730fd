package service

import (
	"context"
	"strconv"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

const maxPageSize = 1000

func pageSize(limit *int, usual int) int {
	if limit == nil {
		return usual
	}
	return min(*limit, maxPageSize)
}

// list is a paged list that a request asks for.
type list struct {
	// fingerprint covers the parameters that all its pages share.
	fingerprint uint64
	after       string
	limit       int
}

// listOf describes the list that params asks for. paging and common point into params, so
// that the fingerprint can leave out what may differ from page to page.
func listOf[P any](params *P, paging *capabilities.Paging, common *capabilities.Common, usualLimit int) list {
	kept, wait := *paging, common.Wait
	*paging, common.Wait = capabilities.Paging{}, nil
	fingerprint := aggregate.Fingerprint(*params)
	*paging, common.Wait = kept, wait
	return list{fingerprint, kept.After, pageSize(kept.Limit, usualLimit)}
}

// continuation is what a cursor stands for.
type continuation[R any] struct {
	rules string
	next  func(ctx context.Context, limit int) (aggregate.Page[R], error)
}

// rules identifies the projects that a request saw. New rules replace a project, and so change it.
func (r *request) rules() string {
	var ids []byte
	for _, current := range r.currents {
		ids = strconv.AppendUint(append(ids, ' '), current.Project.ID(), 10)
	}
	return string(ids)
}

// turnPage returns the first page of a list, or the one after its cursor, and the cursor for the next.
func turnPage[R any](ctx context.Context, s *Service, r *request, l list, first func(ctx context.Context, limit int) (aggregate.Page[R], error)) (result R, cursor string, err error) {
	if l.after != "" {
		kept, err := s.cursors.Rest(l.after, l.fingerprint)
		if err != nil {
			return result, "", err
		}
		// The new rules may restrict what the old ones let through.
		rest, ok := kept.(continuation[R])
		if !ok || rest.rules != r.rules() {
			return result, "", capabilities.Errorf(capabilities.CursorExpired, "the workspace's rules have changed; start again from page one")
		}
		first = rest.next
	}
	page, err := first(ctx, l.limit)
	if err == nil && page.Next != nil {
		cursor = s.cursors.Keep(l.fingerprint, continuation[R]{r.rules(), page.Next})
	}
	return page.Result, cursor, err
}

type childrenPage = aggregate.Page[capabilities.ChildrenResult]

// itemPage turns a source's page into a page of the protocol.
func itemPage(source string, from providers.Page) childrenPage {
	page := childrenPage{Result: capabilities.ChildrenResult{Items: from.Items, Total: from.Total, Errors: aggregate.PartialFailure(source, from)}}
	if from.Items == nil {
		page.Result.Items = []capabilities.Item{}
	}
	if from.Next != nil {
		page.Next = func(ctx context.Context, limit int) (childrenPage, error) {
			next, err := from.Next(ctx, limit)
			return itemPage(source, next), err
		}
	}
	return page
}
