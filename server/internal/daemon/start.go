package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/process"
	"github.com/mentionls/mentionls/server/internal/home"
)

// startTimeout bounds the start of a daemon, its wait for a predecessor included.
const startTimeout = predecessorTimeout + 2*time.Second

// reach connects to the daemon at addr, and starts it if none is listening.
func (c *Client) reach(ctx context.Context, addr address) (net.Conn, error) {
	if conn, err := addr.dial(ctx); err == nil {
		return conn, nil
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	lock, err := home.LockExclusive(ctx, addr.startLock())
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	if conn, err := addr.dial(ctx); err == nil {
		return conn, nil // Another client started it meanwhile.
	}
	if err := start(ctx, c.executable, c.places); err != nil {
		return nil, fmt.Errorf("starting the daemon: %w", err)
	}
	return addr.dial(ctx)
}

// start runs a daemon that keeps nothing of this process, and returns once it listens.
func start(ctx context.Context, executable string, at places.Places) error {
	ready, signal, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ready.Close()
	cmd := exec.Command(executable, Command)
	cmd.Dir = filepath.VolumeName(executable) + string(filepath.Separator)
	cmd.Env = environment(os.Environ(), at)
	cmd.Stdout = signal
	process.Detach(cmd)
	err = cmd.Start()
	signal.Close()
	if err != nil {
		return err
	}
	// The daemon may outlive this process, so nothing waits for the goroutine that reaps it.
	go func() { _ = cmd.Wait() }()

	defer context.AfterFunc(ctx, func() { ready.Close() })()
	_, err = ready.Read(make([]byte, 1))
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("it ended before it listened")
	case err != nil:
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// environment returns the daemon's environment. The daemon serves every repository,
// so the variables with which git points a hook at one repository are dropped.
func environment(inherited []string, at places.Places) []string {
	local := []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_CONFIG_PARAMETERS",
		"PWD", "OLDPWD", places.HomeVariable,
	}
	kept := slices.DeleteFunc(inherited, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(local, name)
	})
	if at.Home != "" {
		// As inherited, it may be relative to a folder that the daemon is not in.
		kept = append(kept, places.HomeVariable+"="+at.Home)
	}
	return kept
}
