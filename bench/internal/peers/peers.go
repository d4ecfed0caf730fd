// Package peers runs the programs that mentionls is measured against: fzf, fff, ripgrep and Zoekt.
package peers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Run returns a command's output and how long its process lasted. Finding nothing (exit code 1) is no error.
func Run(cmd *exec.Cmd) (string, time.Duration, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return "", 0, fmt.Errorf("%s: %w: %s", cmd, err, &stderr)
	}
	return stdout.String(), took, nil
}

// Lines splits a command's output.
func Lines(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
}

// Ripgrep returns a command that runs rg in root, on the files that mentionls sees.
func Ripgrep(ctx context.Context, root string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "rg", append([]string{"--no-config", "--hidden", "--no-ignore-parent", "--glob=!.git"}, args...)...)
	cmd.Dir = root
	return cmd
}

// Pipeline returns the command with which people suggest files by hand.
func Pipeline(ctx context.Context, root, query string) *exec.Cmd {
	const script = `rg --no-config --hidden --no-ignore-parent --files | FZF_DEFAULT_OPTS= fzf --scheme=path --filter "$1"`
	cmd := exec.CommandContext(ctx, "sh", "-c", script, "sh", query)
	cmd.Dir = root
	return cmd
}

// Fzf filters one list of paths, with a process for each query.
type Fzf struct {
	input  string
	count  int
	timing *regexp.Regexp
}

// NewFzf returns an fzf over paths.
func NewFzf(paths []string) Fzf {
	return Fzf{strings.Join(paths, "\n") + "\n", len(paths), regexp.MustCompile(`min: (\S+) .* items: (\d+) +matches: (\d+)`)}
}

func (f Fzf) run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "fzf", append(args, "--scheme=path")...)
	cmd.Stdin, cmd.Env = strings.NewReader(f.input), append(cmd.Environ(), "FZF_DEFAULT_OPTS=", "FZF_DEFAULT_OPTS_FILE=")
	output, _, err := Run(cmd)
	return output, err
}

// Find returns the best paths.
func (f Fzf) Find(ctx context.Context, query string, limit int) ([]string, error) {
	output, err := f.run(ctx, "--filter="+query)
	paths := Lines(output)
	return paths[:min(len(paths), limit)], err
}

// Match returns fzf's own best time for matching, without its start and its loading, and whether anything matched.
func (f Fzf) Match(ctx context.Context, query string) (took time.Duration, found bool, err error) {
	output, err := f.run(ctx, "--filter="+query, "--bench=10ms")
	if err != nil {
		return 0, false, err
	}
	fields := f.timing.FindStringSubmatch(output)
	if fields == nil || fields[2] != strconv.Itoa(f.count) {
		return 0, false, fmt.Errorf("fzf --bench did not report on %d items: %q", f.count, output)
	}
	took, err = time.ParseDuration(fields[1])
	return took, fields[3] != "0", err
}

// Start starts a command that is spoken to through pipes. What it complains of goes to the terminal.
func Start(cmd *exec.Cmd) (io.WriteCloser, io.Reader, error) {
	cmd.Stderr = os.Stderr
	input, noInput := cmd.StdinPipe()
	output, noOutput := cmd.StdoutPipe()
	if err := errors.Join(noInput, noOutput); err != nil {
		return nil, nil, err
	}
	return input, output, cmd.Start()
}
