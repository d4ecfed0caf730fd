package restrict

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
)

// The agents that refuse some files by default. Those defaults bind no other caller.
const (
	Gemini   = "gemini"
	Opencode = "opencode"
	Zed      = "zed"
)

// Caller is whoever reads. The zero value is this process, on no agent's behalf.
type Caller struct {
	// Agent names the calling agent, if one is calling. Some have defaults of their own.
	Agent string
	// Dir is the absolute folder that the agent was started in. It counts if it lies below the root.
	Dir string
	// Env holds the caller's variables, as NAME=VALUE. They say where the user's settings of each agent are.
	Env []string
}

func (c Caller) getenv(name string) string {
	if c.Env == nil {
		return os.Getenv(name)
	}
	for _, variable := range slices.Backward(c.Env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Home returns the caller's home folder, without symlinks.
func (c Caller) Home() string {
	own, _ := os.UserHomeDir() // Without one, no settings of the user's are found.
	return disk.RealPathAsFarAsExists(cmp.Or(c.getenv("HOME"), own))
}

// path returns the place that a variable names, or else one below the home folder.
func (c Caller) path(variable, belowHome string) string {
	switch value := c.getenv(variable); {
	case filepath.IsAbs(value):
		return filepath.Clean(value)
	case value != "" && c.Dir != "":
		return filepath.Join(c.Dir, value)
	case belowHome == "":
		return ""
	}
	return filepath.Join(c.Home(), belowHome)
}

// start returns the folder from which the agent reads the patterns of the user's settings.
func (c Caller) start(root string) string {
	if dir := disk.RealPathAsFarAsExists(c.Dir); c.Agent != "" && strings.HasPrefix(slashed(dir), slashed(root)) {
		return slashed(dir)
	}
	return slashed(root)
}

// Key is the same for two callers with one home folder if the same rules bind them in a root. For most it is "".
func (c Caller) Key(root string) string {
	var differences []string
	if slices.Contains([]string{Gemini, Opencode, Zed}, c.Agent) {
		differences = append(differences, c.Agent)
	}
	if start := c.start(root); start != slashed(root) {
		differences = append(differences, start[len(slashed(root)):])
	}
	for _, name := range places.AgentVariables {
		value := c.getenv(name)
		if value != "" && !strings.HasPrefix(strings.TrimSpace(value), "{") {
			value = c.path(name, "")
		}
		if value != "" && (name != "XDG_CONFIG_HOME" || disk.RealPathAsFarAsExists(value) != filepath.Join(c.Home(), ".config")) {
			differences = append(differences, name+"="+value)
		}
	}
	if differences == nil {
		return ""
	}
	// A variable may hold a whole config, keys included.
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(differences, "\x00"))))
}

// bySystem returns the folder in which an administrator keeps a program's settings.
func bySystem(linux, darwin, windows string) string {
	return cmp.Or(map[string]string{"darwin": darwin, "windows": windows}[runtime.GOOS], linux)
}
