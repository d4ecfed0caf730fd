package project

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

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

// logCache reads the log in the background, each time that git status has had to run again.
type logCache struct {
	mu     sync.Mutex
	latest *CommitLog // guarded by mu, as is the rest
	// readFor is the list of changes that was the latest when the log was last read.
	readFor *ChangeList
	// running is closed when the read under way ends.
	running chan struct{}
}

// CommitLog waits until the timeout for a log that is as current as the list of changes, and then
// returns the latest one. It returns nil if there is none yet, and the same pointer until HEAD moves.
func (s *Snapshot) CommitLog(ctx context.Context, changes *ChangeList, timeout time.Duration) *CommitLog {
	if !s.InRepository() {
		return nil
	}
	log, running := s.refreshLog(changes)
	if running == nil || timeout == 0 {
		return log
	}
	for deadline := time.After(timeout); running != nil; log, running = s.refreshLog(changes) {
		select {
		case <-running:
		case <-deadline:
			return log
		case <-ctx.Done():
			return log
		}
	}
	return log
}

func (s *Snapshot) refreshLog(changes *ChangeList) (latest *CommitLog, running chan struct{}) {
	c := Cache[logCache](s)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest != nil && (changes == nil || c.readFor != nil && !changes.started.After(c.readFor.started)) {
		return c.latest, nil
	}
	if c.running == nil {
		done, previous := make(chan struct{}), c.latest
		started := s.Go(func(ctx context.Context) {
			log := s.readLog(ctx, previous)
			c.mu.Lock()
			defer c.mu.Unlock()
			c.latest, c.readFor, c.running = log, changes, nil
			close(done)
		})
		if started {
			c.running = done
		}
	}
	return c.latest, c.running
}

// readLog asks git only about the commits that the previous log lacks. The log
// only refines an order, so a failure leaves it short. The Changed group reports git's faults.
func (s *Snapshot) readLog(ctx context.Context, previous *CommitLog) *CommitLog {
	depth := logDepth
	if s.OneShot() {
		depth = oneShotLogDepth
	}
	log, known := &CommitLog{}, map[string]*LoggedCommit{}
	hashes, _ := s.repo.RecentHashes(ctx, depth)
	log.branchHashes, _ = s.repo.BranchHashes(ctx, maxBranchCommits)
	if previous != nil {
		if slices.Equal(hashes, previous.hashes) && slices.Equal(log.branchHashes, previous.branchHashes) {
			return previous
		}
		for i, hash := range previous.hashes {
			known[hash] = previous.Commits[i]
		}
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
