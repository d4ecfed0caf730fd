package deps

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/lazy"
)

// pyproject is what matters here of a pyproject.toml.
type pyproject struct {
	Project *struct {
		Name         string
		Dependencies []string
	}
	BuildSystem map[string]any `toml:"build-system"`
	Tool        struct {
		Poetry *struct{ Dependencies map[string]any }
		UV     *struct {
			Workspace struct{ Members, Exclude []string }
		}
	}
}

// pythonPackage is a folder with a Python manifest.
type pythonPackage struct {
	folder
	pyproject pyproject
	fault     error
	// top is the top of its uv workspace, which may lie above the root, or else its own folder. The environment is there.
	top folder
	// members are the other packages of the workspace whose top it is.
	members []*pythonPackage
	// declared holds the normalized names of the distributions that it needs on every platform.
	declared map[string]bool
}

func readPythonPackage(f folder) *pythonPackage {
	p := &pythonPackage{folder: f, top: f, declared: map[string]bool{}}
	if p.has("pyproject.toml") {
		p.fault = p.decode("pyproject.toml", func(text []byte) error { return toml.Unmarshal(text, &p.pyproject) })
	}
	return p
}

// pythonProjects finds the Python projects among folders, which are sorted. The members of a uv workspace
// count as part of the project at its top. Where that lies above the root, each member is a project.
func pythonProjects(folders []folder) (projects []Project) {
	read := map[string]*pythonPackage{}
	at := func(f folder) *pythonPackage {
		if read[f.abs] == nil {
			read[f.abs] = readPythonPackage(f)
		}
		return read[f.abs]
	}
	for _, f := range folders {
		for above := range f.above() {
			if top := at(above); top.hasMember(f) {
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

func (p *pythonPackage) hasMember(f folder) bool {
	uv := p.pyproject.Tool.UV
	return uv != nil && f.has("pyproject.toml") && p.names(uv.Workspace.Members, f) && !p.names(uv.Workspace.Exclude, f)
}

// project describes the folder, unless it has only a pyproject.toml that configures tools.
func (p *pythonPackage) project() (Project, bool) {
	fault := p.fault
	dir, _ := p.dir()
	result := Project{Project: capabilities.Project{Dir: dir, Ecosystem: python, Evidence: "pyproject.toml"}}
	locked, lockFile, isLocked := p.lockFile(pythonManagers)
	switch {
	case p.top != p.folder:
		result.manager, _ = managerNamed(pythonManagers, "uv")
		result.Evidence = p.path(p.top, "pyproject.toml")
	case isLocked:
		result.manager, result.Evidence = locked, lockFile
	case p.pyproject.Tool.Poetry != nil:
		result.manager, _ = managerNamed(pythonManagers, "poetry")
	case p.pyproject.Tool.UV != nil:
		result.manager, _ = managerNamed(pythonManagers, "uv")
	case p.has("requirements.txt"):
		result.manager, result.Evidence = pip("-r", "requirements.txt"), "requirements.txt"
	case p.pyproject.Project != nil || fault != nil:
		result.manager = pip("-e", ".")
	default:
		return Project{}, false
	}
	switch {
	case result.Evidence == "requirements.txt":
		fault = p.readRequirements("requirements.txt", map[string]bool{})
	case result.manager.name == "pipenv":
		fault = p.readPipfile()
	default:
		p.readPyproject()
	}
	if result.manager.name == "uv" && p.members != nil {
		result.manager = result.manager.with("--all-packages")
		for _, member := range p.members {
			p.declareMember(member)
		}
	}
	installed, hasEnvironment := p.top.distributions()
	missing := 0
	for name := range p.declared {
		if !installed[name] {
			missing++
		}
	}
	result.settle(hasEnvironment, missing, fault)
	// With no environment, even a project that names no distribution, such as one of local paths, has yet to be set up.
	if !hasEnvironment {
		result.State = capabilities.ProjectNeedsSetup
	}
	return result, true
}

func (p *pythonPackage) readPyproject() {
	if standard := p.pyproject.Project; standard != nil {
		for _, requirement := range standard.Dependencies {
			p.declare(requirement)
		}
	}
	if poetry := p.pyproject.Tool.Poetry; poetry != nil {
		p.declareTable(poetry.Dependencies)
	}
}

// declareMember declares what a member of the workspace needs, and the member itself if it is one that uv installs.
func (p *pythonPackage) declareMember(member *pythonPackage) {
	member.readPyproject()
	maps.Copy(p.declared, member.declared)
	if member.pyproject.Project != nil && member.pyproject.BuildSystem != nil {
		p.declare(member.pyproject.Project.Name)
	}
}

func (p *pythonPackage) readPipfile() error {
	var pipfile struct{ Packages map[string]any }
	err := p.decode("Pipfile", func(text []byte) error { return toml.Unmarshal(text, &pipfile) })
	p.declareTable(pipfile.Packages)
	return err
}

// declareTable declares the keys of a Poetry or Pipenv table, except those that are optional or conditional.
func (p *pythonPackage) declareTable(table map[string]any) {
	conditions := []string{"optional", "markers", "platform", "python", "sys_platform"}
	for name, value := range table {
		options, _ := value.(map[string]any)
		if name != "python" && !slices.ContainsFunc(conditions, func(key string) bool { return options[key] != nil && options[key] != false }) {
			p.declare(name)
		}
	}
}

// readRequirements declares the lines of a requirements file, and of those that it includes with -r.
func (p *pythonPackage) readRequirements(name string, seen map[string]bool) error {
	seen[name] = true
	return p.decode(name, func(text []byte) error {
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(line, " #")
			fields := strings.Fields(line)
			if len(fields) != 2 || fields[0] != "-r" && fields[0] != "--requirement" {
				p.declare(line)
			} else if included := path.Join(path.Dir(name), fields[1]); !seen[included] {
				// A file that cannot be read, such as one at a URL, adds nothing that can be checked.
				_ = p.readRequirements(included, seen)
			}
		}
		return nil
	})
}

// requirementName matches a distribution's name and what may follow it, which tells it from a path or a URL.
var requirementName = lazy.Pattern(`^([A-Za-z0-9][\w.-]*)\s*(?:$|[\[(<>=!~@\\])`)

// declare notes a requirement such as "Flask[async]>=3". One with a marker after ";" may not apply here, so it is skipped.
func (p *pythonPackage) declare(requirement string) {
	match := requirementName().FindStringSubmatch(strings.TrimSpace(requirement))
	if match == nil || strings.Contains(requirement, ";") {
		return
	}
	if name := match[1]; !slices.Contains([]string{".whl", ".gz", ".zip"}, path.Ext(name)) {
		p.declared[normalize(name)] = true
	}
}

// normalize spells a distribution's name in the one way that PEP 503 compares.
func normalize(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}

// distributions returns the normalized names of those that are installed in the folder's environment.
func (f folder) distributions() (names map[string]bool, hasEnvironment bool) {
	for _, environment := range []string{virtualEnv, "venv"} {
		if !f.has(environment + "/pyvenv.cfg") {
			continue
		}
		entries := f.list(environment + "/Lib/site-packages")
		for _, version := range f.list(environment + "/lib") {
			entries = append(entries, f.list(path.Join(environment, "lib", version, "site-packages"))...)
		}
		names = map[string]bool{}
		for _, entry := range entries {
			if extension := path.Ext(entry); extension == ".dist-info" || extension == ".egg-info" || extension == ".egg-link" {
				name, _, _ := strings.Cut(strings.TrimSuffix(entry, extension), "-")
				names[normalize(name)] = true
			}
		}
		return names, true
	}
	return nil, false
}
