//go:build unix

package deps

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

const needsOne = `{"dependencies": {"a": "1"}}`

// scene is a workspace whose package managers are one shell script.
type scene struct {
	*Installer
	t        *testing.T
	root     string
	snapshot *project.Snapshot
	env      []string
}

func newScene(t *testing.T, tree files, script string) *scene {
	s := &scene{Installer: NewInstaller(), t: t, root: tree.write(t)}
	s.snapshot = snapshotOf(t, s.root)
	s.env = []string{"PATH=" + pathWith(t, "PATH=/usr/bin:/bin\n"+script, "npm", "uv"), "VIRTUAL_ENV=/elsewhere", "CLIENT=yes"}
	t.Cleanup(s.Close)
	return s
}

// startAll returns how many installs began.
func (s *scene) startAll() (started int) {
	projects, err := Detect(s.t.Context(), s.snapshot, s.env)
	check(s.t, err)
	for _, p := range projects {
		if s.Start(p, s.env) {
			started++
		}
	}
	return started
}

func (s *scene) finished() (projects []capabilities.Project) {
	waittest.Until(s.t, "the installs to end", func() bool {
		var err error
		projects, err = s.List(s.t.Context(), s.snapshot, s.env)
		check(s.t, err)
		return !slices.ContainsFunc(projects, func(p capabilities.Project) bool { return p.State == capabilities.ProjectInstalling })
	})
	return projects
}

func (s *scene) count(pattern string) int {
	matches, err := filepath.Glob(filepath.Join(s.root, pattern))
	check(s.t, err)
	return len(matches)
}

func TestAnInstallHasTheClientsEnvironmentButNotItsVirtualOne(t *testing.T) {
	t.Setenv("SERVER", "yes")
	s := newScene(t, files{"api/pyproject.toml": "", "api/uv.lock": ""}, `echo "$*|$CLIENT|$SERVER|$VIRTUAL_ENV|$UV_PROJECT_ENVIRONMENT" >seen`)
	s.startAll()
	s.finished()
	if seen, err := os.ReadFile(filepath.Join(s.root, "api/seen")); string(seen) != "sync --inexact|yes|||.venv\n" {
		t.Errorf("got %q, %v", seen, err)
	}
}

func TestAFailedInstallSaysWhyAndMayBeTriedAgain(t *testing.T) {
	s := newScene(t, files{"package.json": needsOne}, "[ -d node_modules ] && exit; mkdir -p node_modules/a; echo a script broke >&2; exit 3")
	s.startAll()
	if got := s.finished()[0].Problem; !strings.HasPrefix(got, "npm install failed") || !strings.HasSuffix(got, "a script broke") {
		t.Errorf("the problem is %q", got)
	}
	if started, after := s.startAll(), s.finished()[0]; started != 1 || after.State != capabilities.ProjectReady || after.Problem != "" {
		t.Errorf("the second try started %d, and left %+v", started, after)
	}
	if s.startAll() != 0 {
		t.Error("a ready project was installed again")
	}
}

func TestInstallsWaitTheirTurnAndEachRunsOnce(t *testing.T) {
	s := newScene(t, files{"a/package.json": needsOne, "b/package.json": needsOne, "c/package.json": needsOne},
		"touch begun; until [ -e ../go ]; do sleep 0.02; done; mkdir -p node_modules/a")
	if first, second := s.startAll(), s.startAll(); first != 3 || second != 0 {
		t.Errorf("%d installs started, and then %d", first, second)
	}
	waittest.Until(t, "the first installs", func() bool { return s.count("*/begun") >= maxRunning })
	if s.slots.TryAcquire(1) || s.count("*/begun") > maxRunning {
		t.Error("there is room for a further install")
	}
	check(t, os.WriteFile(filepath.Join(s.root, "go"), nil, 0o644))
	if projects := s.finished(); s.count("*/node_modules/a") != 3 {
		t.Errorf("got %+v", projects)
	}
}

func TestClosingEndsAManagersChildrenAndStartsNoMore(t *testing.T) {
	s := newScene(t, files{"package.json": needsOne}, "(touch begun; exec sleep 120) >pipe & wait")
	check(t, unix.Mkfifo(filepath.Join(s.root, "pipe"), 0o600))
	pipe, err := os.OpenFile(filepath.Join(s.root, "pipe"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	check(t, err)
	defer pipe.Close()
	s.startAll()
	waittest.Until(t, "the child", func() bool { return s.count("begun") == 1 })
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		s.Close()
	}()
	waittest.Receive(t, closed)
	// The pipe ends when the child, which is its only writer, does.
	waittest.Until(t, "the child to end", func() bool {
		_ = pipe.SetReadDeadline(time.Now().Add(time.Second))
		_, err := io.ReadAll(pipe)
		return err == nil
	})
	if s.startAll() != 0 {
		t.Error("an install started after the close")
	}
}

func TestAFailedInstallsOutputIsMasked(t *testing.T) {
	const password = "x7Kq92mZp4Lw"
	p := Project{abs: t.TempDir(), manager: manager{steps: [][]string{{"sh", "-c", "echo fetching $ADDRESS; exit 1"}}}}
	err := NewInstaller().install(t.Context(), p, append(os.Environ(), "ADDRESS=https://shop:"+password+"@registry.internal/a"))
	if err == nil || !strings.HasSuffix(err.Error(), "@registry.internal/a") || strings.Contains(err.Error(), password) {
		t.Errorf("got %v", err)
	}
}
