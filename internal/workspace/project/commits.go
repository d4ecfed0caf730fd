package project

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
)

const (
	// logDepth is how many of the newest commits ranking learns from. A process
	// that ends after one request reads them for that request alone, so it takes fewer.
	logDepth, oneShotLogDepth = 3000, 200
	// maxCommitPaths leaves out sweeping commits, such as a reformatting, which say nothing of any one file.
	maxCommitPaths = 40
	// maxBranchCommits is the length at which a branch is taken for a trunk of its own.
	maxBranchCommits = 50
)

// LoggedCommit is what one commit says of the files that it changed.
type LoggedCommit struct {
	// Words are the stems of its subject.
	Words []string
	// Paths are those below the root. A sweeping commit has none.
	Paths []string
}

// CommitLog is the newest commits of HEAD. It is immutable.
type CommitLog struct {
	// Commits starts with the newest.
	Commits []*LoggedCommit
	// Branch lists the commits that the trunk lacks.
	Branch []*LoggedCommit

	hashes, branchHashes []string
}

// CommitLog asks git only about the commits that the previous log lacks, and returns that log if it lacks none. The log
// only refines an order, so a failure leaves it short. The Changed group reports git's faults.
func (s *Snapshot) CommitLog(ctx context.Context, previous *CommitLog) *CommitLog {
	if !s.InRepository() {
		return previous
	}
	depth := logDepth
	if s.isOneShot() {
		depth = oneShotLogDepth
	}
	log, known := &CommitLog{}, map[string]*LoggedCommit{}
	hashes, _ := s.repo.RecentHashes(ctx, depth)
	log.branchHashes, _ = s.repo.BranchHashes(ctx, maxBranchCommits)
	if slices.Equal(hashes, previous.hashes) && slices.Equal(log.branchHashes, previous.branchHashes) {
		return previous
	}
	for i, hash := range previous.hashes {
		known[hash] = previous.Commits[i]
	}
	touches, _ := s.repo.Touches(ctx, slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return known[hash] != nil }))
	for _, touch := range touches {
		known[touch.Hash] = s.loggedCommit(touch.Subject, touch.Paths)
	}
	for _, hash := range hashes {
		if commit := known[hash]; commit != nil {
			log.hashes, log.Commits = append(log.hashes, hash), append(log.Commits, commit)
		}
	}
	for _, hash := range log.branchHashes {
		if commit := known[hash]; commit != nil && len(log.branchHashes) < maxBranchCommits {
			log.Branch = append(log.Branch, commit)
		}
	}
	return log
}

func (s *Snapshot) loggedCommit(subject string, pathsFromTop []string) *LoggedCommit {
	if len(pathsFromTop) > maxCommitPaths {
		return &LoggedCommit{}
	}
	const maxSubjectBytes = 200
	commit := &LoggedCommit{Words: index.Words(subject[:min(len(subject), maxSubjectBytes)])}
	for _, fromTop := range pathsFromTop {
		if path, inside := s.fromTop(fromTop); inside {
			// The copy lets go of git's whole output.
			commit.Paths = append(commit.Paths, strings.Clone(path))
		}
	}
	return commit
}
