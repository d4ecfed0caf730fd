package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Tracked is the paths in a repository's index: sorted, each ending in NUL.
// Searching git's output in place costs nothing to set up.
type Tracked string

// Tracked lists the index, or just what it has at and below the given paths.
func (r Repo) Tracked(ctx context.Context, paths ...string) (Tracked, error) {
	out, err := r.run(ctx, append([]string{"ls-files", "-z", "--"}, paths...)...)
	return Tracked(out), err
}

// from returns the paths from the first that does not sort before path.
func (t Tracked) from(path string) string {
	low, high := 0, len(t)
	for low < high {
		start := low + strings.LastIndexByte(string(t[low:(low+high)/2]), 0) + 1
		end := start + strings.IndexByte(string(t[start:]), 0)
		if string(t[start:end]) < path {
			low = end + 1
		} else {
			high = start
		}
	}
	return string(t[low:])
}

// Has reports whether path is tracked, or is a folder with something tracked below it.
func (t Tracked) Has(path string) bool {
	return strings.HasPrefix(t.from(path), path+"\x00") || strings.HasPrefix(t.from(path+"/"), path+"/")
}

// Differences lists the paths that only one of the two has.
func (t Tracked) Differences(other Tracked) []string {
	var differing []string
	for a, b := string(t), string(other); a != "" || b != ""; {
		x, restA, _ := strings.Cut(a, "\x00")
		y, restB, _ := strings.Cut(b, "\x00")
		switch {
		case x == y:
			a, b = restA, restB
		case b == "" || a != "" && x < y:
			differing, a = append(differing, x), restA
		default:
			differing, b = append(differing, y), restB
		}
	}
	return differing
}

// IgnoreSettings is what git's config says about ignoring.
type IgnoreSettings struct {
	ExcludesFile string
	IgnoreCase   bool
}

// IgnoreSettings reads the config. It returns git's defaults along with any error.
func (r Repo) IgnoreSettings(ctx context.Context) (IgnoreSettings, error) {
	found, err := r.config(ctx, `^core\.(excludesfile|ignorecase)$`, "--path")
	settings := IgnoreSettings{ExcludesFile: found["core.excludesfile"], IgnoreCase: found["core.ignorecase"] == "true"}
	if settings.ExcludesFile == "" {
		settings.ExcludesFile = filepath.Join(userFolder(), "ignore")
	} else if !filepath.IsAbs(settings.ExcludesFile) {
		settings.ExcludesFile = filepath.Join(r.Top, settings.ExcludesFile)
	}
	return settings, err
}

// ConfigFiles lists the files whose change may change IgnoreSettings.
func (r Repo) ConfigFiles() []string {
	home, _ := os.UserHomeDir()
	return []string{filepath.Join(r.Common, "config"), filepath.Join(home, ".gitconfig"), filepath.Join(userFolder(), "config")}
}

// IndexFile is the file whose change may change Tracked.
func (r Repo) IndexFile() string { return filepath.Join(r.Dir, "index") }

// HeadFiles lists the files that change when HEAD moves.
func (r Repo) HeadFiles() []string {
	return []string{filepath.Join(r.Dir, "HEAD"), filepath.Join(r.Dir, "logs", "HEAD")}
}

func userFolder() string {
	if config := os.Getenv("XDG_CONFIG_HOME"); config != "" {
		return filepath.Join(config, "git")
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".config", "git")
}
