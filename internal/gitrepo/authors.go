package gitrepo

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// authorsDepth is how many of the newest commits provenance looks at.
const authorsDepth = 20_000

// Authorship is who made a commit, and the files that it added or changed.
type Authorship struct {
	Email, Name string
	Agents      []string
	Paths       []string
}

// Authors reads the history of HEAD. Listing the paths is the slow part.
func (r Repo) Authors(ctx context.Context, withPaths bool) ([]Authorship, error) {
	hash, err := r.hash(ctx, "HEAD")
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
		if agent := agentOf(person); agent != "" {
			a.Agents = append(a.Agents, agent)
		}
	}
	return a
}

// agentOf returns the agent that "Name <email>" stands for. A person who is called Claude Martin is none.
func agentOf(person string) string {
	person = strings.ToLower(person)
	name, email, _ := strings.Cut(person, "<")
	automated := strings.Contains(person, "[bot]") || strings.HasPrefix(email, "noreply@")
	agent := ""
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch {
		case slices.Contains([]string{"claude", "codex", "copilot", "cursor", "gemini"}, word):
			agent = word
		case !automated && !slices.Contains(strings.Fields("agent ai anthropic assist bot cli code flash github google haiku openai opus pro sonnet swe"), word):
			return ""
		}
	}
	return agent
}
