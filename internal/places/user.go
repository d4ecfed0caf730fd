package places

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// OwnVariables are the environment variables that move the places of mentionls.
var OwnVariables = []string{HomeVariable, "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"}

// User holds what it takes to find another program's settings.
type User struct {
	// Dir is the folder from which a relative path in a variable counts. If it is empty, such a variable is ignored.
	Home, Dir string
	Getenv    func(name string) string
}

// Place says where another program keeps a file or a folder. The zero value is nowhere.
type Place struct {
	// Variable names the environment variable that holds the path. Without it, the path is
	// Default, which is absolute or counts from the home folder. Below is joined to either.
	Variable, Default, Below string
}

// Path returns where a place is for this user, or "" if it is nowhere.
func (u User) Path(place Place) string {
	from, path := u.Dir, u.Getenv(place.Variable)
	if path == "" || from == "" && !filepath.IsAbs(path) {
		from, path = u.Home, place.Default
	}
	switch {
	case path == "":
		return ""
	case filepath.IsAbs(path):
		return filepath.Join(path, place.Below)
	}
	return filepath.Join(from, path, place.Below)
}

// BySystem returns the value for the system that this program runs on.
func BySystem[T comparable](unix, darwin, windows T) T {
	return cmp.Or(map[string]T{"darwin": darwin, "windows": windows}[runtime.GOOS], unix)
}

// settingsWords are the words, between underscores, by which a variable's name shows that it locates or holds settings.
// Package quick cannot wait for package agents to be initialised, so a test there holds each agent's variables to these.
var settingsWords = []string{"HOME", "DIR", "PATH", "CONFIG", "PERMISSION"}

// PackageVariables are the variables that say where package managers keep what they install.
var PackageVariables = []string{
	"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "CARGO_HOME", "GOENV", "GOMODCACHE", "GOPATH",
	"VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT", "POETRY_VIRTUALENVS_PATH", "WORKON_HOME",
}

// CallerEnv returns the part of this process's environment from which a daemon finds the rules that bind it, and its packages.
func CallerEnv() (env []string) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		isOfSettings := slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool { return slices.Contains(settingsWords, word) })
		if isOfSettings || slices.Contains(PackageVariables, name) {
			env = append(env, name+"="+value)
		}
	}
	home, _ := os.UserHomeDir() // Without one, the daemon's own serves.
	return append(env, "HOME="+home)
}
