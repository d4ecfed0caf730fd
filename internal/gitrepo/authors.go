package gitrepo

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/mentionls/mentionls/internal/agents"
)

// authorsDepth is how many of the newest commits [Repo.Authors] reads.
const authorsDepth = 20_000

// Authorship is who made a commit, and the files that it added or changed.
type Authorship struct {
	Email, Name string
	Agents      []string
	Paths       []string
}

// Authors reads the history of HEAD. Listing the paths is the slow part.
func (r Repo) Authors(ctx context.Context, withPaths bool) ([]Authorship, error) {
	hash, err := r.Hash(ctx, "HEAD")
	if errors.Is(err, ErrNoSuchRevision) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	args := []string{"log", "-z", "--format=/%ae%n%an%n%(trailers:key=Co-authored-by,valueonly,unfold)", "--max-count=" + strconv.Itoa(authorsDepth)}
	if withPaths {
		args = append(args, "--name-only", "--root", "--no-renames", "--no-relative", "--diff-filter=d")
	}
	out, err := r.run(ctx, append(args, "--end-of-options", hash, "--")...)
	if err != nil {
		return nil, err
	}
	var commits []Authorship
	for _, logged := range parseLog(out) {
		commit := parseAuthorship(valid(logged.header))
		commit.Paths = logged.paths
		commits = append(commits, commit)
	}
	return commits, nil
}

func parseAuthorship(header string) Authorship {
	email, rest, _ := strings.Cut(header, "\n")
	name, coAuthors, _ := strings.Cut(rest, "\n")
	a := Authorship{Email: strings.ToLower(email), Name: name}
	for person := range strings.Lines(name + " <" + email + ">\n" + coAuthors) {
		if agent := agents.OfAuthor(person); agent != "" {
			a.Agents = append(a.Agents, agent)
		}
	}
	return a
}
