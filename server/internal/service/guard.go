package service

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// target is an entry that is about to be changed or made.
type target struct {
	// Place has no symlink in its folders. A symlink at its end is the entry itself.
	view.Place
	// spelled is the path as the client wrote it, which rules may name too.
	spelled string
}

// realPath is the target's path on disk. Abs differs from it where the client named the root through a symlink.
func (t target) realPath() string { return t.Root.Disk.Abs(t.Path) }

// holds reports whether the absolute path is the target, or below it.
func (t target) holds(abs string) bool { return isWithin(t.realPath(), abs) }

// isWithin ignores letter case, as some file systems do. Where they do not, it only refuses a little more.
func isWithin(folder, abs string) bool {
	_, inside := disk.Below(strings.ToLower(folder), strings.ToLower(abs))
	return inside
}

// locate finds what a parameter names, which need not exist. It refuses a path that leaves the
// roots, a root, a version control folder, and the server's own files.
func (h *Host) locate(v *view.View, parameter, given string) (target, error) {
	place, err := v.Place(given)
	if err != nil {
		return target{}, err
	}
	if place.Path == "" || strings.ContainsRune(given, 0) {
		return target{}, capabilities.Errorf(capabilities.InvalidParams, "%s must name a file or folder inside a root, not %.200q", parameter, given)
	}
	// An entry that exists is taken as the disk spells it.
	if entry, err := place.Root.Lookup(place.Path); err == nil {
		place.Path = entry.Path
	}
	t := target{Place: place, spelled: place.Path}
	if t.Path, err = withRealFolders(place); err != nil {
		return target{}, view.Refusal(place.Path, err)
	}
	t.Root.Disk.Expire()
	if t.Root.Disk.InVersionControl(t.Path) || t.Root.Disk.InVersionControl(t.spelled) {
		return target{}, touchesVCS(t.spelled)
	}
	for _, private := range h.private {
		private = disk.RealPathAsFarAsExists(private)
		if t.holds(private) || isWithin(private, t.realPath()) {
			return target{}, capabilities.Errorf(capabilities.Restricted, "%q is or holds the settings or data of mentionls itself, which it does not change", t.spelled)
		}
	}
	for _, root := range v.Roots {
		if t.holds(root.Root()) {
			return target{}, capabilities.Errorf(capabilities.InvalidParams, "%q is or holds the root %q", t.spelled, root.Shown)
		}
	}
	return t, nil
}

// withRealFolders follows the symlinks in as many of a place's folders as exist.
func withRealFolders(place view.Place) (string, error) {
	dir := place.Dir()
	resolved, err := place.Root.Disk.Real(dir.Path)
	if errors.Is(err, fs.ErrNotExist) && dir.Path != "" {
		resolved, err = withRealFolders(dir)
	}
	return view.Join(resolved, path.Base(place.Path)), err
}

func touchesVCS(name string) error {
	return capabilities.Errorf(capabilities.Restricted, "%q belongs to version control, which mentionls never changes, moves or copies", name)
}

// ruleFiles lists the existing files from which restrictions on a target are read, in the folders above it.
func (t target) ruleFiles() []string {
	var found []string
	for dir := t.Place; dir.Path != ""; {
		dir = dir.Dir()
		for _, name := range agents.RuleFiles() {
			if _, _, err := t.Root.Disk.Stat(view.Join(dir.Path, name)); err == nil {
				found = append(found, view.Join(dir.Path, name))
			}
		}
	}
	return found
}

// mayRemove refuses to take away a file of rules that govern other entries, or the file that one links to.
func (t target) mayRemove() error {
	for _, file := range t.ruleFiles() {
		linked, err := t.Root.Disk.Real(file)
		if t.holds(t.Root.Disk.Abs(file)) || err == nil && t.holds(t.Root.Disk.Abs(linked)) {
			return capabilities.Errorf(capabilities.Restricted, "taking %q away could lift the restrictions in %q; do that by hand if you mean to", t.spelled, file)
		}
	}
	return nil
}

// admission returns the judge of each entry that is taken from one target, to another or else to the trash.
// Its path is "" for the target itself, and otherwise starts with a slash.
func admission(from target, to *target) func(below string, info fs.FileInfo) error {
	source := from.Root.Disk
	return func(below string, info fs.FileInfo) error {
		old := from.Path + below
		if source.InVersionControl(old) || to != nil && to.Root.Disk.InVersionControl(to.Path+below) {
			return touchesVCS(from.spelled + below)
		}
		if to == nil || info.IsDir() {
			return nil
		}
		destination, next := to.Root.Disk, to.Path+below
		restricted := source.Restricted(old) || source.Restricted(from.spelled+below)
		if restricted && !staysRestricted(from, *to, below) {
			return capabilities.Errorf(capabilities.Restricted, "%q is restricted, and could be read as %q; choose a name that is restricted too", old, next)
		}
		if destination.Allowed(next) && !source.Allowed(old) {
			return capabilities.Errorf(capabilities.Restricted, "an allow glob names %q, so the secrets in %q would no longer be masked there", next, old)
		}
		return nil
	}
}

// staysRestricted reports whether a restricted file is restricted at its destination too.
func staysRestricted(from, to target, below string) bool {
	old, next := from.Path+below, to.Path+below
	if !to.Root.Disk.RestrictedName(next) {
		return false
	}
	// These two extensions restrict only some content, so they are enough only for a file that nothing else restricted.
	if extension := strings.ToLower(path.Ext(next)); extension == ".pem" || extension == ".key" {
		return to.Root.Disk.RestrictedName(path.Join(path.Dir(next), "*")) ||
			strings.EqualFold(path.Ext(old), extension) && from.Root.Disk.Restriction(old) == to.Root.Disk.Restriction(next)
	}
	return true
}
