package disk

import (
	"path/filepath"
	"runtime"
	"strings"
)

// Below reports whether a path is a folder or lies inside it, and returns it from there, with forward
// slashes. The folder itself gives "". Both are clean, and either both are absolute or both count from
// one root, which is "". Links are not followed, and letter case is ignored on Windows.
func Below(folder, path string) (rest string, inside bool) {
	path = filepath.ToSlash(path)
	if folder == "" {
		return path, !filepath.IsAbs(path)
	}
	folder = strings.TrimSuffix(filepath.ToSlash(folder), "/")
	start := path[:min(len(folder), len(path))]
	if start != folder && (runtime.GOOS != "windows" || !strings.EqualFold(start, folder)) {
		return "", false
	}
	rest, slashed := strings.CutPrefix(path[len(start):], "/")
	if !slashed {
		return "", rest == ""
	}
	return rest, true
}

// Innermost returns the deepest of some absolute folders that holds a path, or "".
func Innermost(folders []string, path string) (found string) {
	for _, folder := range folders {
		if _, inside := Below(folder, path); inside && len(folder) > len(found) {
			found = folder
		}
	}
	return found
}

// Relative returns the way from a folder to a path, with forward slashes. Unlike [Below] it may climb, and it gives "." for the folder itself.
func Relative(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Slashed returns a folder's path with forward slashes, and one at the end.
func Slashed(dir string) string { return strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/" }
