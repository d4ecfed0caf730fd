package deps

import (
	"cmp"
	"path"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/manifest"
)

// nodePackage is a folder with a package.json, or with a pnpm-workspace.yaml alone.
type nodePackage struct {
	folder
	manifest manifest.Manifest
	fault    error
	// top is the package that it is installed from, which may be itself, and may lie above the root.
	top *nodePackage
	// strays says that it lies inside a pnpm workspace, and is no member.
	strays bool
	// members are the packages of the root that are installed with this one, itself included.
	members []*nodePackage
}

const pnpmWorkspace = "pnpm-workspace.yaml"

// nodePackages reads each folder's package once. It holds nil for a folder that has none.
type nodePackages map[string]*nodePackage

func (all nodePackages) at(f folder) *nodePackage {
	if p, known := all[f.abs]; known || !f.has("package.json") && !f.has(pnpmWorkspace) {
		all[f.abs] = p
		return p
	}
	p := &nodePackage{folder: f}
	if f.has("package.json") {
		p.manifest, p.fault = f.read("package.json", "package.json")
	}
	if f.has(pnpmWorkspace) {
		workspace, fault := f.read(pnpmWorkspace, pnpmWorkspace)
		p.manifest.Members, p.fault = workspace.Members, cmp.Or(p.fault, fault)
	}
	p.findTop(all)
	all[f.abs] = p
	return p
}

// findTop looks for the workspace that names the package as a member.
func (p *nodePackage) findTop(all nodePackages) {
	p.top = p
	_, _, locked := p.lockFile(nodeManagers)
	for _, f := range p.above() {
		above := all.at(f)
		if above == nil {
			continue
		}
		if above.names(above.manifest.Members, p.folder) {
			if !locked {
				p.top = above.top
			}
			return
		}
		p.strays = p.strays || above.has(pnpmWorkspace) && !p.has(pnpmWorkspace)
	}
}

// nodeProjects finds the Node projects among folders, which are sorted. The members of a workspace count as part of
// the project at its top. Where that lies above the root, each member is a project, and has the workspace's manager.
func nodeProjects(folders []folder) (projects []Project) {
	all := nodePackages{}
	var installed []*nodePackage
	for _, f := range folders {
		if !f.has("package.json") {
			continue
		}
		p := all.at(f)
		from := p.top
		if _, inside := from.dir(); !inside {
			from = p
		}
		if from.members == nil {
			installed = append(installed, from)
		}
		from.members = append(from.members, p)
	}
	for _, p := range installed {
		projects = append(projects, p.project())
	}
	return projects
}

func (p *nodePackage) project() Project {
	dir, _ := p.dir()
	result := Project{Project: capabilities.Project{Dir: dir, Ecosystem: node, Evidence: p.path(p.top.folder, "package.json")}, fault: p.fault}
	result.manager = managerNamed(nodeManagers, p.top.manifest.Manager)
	if locked, lockFile, ok := p.top.lockFile(nodeManagers); ok && result.manager.name == "" {
		result.manager, result.Evidence = locked, p.path(p.top.folder, lockFile)
	} else if result.manager.name == "" {
		result.manager = managerNamed(nodeManagers, "npm")
	}
	if result.manager.name == "pnpm" && p.top.strays {
		result.manager = result.manager.with("--ignore-workspace") // Otherwise pnpm installs the workspace in its place.
	}
	missing := map[string]bool{}
	// Yarn's Plug'n'Play keeps no folder for each package.
	hasFolders := !p.top.has(".pnp.cjs")
	for _, member := range p.members {
		for _, name := range member.manifest.Required {
			if hasFolders && !member.finds(name) {
				missing[name] = true
			}
		}
	}
	result.settle(p.top.has(nodeModules), len(missing))
	return result
}

// finds looks for a package as Node does, from this folder up to the root, or up to the top of its workspace if that is higher.
func (p *nodePackage) finds(name string) bool {
	for _, at := range p.andAbove() {
		if _, inside := at.dir(); !inside && len(at.abs) < len(p.top.abs) {
			break
		}
		if at.has(path.Join(nodeModules, name)) {
			return true
		}
	}
	return false
}
