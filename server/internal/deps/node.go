package deps

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/project"
)

// packageJSON is what matters here of a package.json.
type packageJSON struct {
	PackageManager                                      string
	Dependencies, DevDependencies, OptionalDependencies map[string]any
	// Workspaces is a list of globs, or an object with such a list under "packages".
	Workspaces json.RawMessage
}

// nodePackage is a folder with a package.json.
type nodePackage struct {
	folder
	manifest packageJSON
	fault    error
	// members are the packages that are installed with this one, itself included.
	members []*nodePackage
}

// nodeProjects finds the Node projects among dirs, which are sorted. The members
// of a workspace are installed from its top, so they count as part of that project.
func nodeProjects(snapshot *project.Snapshot, dirs []string) []Project {
	tops := map[string]*nodePackage{}
	for _, dir := range dirs {
		p := &nodePackage{folder: folder{snapshot, dir}}
		if !p.has("package.json") {
			continue
		}
		p.fault = p.decode("package.json", func(text []byte) error { return json.Unmarshal(text, &p.manifest) })
		top := p.workspaceTop(tops)
		top.members, tops[top.dir] = append(top.members, p), top
	}
	var projects []Project
	for _, top := range tops {
		projects = append(projects, top.project())
	}
	return projects
}

// workspaceTop returns the package whose workspace holds p, or else p.
func (p *nodePackage) workspaceTop(tops map[string]*nodePackage) *nodePackage {
	if _, _, locked := p.lockFile(nodeManagers); locked {
		return p
	}
	for above := p.folder; above.dir != ""; {
		above = above.parent()
		// pnpm lists its members in YAML. A package below its top with no lock file of its own is taken for one.
		if top := tops[above.dir]; top != nil && (top.has("pnpm-workspace.yaml") || matchesAny(top.workspaceGlobs(), top.dir, p.dir)) {
			return top
		}
	}
	return p
}

func (p *nodePackage) workspaceGlobs() []string {
	var object struct{ Packages []string }
	if json.Unmarshal(p.manifest.Workspaces, &object.Packages) != nil {
		_ = json.Unmarshal(p.manifest.Workspaces, &object) // Any other form names no member.
	}
	return object.Packages
}

func (p *nodePackage) project() Project {
	result := Project{Project: capabilities.Project{Dir: p.dir, Ecosystem: node, Evidence: "package.json"}}
	name, _, _ := strings.Cut(p.manifest.PackageManager, "@")
	if declared, ok := managerNamed(nodeManagers, name); ok {
		result.manager = declared
	} else if locked, lockFile, ok := p.lockFile(nodeManagers); ok {
		result.manager, result.Evidence = locked, lockFile
	} else {
		result.manager, _ = managerNamed(nodeManagers, "npm")
	}
	missing := map[string]bool{}
	// Yarn's Plug'n'Play keeps no folder for each package.
	if !p.has(".pnp.cjs") {
		for _, member := range p.members {
			member.findMissing(missing)
		}
	}
	result.settle(p.has("node_modules"), len(missing), p.fault)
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

func (p *nodePackage) finds(name string) bool {
	for at := p.folder; ; at = at.parent() {
		if at.has(path.Join("node_modules", name)) {
			return true
		}
		if at.dir == "" {
			return false
		}
	}
}
