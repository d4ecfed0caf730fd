// Package manifest parses the files that describe a package, such as package.json. It never touches the disk.
package manifest

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/modfile"

	"github.com/mentionls/mentionls/internal/jsonc"
	"github.com/mentionls/mentionls/internal/lazy"
)

// Files lists the names that make a folder a project, the most telling first. [Parse] does not know them all.
var Files = []string{
	"package.json", "go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "requirements.txt", "Pipfile", "pom.xml", "build.gradle",
	"build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "Package.swift", "pubspec.yaml", "deno.json", "CMakeLists.txt",
}

// NamingFiles lists the files in which [Parse] finds a package's name.
var NamingFiles = []string{"package.json", "composer.json", "Cargo.toml", "pyproject.toml", "go.mod", "pubspec.yaml"}

// Manifest is what one file says of a package. Beyond the name and description, only Node's, Python's and Cargo's files are read.
type Manifest struct {
	// Manager is the package manager that the file asks for or configures.
	Name, Description, Manager string
	// Version is that of a package.json.
	Version string
	// Required names the dependencies that are neither optional nor conditional, in no order.
	Required []string
	// Members holds the globs of a workspace's folders. One that starts with "!" takes folders out.
	Members []string
	// Includes holds the paths that a requirements file includes with -r.
	Includes []string
	// HasProject and HasBuildSystem say that a pyproject.toml has those tables.
	HasProject, HasBuildSystem bool
}

// Parse reads the text of a file with the given base name. A name that it does not know gives an empty manifest.
func Parse(name string, text []byte) (m Manifest, err error) {
	switch name {
	case "package.json", "composer.json":
		err = m.parseJSON(text)
	case "Cargo.toml", "pyproject.toml", "Pipfile":
		err = m.parseTOML(text)
	case "pubspec.yaml", "pnpm-workspace.yaml":
		var file struct {
			Name, Description string
			Packages          []string
		}
		err = yaml.Unmarshal(text, &file)
		m.Name, m.Description, m.Members = file.Name, file.Description, file.Packages
	case "go.mod":
		m.Name = modfile.ModulePath(text)
	case "requirements.txt":
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(line, " #")
			if fields := strings.Fields(line); len(fields) == 2 && (fields[0] == "-r" || fields[0] == "--requirement") {
				m.Includes = append(m.Includes, fields[1])
			}
			m.require(line)
		}
	}
	return m, err
}

// ScopedNames returns the keys and values that start with "@" in JSON that may have comments. Those are
// the packages and aliases that the file names, such as "@scope/name" and "@/*". Broken JSON names none.
func ScopedNames(text string) (names []string) {
	tree, err := jsonc.Parse(text)
	if err != nil {
		return nil
	}
	for value := range tree.All() {
		if literal, ok := value.Value.(hujson.Literal); ok && strings.HasPrefix(string(literal), `"@`) {
			names = append(names, literal.String())
		}
	}
	return names
}

// table describes a package. Its texts may have any type, as in Cargo's "description.workspace = true".
type table[D any] struct {
	Name, Description any
	Dependencies      D
}

// describe fills in the name and description, unless an earlier table has.
func (t table[D]) describe(m *Manifest) {
	name, _ := t.Name.(string)
	description, _ := t.Description.(string)
	m.Name, m.Description = cmp.Or(m.Name, name), cmp.Or(m.Description, description)
}

func (m *Manifest) parseJSON(text []byte) error {
	var file struct {
		table[map[string]any]
		PackageManager                        string
		Version                               any
		DevDependencies, OptionalDependencies map[string]any
		// Workspaces is a list of globs, or an object with such a list under "packages".
		Workspaces json.RawMessage
	}
	err := json.Unmarshal(text, &file)
	var workspace struct{ Packages []string }
	if json.Unmarshal(file.Workspaces, &workspace.Packages) != nil {
		_ = json.Unmarshal(file.Workspaces, &workspace) // Any other form names no member.
	}
	file.describe(m)
	m.Manager, _, _ = strings.Cut(file.PackageManager, "@")
	m.Members = workspace.Packages
	m.Version, _ = file.Version.(string)
	declared := slices.AppendSeq(slices.Collect(maps.Keys(file.Dependencies)), maps.Keys(file.DevDependencies))
	m.Required = slices.DeleteFunc(declared, func(name string) bool { return file.OptionalDependencies[name] != nil })
	return err
}

func (m *Manifest) parseTOML(text []byte) error {
	var file struct {
		Package     table[any]
		Workspace   struct{ Package table[any] }
		Project     *table[[]string]
		BuildSystem map[string]any `toml:"build-system"`
		// Pipenv has the first, and Cargo the second.
		Packages, Dependencies map[string]any
		Tool                   struct {
			Poetry *table[map[string]any]
			UV     *struct {
				Workspace struct{ Members, Exclude []string }
			}
		}
	}
	err := toml.Unmarshal(text, &file)
	m.HasProject, m.HasBuildSystem = file.Project != nil, file.BuildSystem != nil
	file.Package.describe(m)
	file.Workspace.Package.describe(m)
	m.requireTable(file.Packages)
	m.requireTable(file.Dependencies)
	if project := file.Project; project != nil {
		project.describe(m)
		m.require(project.Dependencies...)
	}
	if uv := file.Tool.UV; uv != nil {
		m.Manager, m.Members = "uv", uv.Workspace.Members
		for _, excluded := range uv.Workspace.Exclude {
			m.Members = append(m.Members, "!"+excluded)
		}
	}
	if poetry := file.Tool.Poetry; poetry != nil {
		m.Manager = "poetry"
		poetry.describe(m)
		m.requireTable(poetry.Dependencies)
	}
	return err
}

// requireTable adds the keys of a Poetry, Pipenv or Cargo table, except those that are optional or conditional.
func (m *Manifest) requireTable(dependencies map[string]any) {
	conditions := []string{"optional", "markers", "platform", "python", "sys_platform"}
	for name, value := range dependencies {
		options, _ := value.(map[string]any)
		if name != "python" && !slices.ContainsFunc(conditions, func(key string) bool { return options[key] != nil && options[key] != false }) {
			m.require(name)
		}
	}
}

// requirementName matches a distribution's name and what may follow it, which tells it from a path, a URL or an option.
var requirementName = lazy.Pattern(`^([A-Za-z0-9][\w.-]*)\s*(?:$|[\[(<>=!~@\\])`)

// require adds the names in requirements such as "Flask[async]>=3". One with a marker after ";" may not apply here, so it is skipped.
func (m *Manifest) require(requirements ...string) {
	for _, requirement := range requirements {
		match := requirementName().FindStringSubmatch(strings.TrimSpace(requirement))
		if match != nil && !strings.Contains(requirement, ";") && !slices.Contains([]string{".whl", ".gz", ".zip"}, path.Ext(match[1])) {
			m.Required = append(m.Required, match[1])
		}
	}
}

// Crate is one package of a Cargo.lock.
type Crate struct {
	// Source is empty for a package of the project's own.
	Name, Version, Source string
	// Dependencies holds names, each followed by its version where the lock has several.
	Dependencies []string
}

// Crates reads the text of a Cargo.lock.
func Crates(text []byte) ([]Crate, error) {
	var file struct{ Package []Crate }
	err := toml.Unmarshal(text, &file)
	return file.Package, err
}
