package view

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
)

// Entry is something that exists in a root.
type Entry struct {
	Root *Root
	index.Entry
}

// Place returns where the entry is.
func (e Entry) Place() Place { return Place{e.Root, e.Path} }

// crossing runs an operation at a place, and again wherever a symlink leads it into another root.
func crossing[T any](v *View, place Place, do func(Place) (T, error)) (T, error) {
	for range v.Roots[1:] {
		result, err := do(place)
		outside, crossed := errors.AsType[*index.OutsideError](err)
		if crossed {
			place, crossed = v.placeOfAbs(filepath.ToSlash(outside.Target))
		}
		if !crossed {
			return result, err
		}
	}
	return do(place)
}

// Lookup returns the entry at a place, in whichever Unicode normal form it is spelled.
func (v *View) Lookup(place Place) (Entry, error) { return v.lookup(place, false) }

// LookupLoosely also ignores case and accents.
func (v *View) LookupLoosely(place Place) (Entry, error) { return v.lookup(place, true) }

func (v *View) lookup(place Place, loosely bool) (Entry, error) {
	return crossing(v, place, func(at Place) (Entry, error) {
		find := at.Root.Lookup
		if loosely {
			find = at.Root.LookupFolded
		}
		entry, err := find(at.Path)
		return Entry{at.Root, entry}, err
	})
}

// Target returns the entry in another root that a symlink leads to, or the entry itself if it leads to no other.
func (v *View) Target(e Entry) (Entry, error) {
	if e.Link == nil || e.Link.Outside == "" {
		return e, nil
	}
	if place, ok := v.placeOfAbs(filepath.ToSlash(e.Link.Outside)); ok {
		return v.Lookup(place)
	}
	return Entry{}, &index.OutsideError{Target: e.Link.Outside}
}

// Real follows the symlinks in a place, into other roots too. If they lead nowhere, or out of the roots, it returns the place itself.
func (v *View) Real(place Place) (Place, error) {
	resolved, err := crossing(v, place, func(at Place) (Place, error) {
		path, err := at.Root.Disk.Real(at.Path)
		return Place{at.Root, path}, err
	})
	if err != nil {
		return place, err
	}
	return resolved, nil
}

// Open opens a file.
func (v *View) Open(place Place) (*disk.Content, error) {
	return crossing(v, place, func(at Place) (*disk.Content, error) { return at.Root.Open(at.Path) })
}

// OrShared runs an operation at a place and, for a path that a scope's
// checkout lacks and the root does not track, in the root. shared says that
// the answer is from no scope's checkout.
func OrShared[T any](ctx context.Context, v *View, place Place, do func(Place) (T, error)) (result T, shared bool, err error) {
	result, err = do(place)
	if v.Base == nil || place.Root != v.Current() {
		return result, true, err
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return result, false, err
	}
	if _, absent := v.Base.Lookup(place.Path); absent != nil {
		return result, false, err
	}
	if tracked, failure := v.Base.Tracks(ctx, place.Path); tracked || failure != nil {
		return result, false, err
	}
	result, err = do(Place{v.Base, place.Path})
	return result, true, err
}

// Refusal gives a failure at a path its code, and a message that says what to do.
func Refusal(path string, err error) error {
	outside, isOutside := errors.AsType[*index.OutsideError](err)
	switch {
	case err == nil, capabilities.CodeOf(err) != "", errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case isOutside:
		return capabilities.Errorf(capabilities.OutsideWorkspace, "%q leads outside the workspace, to %q; add its target as a root to reach it", path, outside.Target)
	case errors.Is(err, disk.ErrRestricted):
		return capabilities.Errorf(capabilities.Restricted, "%q is restricted, so its content is withheld; mentionls status names the rule, and an allow glob in your own config.toml lifts it", path)
	case errors.Is(err, disk.ErrNotRegular):
		return capabilities.Errorf(capabilities.InvalidParams, "%q is not a regular file; a folder is browsed with children, and a socket, pipe or device is never opened", path)
	case errors.Is(err, fs.ErrNotExist):
		return capabilities.Errorf(capabilities.NotFound, "%.200q does not exist", path)
	}
	return capabilities.Errorf(capabilities.SourceFailed, "%q cannot be read: %v", path, err)
}
