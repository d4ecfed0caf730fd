package deps

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mentionls/mentionls/capabilities"
)

// packageJSON is what matters here of a package.json.
type packageJSON struct {
	PackageManager                                      string
	Dependencies, DevDependencies, OptionalDependencies map[string]any
	// Workspaces is a list of globs, or an object with such a list under "packages".
	Workspaces json.RawMessage
}

// nodePackage is a folder with a package.json, or with a pnpm-workspace.yaml alone.
type nodePackage struct {
	folder
	manifest packageJSON
	fault    error
	// globs name the members of the workspace whose top it is.
	globs []string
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
	p, known := all[f.abs]
	if known {
		return p
	}
	if f.has("package.json") || f.has(pnpmWorkspace) {
		p = &nodePackage{folder: f}
		p.read()
		p.findTop(all)
	}
	all[f.abs] = p
	return p
}

func (p *nodePackage) read() {
	if p.has("package.json") {
		p.fault = p.decode("package.json", func(text []byte) error { return json.Unmarshal(text, &p.manifest) })
	}
	var workspace struct{ Packages []string }
	if p.has(pnpmWorkspace) {
		p.fault = cmp.Or(p.fault, p.decode(pnpmWorkspace, func(text []byte) error { return yaml.Unmarshal(text, &workspace) }))
	} else if json.Unmarshal(p.manifest.Workspaces, &workspace.Packages) != nil {
		_ = json.Unmarshal(p.manifest.Workspaces, &workspace) // Any other form names no member.
	}
	p.globs = workspace.Packages
}

// findTop looks for the workspace that names the package as a member.
func (p *nodePackage) findTop(all nodePackages) {
	p.top = p
	_, _, locked := p.lockFile(nodeManagers)
	for f := range p.above() {
		above := all.at(f)
		if above == nil {
			continue
		}
		if above.names(above.globs, p.folder) {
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
	result := Project{Project: capabilities.Project{Dir: dir, Ecosystem: node, Evidence: p.path(p.top.folder, "package.json")}}
	name, _, _ := strings.Cut(p.top.manifest.PackageManager, "@")
	if declared, ok := managerNamed(nodeManagers, name); ok {
		result.manager = declared
	} else if locked, lockFile, ok := p.top.lockFile(nodeManagers); ok {
		result.manager, result.Evidence = locked, p.path(p.top.folder, lockFile)
	} else {
		result.manager, _ = managerNamed(nodeManagers, "npm")
	}
	if result.manager.name == "pnpm" && p.top.strays {
		result.manager = result.manager.with("--ignore-workspace") // Otherwise pnpm installs the workspace in its place.
	}
	missing := map[string]bool{}
	// Yarn's Plug'n'Play keeps no folder for each package.
	if !p.top.has(".pnp.cjs") {
		for _, member := range p.members {
			member.findMissing(missing)
		}
	}
	result.settle(p.top.has("node_modules"), len(missing), p.fault)
	return result
}

// findMissing adds the declared packages that Node would not find from this folder.
func (p *nodePackage) findMissing(missing map[string]bool) {
	for _, declared := range []map[string]any{p.manifest.Dependencies, p.manifest.DevDependencies} {
		for name := range declared {
			if _, optional := p.manifest.OptionalDependencies[name]; !optional && !p.finds(name) {
				missing[name] = true
			}
		}
	}
}

// finds looks for a package from this folder up to the root, or up to the top of its workspace if that is higher.
func (p *nodePackage) finds(name string) bool {
	for _, at := range slices.AppendSeq([]folder{p.folder}, p.above()) {
		if _, inside := at.dir(); !inside && len(at.abs) < len(p.top.abs) {
			break
		}
		if at.has(path.Join("node_modules", name)) {
			return true
		}
	}
	return false
}
