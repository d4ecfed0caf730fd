// Package gitrepo asks git about a repository that is not trusted: nothing in its
// config may start a program, reach the network or write a file.
package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/disk"
)

// Repo is a work tree. Its paths are absolute.
type Repo struct {
	Top string
	// Dir holds this work tree's index and HEAD, and Common what all its work trees share.
	Dir, Common string
}

// At returns the work tree whose top is dir. It runs no program.
func At(dir string) (Repo, bool) {
	repo := Repo{Top: dir, Dir: filepath.Join(dir, ".git")}
	if linked, ok := pointer(repo.Dir, "gitdir: "); ok {
		repo.Dir = linked
	}
	repo.Common = repo.Dir
	if common, ok := pointer(filepath.Join(repo.Dir, "commondir"), ""); ok {
		repo.Common = common
	}
	_, err := os.Lstat(filepath.Join(repo.Dir, "HEAD"))
	return repo, err == nil
}

// pointer reads a file that holds a prefix and then a path.
func pointer(file, prefix string) (string, bool) {
	text, err := disk.ReadSettings(file)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(text)), prefix)
	if err != nil || !ok {
		return "", false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return filepath.Clean(target), true
}

// Around returns the innermost work tree that holds dir.
func Around(dir string) (Repo, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if repo, ok := At(dir); ok || dir == filepath.Dir(dir) {
			return repo, ok
		}
	}
}

// Installed reports whether git is on the PATH.
func Installed() bool {
	_, err := exec.LookPath("git")
	return err == nil
}

// largestOutput bounds what is kept of a command's output.
const largestOutput = 256 << 20

// errTooLong comes with the first part of an output that was cut.
var errTooLong = errors.New("its output is too long")

// command is one run of git.
type command struct {
	args []string
	// off lists further config keys to blank.
	off  []string
	most int64
}

func (r Repo) run(ctx context.Context, args ...string) ([]byte, error) {
	return r.runCommand(ctx, command{args: args, most: largestOutput})
}

func (r Repo) runCommand(ctx context.Context, c command) ([]byte, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	// Naming the work tree overrides core.worktree, which could point anywhere.
	cmd := exec.CommandContext(running, "git", append([]string{"--no-optional-locks", "--no-pager", "--literal-pathspecs", "--work-tree=" + r.Top}, c.args...)...)
	cmd.Dir, cmd.Env = r.Top, environment(c.off)
	var stdout, stderr bytes.Buffer
	cmd.Stderr = &stderr
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting git: %w", err)
	}
	n, readErr := stdout.ReadFrom(io.LimitReader(pipe, c.most))
	if n == c.most {
		stop()
	}
	switch err = errors.Join(readErr, cmd.Wait()); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case n == c.most:
		return stdout.Bytes(), fmt.Errorf("git %s: %w", c.args[0], errTooLong)
	case err != nil:
		reason, _, _ := strings.Cut(stderr.String(), "\n")
		return nil, fmt.Errorf("git %s: %s (%w)", c.args[0], reason, err)
	}
	return stdout.Bytes(), nil
}

// saidNo reports whether git exited with 1, which is how it says that it found nothing.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// environment overrides each setting that runs a program. It drops the
// variables by which a git hook that called us would redirect us.
func environment(off []string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains([]string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH"}, name)
	})
	settings := [][2]string{
		{"core.fsmonitor", ""}, {"core.hooksPath", os.DevNull}, {"core.quotePath", "false"},
		{"log.showSignature", "false"}, {"i18n.logOutputEncoding", "UTF-8"}, {"color.ui", "false"},
	}
	for _, key := range off {
		settings = append(settings, [2]string{key, ""})
	}
	// Unlike the -c option, this variable takes any character in a key.
	quoted := make([]string, len(settings))
	for i, setting := range settings {
		quoted[i] = "'" + strings.ReplaceAll(setting[0], "'", `'\''`) + "'='" + setting[1] + "'"
	}
	return append(env, "GIT_CONFIG_PARAMETERS="+strings.Join(quoted, " "),
		"GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
}

// config returns the settings whose keys match a pattern. The last value of a key wins.
func (r Repo) config(ctx context.Context, pattern string, options ...string) (map[string]string, error) {
	out, err := r.run(ctx, slices.Concat([]string{"config", "-z"}, options, []string{"--get-regexp", pattern})...)
	if err != nil && !saidNo(err) {
		return nil, err
	}
	settings := map[string]string{}
	for _, entry := range fields(out) {
		key, value, _ := strings.Cut(entry, "\n")
		settings[key] = value
	}
	return settings, nil
}

// runUnfiltered runs a command that reads the work tree, with every filter driver off.
func (r Repo) runUnfiltered(ctx context.Context, c command) ([]byte, error) {
	drivers, err := r.config(ctx, `^filter\.`)
	if err != nil {
		return nil, err
	}
	for key := range drivers {
		c.off = append(c.off, key)
	}
	return r.runCommand(ctx, c)
}

// fields splits output whose records end in NUL.
func fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}
