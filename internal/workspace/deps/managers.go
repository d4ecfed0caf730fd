// Package deps finds the Node and Python projects of a workspace, tells whether their dependencies are installed,
// and installs them. The files called packages*.go find where each dependency lies, for Go and Rust as well.
//
// A project's files choose its package manager from the table in managers.go. A
// command always comes from that table, never from a repository's text, and runs with no shell.
package deps

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The ecosystems.
const (
	node   = "node"
	python = "python"
	golang = "go"
	rust   = "rust"
)

// virtualEnv is the folder in which a Python project's packages are installed.
const virtualEnv = ".venv"

// manager is a package manager.
type manager struct {
	name string
	// lockFiles are the files that choose it, in order of preference.
	lockFiles []string
	// steps are its commands. A program with a slash is a path in the project.
	steps [][]string
	// env has it install inside the project, where the result can be seen.
	env []string
}

var nodeManagers = []manager{
	{name: "pnpm", lockFiles: []string{"pnpm-lock.yaml", "pnpm-workspace.yaml"}, steps: [][]string{{"pnpm", "install"}}},
	{name: "yarn", lockFiles: []string{"yarn.lock"}, steps: [][]string{{"yarn", "install"}}},
	{name: "bun", lockFiles: []string{"bun.lock", "bun.lockb"}, steps: [][]string{{"bun", "install"}}},
	{name: "npm", lockFiles: []string{"package-lock.json", "npm-shrinkwrap.json"}, steps: [][]string{{"npm", "install"}}},
}

var pythonManagers = []manager{
	// Without --inexact, uv removes the packages of the extras and groups that the user installed.
	{name: "uv", lockFiles: []string{"uv.lock"}, steps: [][]string{{"uv", "sync", "--inexact"}}, env: []string{"UV_PROJECT_ENVIRONMENT=" + virtualEnv}},
	{name: "poetry", lockFiles: []string{"poetry.lock"}, steps: [][]string{{"poetry", "install"}}, env: []string{"POETRY_VIRTUALENVS_IN_PROJECT=true"}},
	{name: "pdm", lockFiles: []string{"pdm.lock"}, steps: [][]string{{"pdm", "install"}}, env: []string{"PDM_VENV_IN_PROJECT=true"}},
	{name: "pipenv", lockFiles: []string{"Pipfile.lock", "Pipfile"}, steps: [][]string{{"pipenv", "install"}}, env: []string{"PIPENV_VENV_IN_PROJECT=1"}},
}

// pip returns the manager that installs what the arguments name into the project's own environment.
func pip(arguments ...string) manager {
	system, own := "python3", virtualEnv+"/bin/python"
	if runtime.GOOS == "windows" {
		system, own = "python", virtualEnv+"/Scripts/python.exe"
	}
	return manager{name: "pip", steps: [][]string{{system, "-m", "venv", virtualEnv}, append([]string{own, "-m", "pip", "install"}, arguments...)}}
}

// managerNamed returns the manager with a name, or else the zero value.
func managerNamed(managers []manager, name string) manager {
	if at := slices.IndexFunc(managers, func(m manager) bool { return m.name == name }); at >= 0 {
		return managers[at]
	}
	return manager{}
}

// with returns the manager with one more argument to its only command.
func (m manager) with(argument string) manager {
	m.steps = [][]string{append(slices.Clone(m.steps[0]), argument)}
	return m
}

// command writes the steps as a person would type them.
func (m manager) command() string {
	lines := make([]string, len(m.steps))
	for i, step := range m.steps {
		lines[i] = strings.Join(step, " ")
	}
	return strings.Join(lines, " && ")
}

// lookPath finds a program on the PATH of env, which is the client's and not this process's.
// It skips relative folders, which would let a repository supply the program.
func lookPath(program string, env []string) (string, bool) {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if name != "PATH" && (runtime.GOOS != "windows" || !strings.EqualFold(name, "PATH")) {
			continue
		}
		for _, dir := range filepath.SplitList(value) {
			if found, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
				return found, true
			}
		}
	}
	return "", false
}
