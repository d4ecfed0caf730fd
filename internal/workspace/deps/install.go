package deps

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/process"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/internal/tasks"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

const (
	// timeLimit is how long one project's install may run.
	timeLimit = 10 * time.Minute
	// maxRunning limits the installs that run at one time. The others wait their turn.
	maxRunning = 2
)

// job names the install of one project.
type job struct{ abs, ecosystem string }

// Installer runs the installs of all the connections of a process. It is safe for concurrent use.
type Installer struct {
	slots *semaphore.Weighted
	work  *tasks.Group

	mu       sync.Mutex
	running  map[job]bool
	failures map[job]string
}

// NewInstaller returns an installer with nothing running.
func NewInstaller() *Installer {
	return &Installer{slots: semaphore.NewWeighted(maxRunning), work: tasks.New(), running: map[job]bool{}, failures: map[job]string{}}
}

// Close stops the installs that are running, and waits for them.
func (in *Installer) Close() { in.work.Close() }

// List is [Detect], and also says which projects are being installed, and why an install failed.
func (in *Installer) List(ctx context.Context, snapshot *project.Snapshot, env []string) ([]capabilities.Project, error) {
	// The jobs are noted before the disk is read, so one that ends meanwhile is not reported as half done.
	in.mu.Lock()
	running, failures := maps.Clone(in.running), maps.Clone(in.failures)
	in.mu.Unlock()
	found, err := Detect(ctx, snapshot, env)
	projects := make([]capabilities.Project, len(found))
	for i, p := range found {
		if key := (job{p.abs, p.Ecosystem}); running[key] {
			p.State, p.Missing = capabilities.ProjectInstalling, 0
		} else if failures[key] != "" {
			p.Problem = failures[key]
		}
		projects[i] = p.Project
	}
	return projects, err
}

// Start installs a project in the background, with the client's environment. It
// reports false for a project that is ready, unsupported or already being installed.
func (in *Installer) Start(p Project, env []string) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	key := job{p.abs, p.Ecosystem}
	// An install can fail after the declared packages are on disk, as in a script, and may then be tried again.
	done := p.State == capabilities.ProjectReady && in.failures[key] == ""
	if done || in.running[key] || p.State == capabilities.ProjectUnsupported {
		return false
	}
	delete(in.failures, key)
	in.running[key] = in.work.Go(func(ctx context.Context) {
		err := in.install(ctx, p, env)
		in.mu.Lock()
		defer in.mu.Unlock()
		delete(in.running, key)
		if err != nil {
			in.failures[key] = err.Error()
		}
	})
	return in.running[key]
}

func (in *Installer) install(ctx context.Context, p Project, env []string) error {
	if err := in.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer in.slots.Release(1)
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	// An environment that is active in the client's shell would get the packages in place of the project's own.
	env = slices.DeleteFunc(slices.Concat(env, p.manager.env), func(variable string) bool { return strings.HasPrefix(variable, "VIRTUAL_ENV=") })
	for _, step := range p.manager.steps {
		var log process.Tail
		err := run(ctx, p.abs, step, env, &log)
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = fmt.Errorf("it was stopped after %v", timeLimit)
		}
		if err != nil {
			// Managers print the addresses of registries, with their passwords.
			output, _ := secret.MaskString(log.String(), secret.Prose)
			return fmt.Errorf("%s failed: %w\n%s", strings.Join(step, " "), err, output)
		}
	}
	return nil
}

func run(ctx context.Context, dir string, step, env []string, log *process.Tail) error {
	program, found := filepath.Join(dir, step[0]), true
	if !strings.Contains(step[0], "/") {
		program, found = lookPath(step[0], env)
	}
	if !found {
		return exec.ErrNotFound
	}
	cmd := exec.CommandContext(ctx, program, step[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, log, log
	// A script may leave a process behind that holds the output open.
	cmd.WaitDelay = 2 * time.Second
	process.StopWithChildren(cmd)
	if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}
