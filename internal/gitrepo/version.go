package gitrepo

import (
	"context"
	"fmt"
	"os/exec"
	"sync"

	"github.com/mentionls/mentionls/internal/disk"
)

// The oldest git that is supported is the first whose rev-parse takes --end-of-options.
const oldestMajor, oldestMinor = 2, 30

// Installed reports whether git is on the PATH.
func Installed() bool {
	_, err := exec.LookPath("git")
	return err == nil
}

// executable identifies one build of git, so that an upgrade is noticed without a restart.
type executable struct {
	path  string
	stamp disk.Stamp
}

// versionErrors maps an executable to the outcome of checkVersion.
var versionErrors sync.Map

// checkVersion returns an error if the git at path is too old. A version that it cannot read passes.
func checkVersion(ctx context.Context, path string) error {
	key := executable{path, disk.StampOf(path)}
	if known, ok := versionErrors.Load(key); ok {
		err, _ := known.(error)
		return err
	}
	out, _ := exec.CommandContext(ctx, path, "version").Output()
	var major, minor int
	var tooOld error
	if n, _ := fmt.Sscanf(string(out), "git version %d.%d", &major, &minor); n == 2 && (major < oldestMajor || major == oldestMajor && minor < oldestMinor) {
		tooOld = fmt.Errorf("git %d.%d is too old, as mentionls needs %d.%d or later: upgrade git", major, minor, oldestMajor, oldestMinor)
	}
	if ctx.Err() == nil {
		versionErrors.Store(key, tooOld)
	}
	return tooOld
}
