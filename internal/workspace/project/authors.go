package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/history"
)

// committers is who wrote what according to git, as of one commit.
type committers struct {
	head    string
	writers history.Writers
	err     error
}

var gitWriters = Derived[committers]{Make: readWriters}

func readWriters(ctx context.Context, s *Inputs, last committers) committers {
	s.OnGit()
	if !s.InRepository() {
		return committers{}
	}
	// With no commit yet the hash is empty, and there is no history either.
	head, _ := s.repo.Tip(ctx)
	if head == last.head && head != "" {
		return last
	}
	commits, err := s.repo.Authors(ctx, true)
	if err != nil {
		s.onUnknown()
		return committers{err: err}
	}
	writers := history.NewWriters()
	for _, commit := range commits {
		inside := s.FromTop(commit.Paths)
		writers.Credit("", commit.Email, inside)
		for _, agent := range commit.Agents {
			writers.Credit(agent, "", inside)
		}
	}
	return committers{head: head, writers: writers}
}

// WrittenBy returns a test for the files that any of the agents, and any of
// the members, wrote. A nil list passes everything, and an empty one nothing.
func (s *Snapshot) WrittenBy(ctx context.Context, agents, members []string) (func(path string) bool, error) {
	recorded := s.History(ctx).Writers()
	fromGit, _ := gitWriters.Get(ctx, s, true, Forever)
	if err := cmp.Or(ctx.Err(), fromGit.err); err != nil {
		return nil, err
	}
	committed := fromGit.writers
	// A member is matched in any letter case, as an email address is.
	recordedAs := map[string][]map[string]bool{}
	for id, paths := range recorded.Members {
		recordedAs[strings.ToLower(id)] = append(recordedAs[strings.ToLower(id)], paths)
	}
	return func(path string) bool {
		byAgent := func(id string) bool { return recorded.Agents[id][path] || committed.Agents[id][path] }
		byMember := func(id string) bool {
			id = strings.ToLower(id)
			return committed.Members[id][path] || slices.ContainsFunc(recordedAs[id], func(paths map[string]bool) bool { return paths[path] })
		}
		return (agents == nil || !recorded.Deleted[path] && slices.ContainsFunc(agents, byAgent)) &&
			(members == nil || slices.ContainsFunc(members, byMember))
	}, nil
}

// Authors maps the id of each known agent, and of each known member, to its name.
func (s *Snapshot) Authors(ctx context.Context) (agents, members map[string]string, err error) {
	agents, members = map[string]string{}, map[string]string{}
	recorded := s.History(ctx).Writers()
	for id := range recorded.Agents {
		agents[id] = id
	}
	for id := range recorded.Members {
		members[id] = id
	}
	if !s.InRepository() {
		return agents, members, nil
	}
	commits, err := s.repo.Authors(ctx, false)
	for _, commit := range slices.Backward(commits) {
		if commit.Email != "" {
			members[commit.Email] = commit.Name
		}
		for _, id := range commit.Agents {
			agents[id] = id
		}
	}
	return agents, members, err
}
