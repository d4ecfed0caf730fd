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
	// from is the document being written.
	from string
	// content says that the answer rests on what files hold, and not only on their paths.
	content bool
	// listing says that the answer rests on no more than a folder's entries, which the disk can give at once.
	listing bool
	// keystroke says that, without file events, a glance at the tree will do. rescan says that it has not.
	keystroke, rescan bool
	// changes says that its items tell how they differ from HEAD.
	changes bool
}

// need returns how current the call's snapshots must be.
func (c call) need(wait bool, state index.State) index.Need {
	switch {
	case wait && c.content:
		return index.CurrentContent
	case c.keystroke && state.Polling && !state.Building:
		return index.Glanced
	case wait, c.rescan:
		return index.CurrentPaths
	case c.listing && c.common.Scope == "":
		return index.Nothing
	}
	return index.Anything
}

// read answers a call that writes nothing.
func read[R any](ctx context.Context, s *Service, c call, answer func(context.Context, *request) (R, error)) (R, error) {
	r, err := s.begin(ctx, c)
	if err != nil {
		return *new(R), err
	}
	result, err := share(ctx, s, r, c.params, answer)
	return result, aggregate.Coded(err)
}
