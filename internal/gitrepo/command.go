package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// maxOutputBytes limits how much of a command's output is kept.
const maxOutputBytes = 256 << 20

// errTooLong comes with the first part of an output that was cut.
var errTooLong = errors.New("its output is too long")

// errNotFetched is the failure of a command that needs content which a partial clone left on the server.
var errNotFetched = errors.New("this partial clone lacks the content, and mentionls never fetches; " +
	"run `git show` or `git diff` on the same commits once, so that git fetches it")

// command is one run of git.
type command struct {
	args []string
	// off lists further config keys, which are set to "" for this run.
	off []string
	// maxBytes limits the output.
	maxBytes int64
	stdin    io.Reader
}

func (r Repo) run(ctx context.Context, args ...string) ([]byte, error) {
	return r.runCommand(ctx, command{args: args, maxBytes: maxOutputBytes})
}

func (r Repo) runWithInput(ctx context.Context, input string, args ...string) ([]byte, error) {
	return r.runCommand(ctx, command{args: args, stdin: strings.NewReader(input), maxBytes: maxOutputBytes})
}

func (r Repo) runCommand(ctx context.Context, c command) ([]byte, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	// Naming the work tree overrides core.worktree, which could point anywhere.
	cmd := exec.CommandContext(running, "git", append([]string{"--no-optional-locks", "--no-pager", "--literal-pathspecs", "--work-tree=" + r.Top}, c.args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.Top, environment(c.off), c.stdin
	if r.indexFile != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.indexFile)
	}
	var stdout, stderr bytes.Buffer
	cmd.Stderr = &stderr
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting git: %w", err)
	}
	// The version is asked for while the command runs, so that it adds no delay.
	tooOld := checkVersion(ctx, cmd.Path)
	n, readErr := stdout.ReadFrom(io.LimitReader(pipe, c.maxBytes))
	if n == c.maxBytes {
		stop()
	}
	switch err = errors.Join(readErr, cmd.Wait()); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case tooOld != nil:
		return nil, tooOld
	case n == c.maxBytes:
		return stdout.Bytes(), fmt.Errorf("git %s: %w", c.args[0], errTooLong)
	case err != nil && triedToFetch(stderr.String()):
		return nil, errNotFetched
	case err != nil:
		reason, _, _ := strings.Cut(stderr.String(), "\n")
		return nil, fmt.Errorf("git %s: %s (%w)", c.args[0], reason, err)
	}
	return stdout.Bytes(), nil
}

// triedToFetch reports whether git's error output says that it wanted an object from a remote. The words differ between versions.
func triedToFetch(stderr string) bool {
	return strings.Contains(stderr, "promisor remote") || strings.Contains(stderr, "lazy fetching disabled") ||
		strings.Contains(stderr, "fatal: transport '")
}

// saidNo reports whether git exited with 1, which is how it says that it found nothing.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// environment overrides each setting that runs a program, and blanks the keys in off. It keeps the
// variables that hold the user's config, and drops those with which git points a hook at one repository.
func environment(off []string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "GIT_") && !strings.HasPrefix(name, "GIT_CONFIG_") && name != "GIT_EXEC_PATH"
	})
	settings := []string{
		os.Getenv("GIT_CONFIG_PARAMETERS"),
		quoteSetting("core.fsmonitor", ""), quoteSetting("core.hooksPath", os.DevNull), quoteSetting("core.quotePath", "false"),
		quoteSetting("log.showSignature", "false"), quoteSetting("i18n.logOutputEncoding", "UTF-8"), quoteSetting("color.ui", "false"),
	}
	for _, key := range off {
		settings = append(settings, quoteSetting(key, ""))
	}
	// This variable overrides every other source of config, and its last value of a key wins.
	return append(env, "GIT_CONFIG_PARAMETERS="+strings.TrimSpace(strings.Join(settings, " ")),
		"GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
}

// quoteSetting writes one entry of GIT_CONFIG_PARAMETERS. Only git 2.31 and later have a form for a key
// that holds "=". Git 2.30 refuses that form, which is safer than running with the key still set.
func quoteSetting(key, value string) string {
	separator := "="
	if strings.Contains(key, "=") {
		separator = "'='"
	}
	return "'" + strings.ReplaceAll(key, "'", `'\''`) + separator + value + "'"
}

// config returns the settings whose keys match a pattern. The last value of a key wins.
func (r Repo) config(ctx context.Context, pattern string, options ...string) (map[string]string, error) {
	out, err := r.run(ctx, slices.Concat([]string{"config", "-z"}, options, []string{"--get-regexp", pattern})...)
	if err != nil && !saidNo(err) {
		return nil, err
	}
	settings := map[string]string{}
	for _, entry := range fields(out) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true" // A key with no "=" is true.
		}
		settings[key] = value
	}
	return settings, nil
}

// runUnfiltered runs a command that reads the work tree, with every filter driver off.
func (r Repo) runUnfiltered(ctx context.Context, c command) ([]byte, error) {
	keys, err := r.filterKeys(ctx)
	if err != nil {
		return nil, err
	}
	c.off = append(c.off, keys...)
	return r.runCommand(ctx, c)
}

// fields splits output whose records end in NUL.
func fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}
