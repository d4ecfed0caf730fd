package deps

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

// files maps paths to contents.
type files map[string]string

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes a folder with the files, all of them executable.
func (f files) write(t *testing.T) string {
	dir, tree := disk.Canonical(t.TempDir()), fstest.MapFS{}
	for name, content := range f {
		tree[name] = &fstest.MapFile{Data: []byte(content), Mode: 0o755}
	}
	check(t, os.CopyFS(dir, tree))
	return dir
}

func snapshotOf(t *testing.T, root string) *project.Snapshot {
	opened := project.Open(project.Options{Options: index.Options{Root: root, OneShot: true}, HistoryDir: t.TempDir()})
	t.Cleanup(func() { check(t, opened.Close()) })
	snapshot, err := opened.Snapshot(t.Context(), index.CurrentPaths)
	check(t, err)
	return snapshot
}

// pathWith returns a folder of programs with the given names, each of which is the script.
func pathWith(t *testing.T, script string, names ...string) string {
	programs := files{}
	for _, name := range names {
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
		programs[name] = "#!/bin/sh\n" + script
	}
	return programs.write(t)
}

func detect(t *testing.T, root string) []Project {
	programs := pathWith(t, "", "npm", "pnpm", "yarn", "bun", "uv", "poetry", "pdm", "pipenv", "python", "python3")
	projects, err := Detect(t.Context(), snapshotOf(t, root), []string{"PATH=" + programs})
	check(t, err)
	return projects
}

func wantEach(t *testing.T, projects []Project, describe func(Project) string, want ...string) {
	t.Helper()
	var got []string
	for _, p := range projects {
		got = append(got, describe(p))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, and not %q", got, want)
	}
}

func TestEachLockFileChoosesItsManager(t *testing.T) {
	for manifest, managers := range map[string][]manager{"package.json": nodeManagers, "pyproject.toml": pythonManagers} {
		tree, want := files{}, []string{}
		for at, m := range managers {
			for i, lockFile := range m.lockFiles {
				dir := fmt.Sprint(at, "-", i, "/")
				tree[dir+manifest], tree[dir+lockFile] = "", ""
				// The last manager gives way to all others.
				if last := managers[len(managers)-1]; last.name != m.name {
					tree[dir+last.lockFiles[0]] = ""
				}
				want = append(want, m.name+" "+lockFile)
			}
		}
		wantEach(t, detect(t, tree.write(t)), func(p Project) string { return p.Manager + " " + p.Evidence }, want...)
	}
}

func TestAManifestChoosesOnlyAmongTheKnownCommands(t *testing.T) {
	projects := detect(t, files{
		"a/package.json": `{"packageManager": "yarn@4 --other"}`, "a/pnpm-lock.yaml": "",
		"b/package.json": `{"packageManager": "./own@1"}`,
		"c/package.json": `{"packageManager": "uv@1"}`, "c/bun.lock": "",
		"d/pyproject.toml": "[tool.poetry]\nname = 'd'", "d/requirements.txt": "",
	}.write(t))
	wantEach(t, projects, func(p Project) string { return p.Command }, "yarn install", "npm install", "bun install", "poetry install")
}

func TestWhichFoldersAreProjects(t *testing.T) {
	const member = "[project]\nname = 'member'"
	for name, c := range map[string]struct {
		root string
		tree files
		want []string
	}{
		"both ecosystems in one folder": {"", files{"package.json": "{}", "Pipfile": "", "requirements.txt": ""}, []string{": npm install", ": pipenv install"}},
		"not what is installed, ignored or only configured": {"", files{
			"node_modules/a/package.json": "{}", ".ignore": "out", "out/package.json": "{}", "pyproject.toml": "[tool.ruff]", "b/package.json/c": "",
		}, nil},
		"not a member, unless it is excluded or has a lock file": {"", files{
			"package.json": `{"workspaces": ["apps/*", "!apps/b"]}`, "apps/a/package.json": "{}", "apps/b/package.json": "{}",
			"apps/c/package.json": "{}", "apps/c/yarn.lock": "",
		}, []string{": npm install", "apps/b: npm install", "apps/c: yarn install"}},
		"a stray in a pnpm workspace": {"", files{
			"pnpm-workspace.yaml": "packages: [a]", "a/package.json": "{}", "b/package.json": "{}", "b/pnpm-lock.yaml": "",
		}, []string{": pnpm install", "b: pnpm install --ignore-workspace"}},
		"not a member of a uv workspace, unless it is excluded": {"", files{
			"pyproject.toml": "[tool.uv.workspace]\nmembers = ['libs/*']\nexclude = ['libs/b']", "libs/a/pyproject.toml": member,
			"libs/b/pyproject.toml": member, "libs/b/pdm.lock": "",
		}, []string{": uv sync --inexact --all-packages", "libs/b: pdm install"}},
		"each member of a workspace above the root": {"apps", files{
			"package.json": `{"workspaces": ["apps/*"]}`, "yarn.lock": "", "apps/a/package.json": "{}",
			"pyproject.toml": "[tool.uv.workspace]\nmembers = ['apps/*']", "apps/b/pyproject.toml": member,
		}, []string{"a: yarn install", "b: uv sync --inexact"}},
	} {
		t.Run(name, func(t *testing.T) {
			wantEach(t, detect(t, filepath.Join(c.tree.write(t), c.root)), func(p Project) string { return p.Dir + ": " + p.Command }, c.want...)
		})
	}
}

// Each project needs two packages, in different ways. It is tried with none, one and both of them installed.
func TestTheStateCountsWhatIsMissing(t *testing.T) {
	for name, c := range map[string]struct {
		tree     files
		installs [2]files
	}{
		"a Node workspace": {
			files{"package.json": `{"workspaces": ["m"], "dependencies": {"a": "1"}}`, "m/package.json": `{"devDependencies": {"a": "1", "@s/b": "1"}}`},
			[2]files{{"node_modules/a/index.js": ""}, {"m/node_modules/@s/b/index.js": ""}},
		},
		"requirements that include each other": {
			files{"requirements.txt": "A.b\n-r more/dev.in\n-r absent.txt", "more/dev.in": "c_d\nC-D\n-r ../requirements.txt"},
			[2]files{{".venv/pyvenv.cfg": "", ".venv/lib/python3.13/site-packages/a_b-1.0.dist-info/RECORD": ""}, {".venv/lib/python3.13/site-packages/c.d.egg-link": ""}},
		},
		"a uv workspace": {
			files{
				"pyproject.toml":   "[tool.uv.workspace]\nmembers = ['m', 'n']",
				"m/pyproject.toml": "[project]\nname = 'built'\n[build-system]\nrequires = []", "n/pyproject.toml": "[project]\nname = 'virtual'\ndependencies = ['a']",
			},
			[2]files{{"venv/pyvenv.cfg": "", "venv/Lib/site-packages/a-1.dist-info/RECORD": ""}, {"venv/Lib/site-packages/built-1.dist-info/RECORD": ""}},
		},
		"a Pipfile": {
			files{"Pipfile": "[packages]\na = '*'\nb = '*'"},
			[2]files{{".venv/pyvenv.cfg": "", ".venv/Lib/site-packages/a.egg-info": ""}, {".venv/Lib/site-packages/b.egg-info": ""}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := c.tree.write(t)
			describe := func(p Project) string { return fmt.Sprint(p.State, " ", p.Missing, p.Problem) }
			wantEach(t, detect(t, root), describe, fmt.Sprint(capabilities.ProjectNeedsSetup, " 0"))
			for i, want := range []string{"stale 1", "ready 0"} {
				check(t, os.CopyFS(root, os.DirFS(c.installs[i].write(t))))
				wantEach(t, detect(t, root), describe, want)
			}
		})
	}
}

func TestABrokenManifestIsAProblem(t *testing.T) {
	for _, name := range []string{"package.json", "pyproject.toml", "Pipfile"} {
		projects := detect(t, files{name: "{["}.write(t))
		if len(projects) != 1 || projects[0].State != capabilities.ProjectNeedsSetup || !strings.HasPrefix(projects[0].Problem, name+" cannot be read: ") {
			t.Errorf("%s: got %+v", name, projects)
		}
	}
}

func TestAManagerMustBeInAnAbsoluteFolderOfTheClientsPath(t *testing.T) {
	programs := pathWith(t, "", "npm")
	snapshot := snapshotOf(t, files{"a/package.json": `{"dependencies": {"a": "1"}}`, "b/package.json": "{}"}.write(t))
	t.Setenv("PATH", programs)
	t.Chdir(filepath.Dir(programs))
	projects, err := Detect(t.Context(), snapshot, []string{"PATH=" + filepath.Base(programs), "MANPATH=" + programs})
	check(t, err)
	wantEach(t, projects, func(p Project) string { return string(p.State) }, "unsupported", "ready")
}

func TestTheStateAndTheListOfPackagesUseOneEnvironment(t *testing.T) {
	snapshot := snapshotOf(t, files{
		"requirements.txt": "kit", "own-env/pyvenv.cfg": "",
		// An environment that was upgraded keeps the folder of its former Python.
		"own-env/lib/python3.9/site-packages/old-1.dist-info/RECORD":  "old.py,,",
		"own-env/lib/python3.13/site-packages/kit-2.dist-info/RECORD": "kit.py,,",
	}.write(t))
	wantEach(t, detect(t, snapshot.Root()), func(p Project) string { return string(p.State) }, "ready")
	found := Find(t.Context(), &project.Inputs{Snapshot: snapshot}, places.User{Home: t.TempDir(), Getenv: func(string) string { return "" }})
	if len(found.All) != 1 || found.All[0].Name != "kit" || found.All[0].Version != "2" {
		t.Errorf("got %+v", found.All)
	}
}
