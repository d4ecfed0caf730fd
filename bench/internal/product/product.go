// Package product drives the mentionls binary from outside, as its users do.
package product

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Install is a binary, and the folder that it stores everything in.
type Install struct {
	Binary, Home string
	Daemon       bool
	// Poll turns file events off, as on a system that has none.
	Poll bool
}

// WithDaemon returns the same install, served by its daemon.
func (in Install) WithDaemon() Install {
	in.Daemon = true
	return in
}

// Command returns a command of the binary.
func (in Install) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, in.Binary, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "MENTIONLS_") })
	cmd.Env = append(cmd.Env, "MENTIONLS_HOME="+in.Home)
	if !in.Daemon {
		cmd.Env = append(cmd.Env, "MENTIONLS_NO_DAEMON=1")
	}
	if in.Poll {
		cmd.Env = append(cmd.Env, "MENTIONLS_WATCH=poll")
	}
	return cmd
}

// Stop ends the install's daemon, even after an interrupt.
func (in Install) Stop(ctx context.Context) error {
	if output, err := in.WithDaemon().Command(context.WithoutCancel(ctx), "stop").CombinedOutput(); err != nil {
		return fmt.Errorf("stopping the daemon: %w: %s", err, output)
	}
	return nil
}

// StageEnds reads from the log when a process first finished each stage of indexing.
func (in Install) StageEnds(pid int) (map[string]time.Time, error) {
	file, err := os.Open(filepath.Join(in.Home, "logs", "mentionls.log"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	ends := map[string]time.Time{}
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		var line struct {
			TS, Stage string
			PID       int
		}
		if err := json.Unmarshal(lines.Bytes(), &line); err != nil {
			return nil, fmt.Errorf("reading the log: %w", err)
		}
		if _, seen := ends[line.Stage]; line.PID == pid && line.Stage != "" && !seen {
			if ends[line.Stage], err = time.Parse("2006-01-02T15:04:05.000Z0700", line.TS); err != nil {
				return nil, fmt.Errorf("reading the log: %w", err)
			}
		}
	}
	return ends, lines.Err()
}

// Run runs a command that must succeed, and returns the processor time that it and its children used.
func (in Install) Run(ctx context.Context, args ...string) (time.Duration, error) {
	cmd := in.Command(ctx, args...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s: %w: %s", cmd, err, output)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

// StoredBytes returns the space that a stage's files take in the caches, or for "*" that of all. A file with several hard links counts once.
func (in Install) StoredBytes(ctx context.Context, stage string) (bytes int64, err error) {
	const script = `find "$1" -path "*/index/*" -name "$2" -prune -exec du --summarize --total --block-size=1 {} + | tail -n 1`
	output, err := exec.CommandContext(ctx, "sh", "-c", script, "sh", filepath.Join(in.Home, "cache"), stage).Output()
	if _, absent := fmt.Sscan(string(output), &bytes); absent != nil {
		return 0, errors.Join(fmt.Errorf("%s holds no stored %s", in.Home, stage), err)
	}
	return bytes, nil
}
