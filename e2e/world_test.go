//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// timeout bounds every wait, so that a hang fails its own test. It is no measure of speed.
const timeout = 90 * time.Second

// world is a user's machine in miniature: a workspace, a home, and the program on the PATH.
type world struct {
	t *testing.T
	// parent holds root, the workspace, and home, the MENTIONLS_HOME.
	parent, root, home string
	env                []string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	must(t, buildProgram())
	// Not t.TempDir: the test's name in the path would be text for queries to match.
	parent, err := os.MkdirTemp("", "case")
	must(t, err)
	parent, err = filepath.EvalSymlinks(parent)
	must(t, err)
	w := &world{t: t, parent: parent, root: parent + "/ws", home: parent + "/home/mentionls"}
	must(t, errors.Join(os.Mkdir(w.root, 0o755), os.Mkdir(parent+"/home", 0o755)))
	w.env = []string{
		"PATH=" + binDir + ":" + os.Getenv("PATH"), "LANG=C.UTF-8", "HOME=" + parent + "/home", "MENTIONLS_HOME=" + w.home,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com",
		"GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com",
	}
	t.Cleanup(func() {
		if stopped := w.shell("cd / && mentionls stop"); stopped.exit != 0 {
			t.Errorf("mentionls stop: %s", stopped.stderr)
		}
		if crash, _ := os.ReadFile(w.home + "/logs/crash.log"); len(crash) > 0 {
			t.Errorf("the daemon crashed:\n%.4000s", crash)
		}
		must(t, os.RemoveAll(parent))
	})
	return w
}

// eachMode runs a test in parallel with the daemon and without.
func eachMode(t *testing.T, test func(*testing.T, *world)) {
	for _, mode := range []string{"daemon", "alone"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			if mode == "alone" {
				w.setenv("MENTIONLS_NO_DAEMON=1")
			}
			test(t, w)
		})
	}
}

func (w *world) setenv(assignment string) { w.env = append(w.env, assignment) }

// write makes a file, given its path from the root.
func (w *world) write(name, content string) {
	w.t.Helper()
	path := filepath.Join(w.root, name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(w.t, os.WriteFile(path, []byte(content), 0o644))
}

// command prepares a bash script to run in the workspace, or above it while that is gone.
func (w *world) command(ctx context.Context, script string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "bash", "-c", script)
	cmd.Dir, cmd.Env = w.root, w.env
	if _, err := os.Stat(w.root); err != nil {
		cmd.Dir = w.parent
	}
	// Whatever keeps the script's pipes open after its end, as a careless daemon would, is an error.
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

type outcome struct {
	exit           int
	stdout, stderr string
}

// shell runs a script. It may be called from any goroutine.
func (w *world) shell(script string) outcome {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := w.command(ctx, script)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || ctx.Err() != nil {
		w.t.Errorf("%.200s: %v", script, errors.Join(err, ctx.Err()))
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// run returns the output of a script that must succeed.
func (w *world) run(script string) string {
	w.t.Helper()
	done := w.shell(script)
	if done.exit != 0 {
		w.t.Fatalf("%.200s: exit %d\n%s", script, done.exit, done.stderr)
	}
	return done.stdout
}

// result is the outcome as a scenario sees it.
func (o outcome) result() map[string]any {
	lines, decoded := []any{}, []any{}
	for line := range strings.Lines(o.stdout) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
		var value any
		if json.Unmarshal([]byte(line), &value) == nil {
			decoded = append(decoded, value)
		}
	}
	result := map[string]any{"exit": float64(o.exit), "stdout": o.stdout, "stderr": o.stderr, "lines": lines}
	if len(decoded) == len(lines) {
		result["json"] = decoded
	}
	return result
}
