package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// IgnoreSettings is what git's config says about ignoring.
type IgnoreSettings struct {
	ExcludesFile string
	IgnoreCase   bool
}

// IgnoreSettings reads the config. It returns git's defaults along with any error.
func (r Repo) IgnoreSettings(ctx context.Context) (IgnoreSettings, error) {
	found, err := r.config(ctx, `^core\.(excludesfile|ignorecase)$`)
	settings := IgnoreSettings{ExcludesFile: found["core.excludesfile"], IgnoreCase: isTrue(found["core.ignorecase"])}
	if strings.HasPrefix(settings.ExcludesFile, "~") || strings.HasPrefix(settings.ExcludesFile, "%(") {
		// Git expands such a path on request, but then refuses any key that has no value.
		found, err = r.config(ctx, `^core\.excludesfile$`, "--path")
		settings.ExcludesFile = found["core.excludesfile"]
	}
	if settings.ExcludesFile == "" {
		settings.ExcludesFile = filepath.Join(userFolder(), "ignore")
	} else if !filepath.IsAbs(settings.ExcludesFile) {
		settings.ExcludesFile = filepath.Join(r.Top, settings.ExcludesFile)
	}
	return settings, err
}

// isTrue reads a Boolean value as git does.
func isTrue(value string) bool {
	number, _ := strconv.Atoi(value)
	value = strings.ToLower(value)
	return number != 0 || value == "true" || value == "yes" || value == "on"
}

// ConfigFiles lists the files whose change may change [Repo.IgnoreSettings].
func (r Repo) ConfigFiles() []string {
	home, _ := os.UserHomeDir()
	return []string{filepath.Join(r.Common, "config"), filepath.Join(home, ".gitconfig"), filepath.Join(userFolder(), "config")}
}

func userFolder() string {
	if config := os.Getenv("XDG_CONFIG_HOME"); config != "" {
		return filepath.Join(config, "git")
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".config", "git")
}
