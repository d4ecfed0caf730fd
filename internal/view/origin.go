package view

import (
	"errors"
	"io/fs"

	"github.com/mentionls/mentionls/capabilities"
)

// SetOrigin applies a request's base and from parameters. It completes a new view.
func (v *View) SetOrigin(base, from string) error {
	if base != "" {
		place, err := v.Place(base)
		if err != nil {
			return capabilities.Errorf(capabilities.OutsideWorkspace, "base: %v", err)
		}
		entry, err := v.Lookup(place)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return capabilities.Errorf(capabilities.NotFound, "base: the folder %.200q does not exist", base)
		case err != nil:
			return Refusal(base, err)
		case !entry.Folder:
			return capabilities.Errorf(capabilities.InvalidParams, "base: %.200q is a file; give the folder that the agent was started in", base)
		}
		v.origin = entry.Place()
	}
	if from != "" {
		// A document outside the roots, such as an agent's prompt, has no bearing on paths.
		v.From, _ = v.Place(from)
		v.importers = v.importersOf(v.From)
	}
	return nil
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
