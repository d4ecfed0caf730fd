package gitrepo

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mentionls/mentionls/internal/secret"
)

// ErrNoSuchRevision says that a name is not that of a commit.
var ErrNoSuchRevision = errors.New("no such commit")

// Commit is a commit, and the branch or tag by which it was found, if any.
type Commit struct {
	Hash, Subject, Author string
	Time                  time.Time
	Ref                   string
}

const commitFormat = "--format=%H%x00%an%x00%ct%x00%s"

func parseCommit(parts []string) Commit {
	seconds, _ := strconv.ParseInt(parts[2], 10, 64)
	subject, _ := secret.MaskString(valid(parts[3]), secret.Prose)
	return Commit{Hash: parts[0], Author: valid(parts[1]), Time: time.Unix(seconds, 0), Subject: subject}
}

// loggedCommit is what a format printed for a commit, and the paths that were listed after it.
type loggedCommit struct {
	header string
	paths  []string
}

// parseLog reads the output of "git log -z --name-only". The format must start with a slash, as no path does.
func parseLog(out []byte) []loggedCommit {
	var commits []loggedCommit
	for _, field := range fields(out) {
		if header, ok := strings.CutPrefix(field, "/"); ok {
			commits = append(commits, loggedCommit{header: header})
		} else if last := len(commits) - 1; last >= 0 {
			commits[last].paths = append(commits[last].paths, strings.TrimPrefix(field, "\n"))
		}
	}
	return commits
}

func valid(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

// Hash returns the full hash of the commit that a revision names.
func (r Repo) Hash(ctx context.Context, revision string) (string, error) {
	if revision == "" || strings.ContainsAny(revision, "\x00:") || strings.Contains(revision, "..") || strings.ContainsAny(revision[:1], "-^") {
		return "", ErrNoSuchRevision
	}
	out, err := r.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	// Git dies, where it might say no, on such names as HEAD@{99} and @{upstream}.
	if saidNo(err) || err != nil && ctx.Err() == nil && strings.Contains(revision, "@{") {
		return "", ErrNoSuchRevision
	}
	return strings.TrimSpace(string(out)), err
}

// Commit describes the commit that a revision names.
func (r Repo) Commit(ctx context.Context, revision string) (Commit, error) {
	commits, err := r.Log(ctx, revision, 1)
	if err != nil {
		return Commit{}, err
	}
	return commits[0], nil
}

// Log lists the newest commits that lead to a revision.
func (r Repo) Log(ctx context.Context, revision string, limit int) ([]Commit, error) {
	hash, err := r.Hash(ctx, revision)
	if err != nil {
		return nil, err
	}
	out, err := r.run(ctx, "log", "-z", commitFormat, "--max-count="+strconv.Itoa(limit), "--end-of-options", hash, "--")
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for parts := range slices.Chunk(fields(out), 4) {
		if len(parts) == 4 {
			commits = append(commits, parseCommit(parts))
		}
	}
	if len(commits) == 0 {
		return nil, ErrNoSuchRevision
	}
	return commits, nil
}

// Refs lists the branches and tags, newest first.
func (r Repo) Refs(ctx context.Context) ([]Commit, error) {
	out, err := r.run(ctx, "for-each-ref", "--sort=-creatordate",
		"--format=%(objectname)%00%(authorname)%00%(creatordate:unix)%00%(subject)%00%(refname:short)", "refs/heads", "refs/tags", "refs/remotes")
	if err != nil {
		return nil, err
	}
	var refs []Commit
	for line := range strings.Lines(string(out)) {
		if parts := strings.Split(strings.TrimSuffix(line, "\n"), "\x00"); len(parts) == 5 {
			ref := parseCommit(parts)
			ref.Ref = valid(parts[4])
			refs = append(refs, ref)
		}
	}
	return refs, nil
}
