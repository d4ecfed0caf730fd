package service

import (
	"context"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// call describes one request, before anything is looked up for it.
type call struct {
	params validated
	common capabilities.Common
	// from is the document being written, and within the folder below which a completion looks.
	from, within string
	restsOn      basis
	// changes says that its items tell how they differ from HEAD.
	changes bool
}

// basis is what an answer rests on, which decides how current its snapshots must be.
type basis int

const (
	// paths is for an answer that needs only the paths that are indexed so far.
	paths basis = iota
	// allPaths waits for the first walk, because a path that it has not reached would pass for missing.
	allPaths
	// firstKey is for the first key of a mention, which may name a file that is a moment old.
	firstKey
	// nextKey is for a key that follows another. Without file events, the folders were compared at the first key, and are not again.
	nextKey
	// listing is like firstKey, but needs only one folder's entries, which the disk can give before the first walk has ended.
	listing
	// content is for an answer that needs what the files hold.
	content
)

// need returns how current the call's snapshots must be.
func (c call) need(wait bool, state index.State) index.Need {
	switch {
	case wait && c.restsOn == content:
		return index.CurrentContent
	case c.restsOn == nextKey && state.Polling && !state.Building:
		return index.QuickScan
	case wait, c.restsOn == allPaths && state.Building:
		return index.CurrentPaths
	case c.restsOn == listing && state.Building && c.common.Scope == "":
		return index.NoWait
	case c.restsOn == listing, c.restsOn == firstKey:
		return index.QuickScan
	}
	return index.FirstResults
}

// read answers a call that writes nothing.
func read[R any](ctx context.Context, s *Service, c call, answer func(context.Context, *request) (R, error)) (R, error) {
	r, err := s.begin(ctx, c)
	if err != nil {
		return *new(R), err
	}
	result, err := mergeRead(ctx, s, r, c.params, answer)
	return result, aggregate.Coded(err)
}
