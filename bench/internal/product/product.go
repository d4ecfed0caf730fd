// Package product drives the mentionls binary from outside, as its users do.
package product

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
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

// CacheBytes returns the space that the caches take, in which a file with several hard links counts once.
func (in Install) CacheBytes(ctx context.Context) (bytes int64, err error) {
	output, err := exec.CommandContext(ctx, "du", "--summarize", "--block-size=1", filepath.Join(in.Home, "cache")).Output()
	if err == nil {
		_, err = fmt.Sscan(string(output), &bytes)
	}
	return bytes, err
}

// StoredBytes returns the size of what a stage has stored for the install's one root.
func (in Install) StoredBytes(stage string) (sum int64, err error) {
	err = fs.WalkDir(os.DirFS(filepath.Join(in.Home, "cache")), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains(strings.Split(path, "/"), stage) {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			sum += info.Size()
		}
		return err
	})
	if err == nil && sum == 0 {
		err = fmt.Errorf("%s holds no stored %s", in.Home, stage)
	}
	return sum, err
}
