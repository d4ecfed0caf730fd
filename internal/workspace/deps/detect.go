package deps

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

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
	// For Python, required names the distributions that it asks for, and top is the folder that has its environment.
	required []string
	top      folder
	// fault says why its manifest could not be read.
	fault error
}

// Detect lists the projects of a workspace, by folder and then ecosystem.
// A project that needs installing is unsupported if its manager is not on the PATH of env.
func Detect(ctx context.Context, snapshot *project.Snapshot, env []string) ([]Project, error) {
	var folders []folder
	for entry := range snapshot.Walk("", false) {
		if slices.Contains(manifests, path.Base(entry.Path)) && !entry.Folder && !entry.Ignored && !isVendored(entry.Path) {
			folders = append(folders, folder{snapshot, filepath.Dir(snapshot.Disk.Abs(entry.Path))})
		}
	}
	slices.SortFunc(folders, func(a, b folder) int { return cmp.Compare(a.abs, b.abs) })
	folders = slices.Compact(folders)
	projects := slices.Concat(nodeProjects(folders), pythonProjects(folders))
	for i := range projects {
		p := &projects[i]
		p.Manager, p.Command, p.abs = p.manager.name, p.manager.command(), snapshot.Disk.Abs(p.Dir)
		if p.Ecosystem == python {
			p.settlePython()
		}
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

// settle sets a project's state from what is on disk.
func (p *Project) settle(installedOnce bool, missing int) {
	switch {
	case p.fault != nil:
		p.State, p.Problem = capabilities.ProjectNeedsSetup, p.fault.Error()
	case missing == 0:
		p.State = capabilities.ProjectReady
	case installedOnce:
		p.State, p.Missing = capabilities.ProjectStale, missing
	default:
		p.State = capabilities.ProjectNeedsSetup
	}
}
