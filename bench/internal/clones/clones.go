// Package clones reads public repositories' histories, and checks their commits out in scratch folders.
// The clones themselves are never written to.
package clones

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Clone is a git repository, with or without a work tree.
type Clone struct{ Name, Dir string }

// In returns the repositories in a folder.
func In(folder string) ([]Clone, error) {
	entries, err := os.ReadDir(folder)
	var found []Clone
	for _, entry := range entries {
		dir, absErr := filepath.Abs(filepath.Join(folder, entry.Name()))
		found, err = append(found, Clone{entry.Name(), dir}), errors.Join(err, absErr)
	}
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%s holds no clone", folder)
	}
	return found, err
}

// Git runs git in the repository, and returns its output.
func (c Clone) Git(ctx context.Context, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", c.Dir, "-c", "core.quotePath=false"}, args...)...)
	cmd.Stderr, cmd.Env = &stderr, append(os.Environ(), "GIT_LFS_SKIP_SMUDGE=1")
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", cmd, err, &stderr)
	}
	return string(output), err
}

// TunedOn names the repositories whose commits bench/fit fits the weights to. Any other is held out.
var TunedOn = []string{"caddy", "flask", "guzzle", "hono", "leveldb", "rack", "ripgrep", "serilog"}

// Commit is one change of the main line.
type Commit struct {
	ID, Subject, Body string
	// Modified lists the files that were there before, and Renamed maps each old path to its new one.
	Modified []string
	Renamed  map[string]string
}

// Commits returns the newest commits that have one parent, the oldest first.
func (c Clone) Commits(ctx context.Context, limit int) ([]Commit, error) {
	return c.log(ctx, limit, "--max-parents=1")
}

// MainLine returns the newest commits that follow from one another, the oldest first.
func (c Clone) MainLine(ctx context.Context, limit int) ([]Commit, error) {
	return c.log(ctx, limit, "--first-parent")
}

func (c Clone) log(ctx context.Context, limit int, which string) (commits []Commit, err error) {
	log, err := c.Git(ctx, "log", "--reverse", "--min-parents=1", which, "--name-status", "-M", "--format=%x00%h %s%x00%b%x00", "-n", strconv.Itoa(limit))
	for entry := range slices.Chunk(strings.Split(log, "\x00")[1:], 3) {
		commit := Commit{Body: strings.TrimSpace(entry[1]), Renamed: map[string]string{}}
		commit.ID, commit.Subject, _ = strings.Cut(entry[0], " ")
		for line := range strings.SplitSeq(entry[2], "\n") {
			switch fields := strings.Split(line, "\t"); {
			case fields[0] == "M":
				commit.Modified = append(commit.Modified, fields[1])
			case strings.HasPrefix(fields[0], "R"):
				commit.Renamed[fields[1]] = fields[2]
			}
		}
		commits = append(commits, commit)
	}
	return commits, err
}

// Scratch makes a work tree in dir, at the clone's HEAD. It has one branch and no remote, so it knows of no later commit.
func (c Clone) Scratch(ctx context.Context, dir string) (Clone, error) {
	return c.ScratchAt(ctx, dir, "HEAD")
}

// ScratchAt is Scratch at any commit.
func (c Clone) ScratchAt(ctx context.Context, dir, commit string) (Clone, error) {
	scratch := Clone{c.Name, dir}
	head, err := c.Git(ctx, "rev-parse", commit)
	if err = errors.Join(err, os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return scratch, err
	}
	objects, err := c.Git(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err == nil {
		_, err = scratch.Git(ctx, "init", "--quiet", "--initial-branch=main")
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, ".git", "objects", "info", "alternates"), []byte(objects), 0o644)
	}
	if err == nil {
		err = scratch.Reset(ctx, strings.TrimSpace(head))
	}
	return scratch, err
}

// Reset moves a scratch work tree and its branch to a commit.
func (c Clone) Reset(ctx context.Context, commit string) error {
	_, err := c.Git(ctx, "reset", "--quiet", "--hard", commit)
	return err
}

// Files lists the tracked files.
func (c Clone) Files(ctx context.Context) ([]string, error) {
	listing, err := c.Git(ctx, "ls-files", "-z")
	return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 }), err
}

// committer has the settings with which git commits anywhere.
const committer = "-c user.name=bench -c user.email=bench@example.com -c gc.auto=0 -c commit.gpgSign=false "

// Amend puts the changes of a scratch work tree into its last commit.
func (c Clone) Amend(ctx context.Context) error {
	_, err := c.Git(ctx, strings.Fields(committer+"commit --no-verify --quiet --all --amend --no-edit --allow-empty")...)
	return err
}

// Import makes a folder a git repository with one commit, and nothing changed.
func Import(ctx context.Context, dir string) (err error) {
	for _, command := range []string{"init -q", "add -f .", "commit --no-verify -qm Import"} {
		_, failed := Clone{Dir: dir}.Git(ctx, strings.Fields(committer+command)...)
		err = errors.Join(err, failed)
	}
	return err
}
