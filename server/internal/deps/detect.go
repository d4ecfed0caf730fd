package deps

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/internal/project"
)

// maxManifest limits the bytes that are read of a manifest.
const maxManifest = 4 << 20

// manifests are the names of the files that make a folder a project.
var manifests = []string{"package.json", "pyproject.toml", "requirements.txt", "Pipfile"}

// vendored are the folders whose manifests belong to installed packages, even where no rule ignores them.
var vendored = []string{"node_modules", "site-packages", "bower_components", "__pypackages__", virtualEnv, ".yarn"}

// Project is a folder with dependencies of one ecosystem.
type Project struct {
	capabilities.Project
	manager manager
	// abs is the absolute folder.
	abs string
}

// Detect lists the projects of a workspace, by folder and then ecosystem.
// A project that needs installing is unsupported if its manager is not on the PATH of env.
func Detect(ctx context.Context, snapshot *project.Snapshot, env []string) ([]Project, error) {
	dirs := map[string]bool{}
	for entry := range snapshot.Walk("", false) {
		if slices.Contains(manifests, path.Base(entry.Path)) && !entry.Folder && !entry.Ignored && !isVendored(entry.Path) {
			dirs[parentOf(entry.Path)] = true
		}
	}
	sorted := slices.Sorted(maps.Keys(dirs))
	projects := slices.Concat(nodeProjects(snapshot, sorted), pythonProjects(snapshot, sorted))
	for i := range projects {
		p := &projects[i]
		p.Manager, p.Command, p.abs = p.manager.name, p.manager.command(), snapshot.Disk.Abs(p.Dir)
		if p.State == capabilities.ProjectReady {
			continue
		}
		if _, found := lookPath(p.manager.steps[0][0], env); !found {
			p.State = capabilities.ProjectUnsupported
		}
	}
	slices.SortStableFunc(projects, func(a, b Project) int { return cmp.Compare(a.Dir, b.Dir) })
	return projects, ctx.Err()
}

func isVendored(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(segment string) bool { return slices.Contains(vendored, segment) })
}

// parentOf returns the folder of a path, which is "" for an entry of the root.
func parentOf(file string) string { return file[:max(strings.LastIndexByte(file, '/'), 0)] }

// folder is a folder of the workspace.
type folder struct {
	snapshot *project.Snapshot
	dir      string
}

func (f folder) parent() folder { return folder{f.snapshot, parentOf(f.dir)} }

// has reports whether something is at a path below the folder. It asks the disk,
// because installed packages are usually ignored, and so not in the index.
func (f folder) has(name string) bool {
	_, _, err := f.snapshot.Disk.Stat(path.Join(f.dir, name))
	return err == nil
}

// list returns the names in a folder below this one.
func (f folder) list(name string) []string {
	entries, _ := f.snapshot.List(path.Join(f.dir, name)) // A folder that cannot be read holds no package.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = path.Base(entry.Path)
	}
	return names
}

// decode reads a manifest as text, and passes it to parse.
func (f folder) decode(name string, parse func(text []byte) error) error {
	file, err := f.snapshot.Open(path.Join(f.dir, name))
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", name, err)
	}
	defer file.Close()
	if file.Mime() != "" || file.Size() > maxManifest {
		return fmt.Errorf("%s cannot be read: it is not text of at most %d MiB", name, maxManifest>>20)
	}
	window, err := file.Bytes(0, maxManifest)
	if err == nil {
		err = parse(window.Data)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", name, err)
	}
	return nil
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

// settle sets a project's state from what is on disk. fault says why its manifest could not be read.
func (p *Project) settle(installedOnce bool, missing int, fault error) {
	switch {
	case fault != nil:
		p.State, p.Problem = capabilities.ProjectNeedsSetup, fault.Error()
	case missing == 0:
		p.State = capabilities.ProjectReady
	case installedOnce:
		p.State, p.Missing = capabilities.ProjectStale, missing
	default:
		p.State = capabilities.ProjectNeedsSetup
	}
}

// matchesAny reports whether a workspace's globs name the folder dir, which is below top.
// A glob that starts with "!" takes a folder out again.
func matchesAny(globs []string, top, dir string) bool {
	below, matched := strings.TrimPrefix(dir[len(top):], "/"), false
	for _, text := range globs {
		text, negated := strings.CutPrefix(text, "!")
		if pattern, err := glob.Exact(path.Clean(text)); err == nil && pattern.Match(below) {
			matched = !negated
		}
	}
	return matched
}
