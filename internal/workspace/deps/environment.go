package deps

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
)

// This file knows the layout of Python's virtual environments.

// usualEnvironments are the names that an environment most often has, in order of preference.
var usualEnvironments = []string{virtualEnv, "venv", "env"}

// environments returns the absolute paths of the virtual environments in a folder, those with the usual names first.
func (f folder) environments() (found []string) {
	for _, name := range slices.Concat(usualEnvironments, namesIn(f.abs)) {
		if abs := filepath.Join(f.abs, name); f.has(name+"/pyvenv.cfg") && !slices.Contains(found, abs) {
			found = append(found, abs)
		}
	}
	return found
}

// siteOf returns the real path of an environment's site-packages, or "". Of several, it takes that of the newest Python.
func siteOf(environment string) string {
	sites := []string{filepath.Join(environment, "Lib", "site-packages")}
	versions := namesIn(filepath.Join(environment, "lib"))
	// By length, python3.9 comes before python3.13.
	slices.SortStableFunc(versions, func(a, b string) int { return len(a) - len(b) })
	for _, version := range versions {
		sites = append(sites, filepath.Join(environment, "lib", version, "site-packages"))
	}
	for _, site := range slices.Backward(sites) {
		if resolved, err := disk.RealPath(site); err == nil {
			return resolved
		}
	}
	return ""
}

// isMetadata reports whether an entry of site-packages describes a distribution.
func isMetadata(entry string) bool {
	return path.Ext(entry) == ".dist-info" || path.Ext(entry) == ".egg-info"
}

// nameAndVersion takes apart the name of such an entry, as in Flask-3.0.0.dist-info.
func nameAndVersion(entry string) (name, version string) {
	name, version, _ = strings.Cut(strings.TrimSuffix(entry, path.Ext(entry)), "-")
	version, _, _ = strings.Cut(version, "-")
	return name, version
}
