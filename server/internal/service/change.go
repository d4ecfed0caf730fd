package service

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"
	"syscall"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/aggregate"
	"github.com/mentionls/mentionls/server/internal/fileops"
)

// write runs a change, if the connection may make one. No other connection's change runs meanwhile.
func (s *Service) write(ctx context.Context, params validated, common capabilities.Common, change func(*view.View) error) error {
	defer s.flights.Detach()
	if err := params.Validate(); err != nil {
		return err
	}
	if !s.config.Writable {
		return capabilities.Errorf(capabilities.ReadOnly, "this connection cannot change files; start the server with --writable")
	}
	if err := s.config.Host.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.config.Host.writing.Release(1)
	v, err := s.currentView(ctx, common)
	if err != nil {
		return err
	}
	sweepPartials(v)
	return aggregate.Coded(change(v))
}

// sweepOnce runs when a writable connection opens. Each change sweeps too, so a failure here loses nothing.
func (s *Service) sweepOnce(ctx context.Context) {
	v, err := s.currentView(ctx, capabilities.Common{})
	if err == nil && s.config.Host.writing.Acquire(ctx, 1) == nil {
		defer s.config.Host.writing.Release(1)
		sweepPartials(v)
	}
}

// sweepPartials removes what killed copies have left in the roots.
func sweepPartials(v *view.View) {
	for _, root := range v.Roots {
		for _, path := range root.Partials() {
			fileops.SweepPartial(root.Root(), path)
		}
	}
}

// refusal explains why something could not be done with a target. The verb completes "cannot be".
func refusal(t target, verb string, err error) error {
	switch {
	case err == nil, capabilities.CodeOf(err) != "", errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, fileops.ErrLeftBehind):
		// Its cause may be a folder that is not empty, which would read as an entry that exists.
	case errors.Is(err, fs.ErrExist):
		return capabilities.Errorf(capabilities.AlreadyExists, "%q already exists, and is never overwritten; choose another name", t.spelled)
	case errors.Is(err, fs.ErrNotExist):
		return capabilities.Errorf(capabilities.NotFound, "%.200q does not exist", t.spelled)
	case errors.Is(err, fileops.ErrNotFolder), errors.Is(err, fileops.ErrSpecial), errors.Is(err, syscall.ENAMETOOLONG):
		return capabilities.Errorf(capabilities.InvalidParams, "%.200q cannot be %s: %.400v", t.spelled, verb, err)
	}
	return capabilities.Errorf(capabilities.SourceFailed, "%q cannot be %s: %v", t.spelled, verb, err)
}

// openAdmitted opens an existing target, and judges it and everything below it.
func openAdmitted(from target, to *target) (*fileops.Entry, error) {
	source, err := fileops.Open(from.Root.Root(), from.Path)
	if errors.Is(err, fileops.ErrNotFolder) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, refusal(from, "read", err)
	}
	if err := source.Walk(admission(from, to)); err != nil {
		source.Close()
		return nil, refusal(from, "read", err)
	}
	return source, nil
}

// transfer is a move or a copy that has been judged.
type transfer struct {
	from, to target
	source   *fileops.Entry
}

// beginTransfer judges a move or a copy. The caller closes the result's source.
func (h *Host) beginTransfer(v *view.View, oldPath, newPath string) (t transfer, err error) {
	if t.from, err = h.locate(v, "path", oldPath); err != nil {
		return t, err
	}
	if folder := view.Slashed(newPath); strings.HasSuffix(folder, "/") {
		if entry, err := v.Lookup(t.from.Place); err == nil && (!entry.Folder || entry.Link != nil) {
			newPath = folder + path.Base(t.from.spelled)
		}
	}
	if t.to, err = h.locate(v, "to", newPath); err != nil {
		return t, err
	}
	if t.source, err = openAdmitted(t.from, &t.to); err != nil {
		return t, err
	}
	if rest, inside := disk.Below(t.from.Abs(), t.to.Abs()); inside && rest != "" {
		t.source.Close()
		return t, capabilities.Errorf(capabilities.InvalidParams, "%q cannot go inside itself, to %q", t.from.spelled, t.to.spelled)
	}
	return t, nil
}

// put makes the missing folders above a target, and has place put an entry there.
func put(to target, place func(*fileops.Entry) error) error {
	destination, err := fileops.Create(to.Root.Root(), to.Path)
	if err == nil {
		defer destination.Close()
		err = place(destination)
	}
	return refusal(to, "made", err)
}

// itemAt describes an entry that was just made. The change is done, so a cancellation no longer counts.
func (s *Service) itemAt(ctx context.Context, common capabilities.Common, t target) (capabilities.Item, error) {
	v, err := s.currentView(context.WithoutCancel(ctx), common)
	if err != nil {
		return capabilities.Item{}, err
	}
	place, err := v.Place(t.Abs())
	if err != nil {
		return capabilities.Item{}, err
	}
	entry, err := v.Lookup(place)
	if err != nil {
		return capabilities.Item{}, view.Refusal(t.Path, err)
	}
	return v.Item(entry, nil), nil
}

// Copy implements [capabilities.Service].
func (s *Service) Copy(ctx context.Context, p capabilities.CopyParams) (result capabilities.CopyResult, err error) {
	err = s.write(ctx, p, p.Common, func(v *view.View) error {
		t, err := s.config.Host.beginTransfer(v, p.Path, p.To)
		if err != nil {
			return err
		}
		defer t.source.Close()
		// Each entry is judged again as it is copied, in case it came after the first look.
		err = put(t.to, func(to *fileops.Entry) error { return fileops.Copy(ctx, t.source, to, admission(t.from, &t.to)) })
		if err == nil {
			result.Item, err = s.itemAt(ctx, p.Common, t.to)
		}
		return err
	})
	return result, err
}
