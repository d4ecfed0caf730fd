// Package places says where mentionls keeps a user's settings, caches, history, models, logs and sockets.
// Package quick runs before most packages are initialised, so this one imports little.
package places

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// HomeVariable names the environment variable that gathers every place under one folder.
const HomeVariable = "MENTIONLS_HOME"

const product = "mentionls"

// Places are absolute paths. None of them need exist yet.
type Places struct {
	// Home is the folder that HomeVariable names, or empty.
	Home string
	// Config is the user's config.toml.
	Config string
	// Cache holds a folder of disposable indexes for each root.
	Cache string
	// Spool holds the local copies of outside sources' resources.
	Spool string
	// History holds the user's own data, which is never cleaned up.
	History string
	// Trash holds the entries that were deleted through mentionls, until they expire.
	Trash string
	// Drafts holds the prompt that the page of "mentionls serve" was left with, for each root.
	Drafts string
	// Models holds the models that the user installed for search.
	Models string
	// Logs holds the log and its predecessors.
	Logs string
	// Run holds the daemons' sockets and locks.
	Run string
}

// Find returns the places of the current user. userHome is asked only if HomeVariable is not set.
func Find(userHome func() (string, error)) (Places, error) {
	if home := os.Getenv(HomeVariable); home != "" {
		home, err := filepath.Abs(home)
		if err != nil {
			return Places{}, fmt.Errorf("locating %s: %w", HomeVariable, err)
		}
		return In(home), nil
	}
	home, err := userHome()
	if err != nil {
		return Places{}, err
	}
	return usual(runtime.GOOS, home, os.Getenv), nil
}

// In returns the places when all are in one folder, as HomeVariable has them.
func In(home string) Places {
	found := under(home, home, home)
	found.Home = home
	return found
}

// Log is the file that is being logged to.
func (p Places) Log() string { return filepath.Join(p.Logs, product+".log") }

// Private lists what no workspace may index or read. It names the parts of
// Home and not Home itself, which may hold a workspace too.
func (p Places) Private() []string {
	return []string{p.Config, p.Cache, p.Spool, p.History, p.Trash, p.Drafts, p.Models, p.Logs, p.Run}
}

func usual(system, home string, getenv func(string) string) Places {
	base := func(variable, fallback string) string {
		// The XDG specification says to ignore a relative path.
		if dir := getenv(variable); filepath.IsAbs(dir) {
			return filepath.Join(dir, product)
		}
		return filepath.Join(home, filepath.FromSlash(fallback), product)
	}
	switch system {
	case "windows":
		local := base("LocalAppData", "AppData/Local")
		return under(base("AppData", "AppData/Roaming"), local, local)
	case "darwin":
		const support = "Library/Application Support"
		return under(base("XDG_CONFIG_HOME", support), base("XDG_CACHE_HOME", "Library/Caches"), base("XDG_STATE_HOME", support))
	}
	return under(base("XDG_CONFIG_HOME", ".config"), base("XDG_CACHE_HOME", ".cache"), base("XDG_STATE_HOME", ".local/state"))
}

// under lays out the three base folders. Sockets are not in XDG_RUNTIME_DIR,
// because a login and a cron job of one user would then find different daemons.
func under(config, cache, state string) Places {
	return Places{
		Config:  filepath.Join(config, "config.toml"),
		Cache:   filepath.Join(cache, "cache"),
		Spool:   filepath.Join(cache, "spool"),
		Run:     filepath.Join(cache, "run"),
		History: filepath.Join(state, "history"),
		Trash:   filepath.Join(state, "trash"),
		Drafts:  filepath.Join(state, "drafts"),
		Models:  filepath.Join(state, "models"),
		Logs:    filepath.Join(state, "logs"),
	}
}
