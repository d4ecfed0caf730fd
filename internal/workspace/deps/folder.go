package deps

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/internal/manifest"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

// maxManifest limits the bytes that are read of a manifest.
const maxManifest = 4 << 20

// folder is a folder of the root, or one above it, where a package manager's workspace may have its top.
type folder struct {
	snapshot *project.Snapshot
	abs      string
}

// dir returns the folder's path from the root.
func (f folder) dir() (path string, inside bool) { return disk.Below(f.snapshot.Root(), f.abs) }

// above returns the folders that hold this one, the nearest first.
func (f folder) above() (folders []folder) {
	for dir := f.abs; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, folder{f.snapshot, filepath.Dir(dir)})
	}
	return folders
}

// andAbove returns the folder itself, and then those that hold it.
func (f folder) andAbove() []folder { return append([]folder{f}, f.above()...) }

// has reports whether something is at a path below the folder. It asks the disk,
// because installed packages are usually ignored, and so not in the index.
func (f folder) has(name string) bool {
	_, err := os.Lstat(filepath.Join(f.abs, name))
	return err == nil && filepath.IsLocal(name)
}

// text reads a file of the folder.
func (f folder) text(name string) ([]byte, error) {
	dir, inside := f.dir()
	door, file := f.snapshot.Disk, path.Join(dir, name)
	if !inside {
		door, file = disk.New(f.abs, disk.Options{}), name
	}
	opened, _, err := door.OpenFollowing(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.ReadText(maxManifest, nil)
}

// read parses a file of the folder as a manifest of a kind, which is such a manifest's usual name.
func (f folder) read(name, kind string) (manifest.Manifest, error) {
	return parseIn(f, name, func(text []byte) (manifest.Manifest, error) { return manifest.Parse(kind, text) })
}

// parseIn reads and parses a file of a folder. Its error names the file.
func parseIn[T any](f folder, name string, parse func([]byte) (T, error)) (parsed T, err error) {
	text, err := f.text(name)
	if err == nil {
		parsed, err = parse(text)
	}
	if err != nil {
		return parsed, fmt.Errorf("%s cannot be read: %w", name, err)
	}
	return parsed, nil
}

// lockFile returns the first of the managers whose lock file is in the folder.
func (f folder) lockFile(managers []manager) (m manager, name string, found bool) {
	for _, m := range managers {
		if at := slices.IndexFunc(m.lockFiles, f.has); at >= 0 {
			return m, m.lockFiles[at], true
		}
	}
	return manager{}, "", false
}

// names reports whether the globs of a workspace whose top is this folder name one below it. A glob that starts with "!" takes a folder out.
func (f folder) names(globs []string, member folder) bool {
	below := disk.Relative(f.abs, member.abs)
	matched := false
	for _, text := range globs {
		text, negated := strings.CutPrefix(text, "!")
		if pattern, err := glob.Exact(path.Clean(text)); err == nil && pattern.Match(below) {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}

// path returns the way from this folder to a name in another, with forward slashes.
func (f folder) path(to folder, name string) string {
	return disk.Relative(f.abs, filepath.Join(to.abs, name))
}
