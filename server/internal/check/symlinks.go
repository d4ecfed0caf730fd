package check

import (
	"path/filepath"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// relinks returns the new text of each symlink that moves, or whose target does. The paths are absolute, and from before the moves.
func (m *moving) relinks() (found []capabilities.Relink) {
	for _, root := range m.view.Roots {
		for entry := range root.Walk("", false) {
			if entry.Link == nil || entry.Link.Broken {
				continue
			}
			link := absOf(view.Place{Root: root, Path: entry.Path})
			if disk.Innermost(m.roots, link) != filepath.FromSlash(root.Shown) {
				continue
			}
			if text := m.linkText(root, link, entry.Link.To); text != entry.Link.To {
				found = append(found, capabilities.Relink{File: link, Old: entry.Link.To, New: text})
			}
		}
	}
	return found
}

// linkText returns the text with which a symlink leads to the same entry after the moves.
func (m *moving) linkText(root *view.Root, link, text string) string {
	// The system reads a link's text from the real folder, however the client spells the root.
	shown := filepath.FromSlash(root.Shown)
	actual := func(abs string) string {
		if rest, inside := disk.Below(shown, abs); inside {
			return root.Disk.Abs(rest)
		}
		return abs
	}
	folder, nextFolder := filepath.Dir(actual(link)), filepath.Dir(actual(m.moves.After(link)))
	target := filepath.Clean(text)
	if !filepath.IsAbs(text) {
		target = filepath.Join(folder, text)
	}
	next, spelled := target, target
	if rest, inside := disk.Below(root.Root(), target); inside {
		spelled = filepath.Join(shown, filepath.FromSlash(rest))
	}
	if moved := m.destination(spelled); moved != spelled {
		next = actual(moved)
	}
	switch {
	case filepath.IsAbs(text) && next != target:
		return next
	case filepath.IsAbs(text), filepath.Join(nextFolder, text) == next:
		return text
	}
	return filepath.FromSlash(disk.Relative(nextFolder, next))
}

// danglingProblem reports an instruction file that is a symlink to nothing, from which an agent loads nothing.
func (w *Workspace) danglingProblem(abs string) (finding, bool) {
	place, err := w.placeOf(abs)
	if err != nil {
		return finding{}, false
	}
	entry, err := w.view.Lookup(place)
	if err != nil || entry.Link == nil || !entry.Link.Broken || !isInstructions(filepath.FromSlash(place.Root.Shown), abs) {
		return finding{}, false
	}
	return finding{Reference: reference{Text: entry.Link.To}, Code: capabilities.FindingDeadLink, Reason: "leads to no file, so this symlink gives an agent nothing"}, true
}
