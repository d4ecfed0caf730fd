package deps

import (
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/manifest"
)

// pythonPackage is a folder with a Python manifest.
type pythonPackage struct {
	folder
	pyproject manifest.Manifest
	fault     error
	// top is the top of its uv workspace, which may lie above the root, or else its own folder. The environment is there.
	top folder
	// members are the other packages of the workspace whose top it is.
	members []*pythonPackage
}

// pythonProjects finds the Python projects among folders, which are sorted. The members of a uv workspace
// count as part of the project at its top. Where that lies above the root, each member is a project.
func pythonProjects(folders []folder) (projects []Project) {
	read := map[string]*pythonPackage{}
	at := func(f folder) *pythonPackage {
		if read[f.abs] == nil {
			p := &pythonPackage{folder: f, top: f}
			if f.has("pyproject.toml") {
				p.pyproject, p.fault = f.read("pyproject.toml", "pyproject.toml")
			}
			read[f.abs] = p
		}
		return read[f.abs]
	}
	for _, f := range folders {
		for _, above := range f.above() {
			if top := at(above); top.names(top.pyproject.Members, f) && f.has("pyproject.toml") {
				at(f).top, top.members = above, append(top.members, at(f))
				break
			}
		}
	}
	for _, f := range folders {
		p := at(f)
		if _, inside := p.top.dir(); inside && p.top != p.folder {
			continue
		}
		if found, ok := p.project(); ok {
			projects = append(projects, found)
		}
	}
	return projects
}

// project describes the folder, unless it has only a pyproject.toml that configures tools.
func (p *pythonPackage) project() (Project, bool) {
	declared, fault := p.pyproject, p.fault
	dir, _ := p.dir()
	result := Project{Project: capabilities.Project{Dir: dir, Ecosystem: python, Evidence: "pyproject.toml"}}
	locked, lockFile, isLocked := p.lockFile(pythonManagers)
	switch {
	case p.top != p.folder:
		result.manager = managerNamed(pythonManagers, "uv")
		result.Evidence = p.path(p.top, "pyproject.toml")
	case isLocked:
		result.manager, result.Evidence = locked, lockFile
		if locked.name == "pipenv" {
			declared, fault = p.read("Pipfile", "Pipfile")
		}
	case p.pyproject.Manager != "":
		result.manager = managerNamed(pythonManagers, p.pyproject.Manager)
	case p.has("requirements.txt"):
		result.manager, result.Evidence = pip("-r", "requirements.txt"), "requirements.txt"
		declared, fault = p.readRequirements("requirements.txt", map[string]bool{})
	case p.pyproject.HasProject || fault != nil:
		result.manager = pip("-e", ".")
	default:
		return Project{}, false
	}
	required := slices.Clone(declared.Required)
	if result.manager.name == "uv" && p.members != nil {
		result.manager = result.manager.with("--all-packages")
		for _, member := range p.members {
			required = append(required, member.pyproject.Required...)
			// A member is itself installed only if it can be built.
			if member.pyproject.HasProject && member.pyproject.HasBuildSystem && member.pyproject.Name != "" {
				required = append(required, member.pyproject.Name)
			}
		}
	}
	result.required, result.top, result.fault = required, p.top, fault
	return result, true
}

// settlePython sets a project's state from the environment in its folder, which is the only one that an install fills.
func (p *Project) settlePython() {
	environments := p.top.environments()
	if len(environments) == 0 {
		// Even a project that names no distribution, such as one of local paths, has yet to be set up.
		p.settle(false, 0)
		p.State = capabilities.ProjectNeedsSetup
		return
	}
	missing := map[string]bool{}
	for _, name := range p.required {
		missing[normalize(name)] = true
	}
	if site := siteOf(environments[0]); site != "" {
		for _, entry := range namesIn(site) {
			if isMetadata(entry) || path.Ext(entry) == ".egg-link" {
				name, _ := nameAndVersion(entry)
				delete(missing, normalize(name))
			}
		}
	}
	p.settle(true, len(missing))
}

// readRequirements reads a requirements file, and adds what the files that it includes require.
func (f folder) readRequirements(name string, seen map[string]bool) (manifest.Manifest, error) {
	seen[name] = true
	all, err := f.read(name, "requirements.txt")
	for _, written := range all.Includes {
		if file := path.Join(path.Dir(name), written); !seen[file] {
			included, _ := f.readRequirements(file, seen) // One that cannot be read, such as one at a URL, adds nothing.
			all.Required = append(all.Required, included.Required...)
		}
	}
	return all, err
}

// normalize spells a distribution's name in the one way that PEP 503 compares.
func normalize(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}
