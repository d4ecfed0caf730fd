package manifest

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

var examples = []struct {
	rule, file, text string
	want             Manifest
}{
	{"only the top object names the package", "package.json",
		`{"author": {"name": "Ann", "description": "no"}, "name": "@shop/cart", "description": "The \"cart\" \u00e9"}`,
		Manifest{Name: "@shop/cart", Description: `The "cart" é`}},
	{"optional and peer dependencies are not required", "package.json",
		`{"dependencies": {"a": "1", "b": "1"}, "devDependencies": {"c": "1"}, "optionalDependencies": {"b": "1"}, "peerDependencies": {"d": "1"}}`,
		Manifest{Required: []string{"a", "c"}}},
	{"members are a list", "package.json", `{"packageManager": "pnpm@9.1.0", "workspaces": ["apps/*", "!apps/old"]}`,
		Manifest{Manager: "pnpm", Members: []string{"apps/*", "!apps/old"}}},
	{"members are in an object", "package.json", `{"workspaces": {"packages": ["apps/*"]}}`, Manifest{Members: []string{"apps/*"}}},
	{"odd types are no fault", "package.json", `{"name": 1, "description": {}, "workspaces": true}`, Manifest{}},
	{"an author is not the package", "composer.json", `{"authors": [{"name": "Ann"}], "name": "shop/cart"}`, Manifest{Name: "shop/cart"}},
	{"a binary is not the package", "Cargo.toml", "[[bin]]\nname = 'tool'\n[package]\nauthors = [\n'Ann']\nname = 'cart'\ndescription = '''\nThe cart'''",
		Manifest{Name: "cart", Description: "The cart"}},
	{"an inherited description is no fault", "Cargo.toml", "[package]\nname = 'cart'\ndescription.workspace = true", Manifest{Name: "cart"}},
	{"a workspace has a description", "Cargo.toml", "[workspace.package]\ndescription = 'The shop'", Manifest{Description: "The shop"}},
	{"a marker makes a requirement conditional", "pyproject.toml",
		"[project]\nname = 'cart'\ndependencies = ['Flask[async]>=3', \"pywin32>=1; os_name == 'nt'\"]\n[build-system]\nrequires = ['hatchling']",
		Manifest{Name: "cart", Required: []string{"Flask"}, HasProject: true, HasBuildSystem: true}},
	{"Poetry has tables of its own", "pyproject.toml",
		"[tool.poetry]\nname = 'cart'\n[tool.poetry.dependencies]\npython = '^3'\na = '1'\nb = {optional = true}\nc = {optional = false}\nd = {python = '<3'}",
		Manifest{Name: "cart", Manager: "poetry", Required: []string{"a", "c"}}},
	{"the standard table comes before Poetry's, and Poetry before uv", "pyproject.toml", "[tool.poetry]\nname = 'old'\n[tool.uv]\n[project]\nname = 'new'",
		Manifest{Name: "new", Manager: "poetry", HasProject: true}},
	{"uv excludes members", "pyproject.toml", "[tool.uv.workspace]\nmembers = ['libs/*']\nexclude = ['libs/old']",
		Manifest{Manager: "uv", Members: []string{"libs/*", "!libs/old"}}},
	{"a tool's settings say nothing", "pyproject.toml", "[tool.other]\nname = 'no'\ndescription = 'no'", Manifest{}},
	{"only the packages for every platform count", "Pipfile", "[packages]\na = '*'\nb = {sys_platform = 'win32'}\n[dev-packages]\nc = '*'",
		Manifest{Required: []string{"a"}}},
	{"paths, URLs and options are not names", "requirements.txt",
		"a==1 \\\r\n  --hash=sha256:0\r\nb # why; not\n# c\n-r base.txt\n--requirement dev.in # too\n-e .\n./d\ne-1.whl\nhttps://example.com/f\ng @ file:///g\n",
		Manifest{Required: []string{"a", "b", "g"}, Includes: []string{"base.txt", "dev.in"}}},
	{"quotes and comments are not part of a module's path", "go.mod", "// module no\nmodule \"example.com/cart\" // yes\n", Manifest{Name: "example.com/cart"}},
	{"quotes are not part of a name", "pubspec.yaml", "name: 'cart'\ndescription: >-\n  The\n  cart\n", Manifest{Name: "cart", Description: "The cart"}},
	{"pnpm lists members", "pnpm-workspace.yaml", "packages:\n  - apps/*\n", Manifest{Members: []string{"apps/*"}}},
	{"an unknown file says nothing", "pom.xml", "<name>cart</name>", Manifest{}},
}

func TestParse(t *testing.T) {
	for _, example := range examples {
		got, err := Parse(example.file, []byte(example.text))
		slices.Sort(got.Required)
		if err != nil || !reflect.DeepEqual(got, example.want) {
			t.Errorf("%s: %s: got %+v, %v", example.file, example.rule, got, err)
		}
	}
}

func TestBrokenTextIsAnError(t *testing.T) {
	for _, file := range []string{"package.json", "composer.json", "Cargo.toml", "pyproject.toml", "Pipfile", "pubspec.yaml", "pnpm-workspace.yaml"} {
		if got, err := Parse(file, []byte(`{"name": [`)); err == nil || got.Name != "" {
			t.Errorf("%s: got %+v, %v", file, got, err)
		}
	}
}

func TestEachNamingFileMarksAProjectAndGivesAName(t *testing.T) {
	var naming []string
	for _, example := range examples {
		if example.want.Name != "" {
			naming = append(naming, example.file)
		}
	}
	for _, file := range NamingFiles {
		if !slices.Contains(Files, file) || !slices.Contains(naming, file) {
			t.Errorf("%s is not among both %q and %q", file, Files, naming)
		}
	}
}

func TestScopedNames(t *testing.T) {
	for _, example := range []struct {
		text string
		want []string
	}{
		{`{"name": "@shop/cart", "dependencies": {"@shop\/kit": "1", "plain": "npm:@shop/old"}}`, []string{"@shop/cart", "@shop/kit"}},
		{`{"extends": ["@tsconfig/node20"], /* "@old/*" */ "paths": {"@/*": ["src/*"],},} // end`, []string{"@tsconfig/node20", "@/*"}},
		{"", nil},
		{strings.Repeat("[", 50_000) + `"@a"` + strings.Repeat("]", 50_000), []string{"@a"}},
		{strings.Repeat("[", 16<<20), nil},
	} {
		if got := ScopedNames(example.text); !slices.Equal(got, example.want) {
			t.Errorf("%.100s: got %q", example.text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, example := range examples {
		f.Add(example.file, example.text)
		f.Add(example.file, example.text[:len(example.text)/2])
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		data := []byte(text)
		_, _ = Parse(file, data) // Any text may be refused, but none may cause a panic.
		if string(data) != text {
			t.Errorf("the text became %q", data)
		}
		for _, name := range ScopedNames(text) {
			if !strings.HasPrefix(name, "@") {
				t.Errorf("%q has no scope", name)
			}
		}
	})
}
