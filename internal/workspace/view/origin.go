package view

import (
	"context"
	"errors"
	"io/fs"

	"github.com/mentionls/mentionls/capabilities"
)

// SetOrigin applies a request's base, from and within parameters. It completes a new view.
func (v *View) SetOrigin(ctx context.Context, base, from, within string) (err error) {
	if base != "" {
		if v.origin, err = v.Folder("base", base); err != nil {
			return err
		}
	}
	if from != "" {
		// A document outside the roots, such as an agent's prompt, has no bearing on paths.
		v.From, _ = v.Place(from)
		v.importers = v.importersOf(ctx, v.From)
	}
	if within != "" {
		v.Within, err = v.Folder("within", within)
	}
	return err
}

// Folder returns the existing folder that the parameter with that name gives.
func (v *View) Folder(parameter, text string) (Place, error) {
	place, err := v.Place(text)
	if err != nil {
		return Place{}, capabilities.Errorf(capabilities.OutsideWorkspace, "%s: %v", parameter, err)
	}
	entry, err := v.Lookup(place)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Place{}, capabilities.Errorf(capabilities.NotFound, "%s: the folder %.200q does not exist", parameter, text)
	case err != nil:
		return Place{}, Refusal(text, err)
	case !entry.Folder:
		return Place{}, capabilities.Errorf(capabilities.InvalidParams, "%s: %.200q is a file, and must be a folder", parameter, text)
	}
	return entry.Place(), nil
}

// Origin returns the folder that the agent counts paths from: the base parameter, or else the current root.
func (v *View) Origin() Place {
	if v.origin.Root == nil {
		return Place{Root: v.Current()}
	}
	return v.origin
}

// Home returns the folder that a relative path is tried from first: the document's, or else [View.Origin].
func (v *View) Home() Place {
	if v.From.Root == nil {
		return v.Origin()
	}
	return v.From.Dir()
}

// WritesFrom returns the folder that new mentions count from. In an instruction
// file, and in a file that one imports, that is the document's own folder.
func (v *View) WritesFrom() Place {
	if len(v.importers) > 0 {
		return v.From.Dir()
	}
	return v.Origin()
}
