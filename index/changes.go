package index

import (
	"context"
	"math"
	"path/filepath"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/mentionls/mentionls/internal/gitrepo"
)

const forever time.Duration = math.MaxInt64

// Change is a file that differs from HEAD: its Path, and whether it is Staged or Untracked.
type Change = gitrepo.Change

// changeList is one run of git status, with paths from the root.
type changeList struct {
	generation     uint64
	started, ended time.Time
	list           []Change
	err            error
}

// changeCache runs git status when it is asked and something has changed, once for all who ask meanwhile.
type changeCache struct {
	mu     sync.Mutex
	latest *changeList // guarded by mu, as is running
	// running is closed when the run under way ends.
	running chan struct{}
}

// changedFiles returns the latest list, or nil, after waiting that long at most for a current one.
func (s *Snapshot) changedFiles(ctx context.Context, patience time.Duration) *changeList {
	if !s.InRepository() {
		return nil
	}
	asked := time.Now()
	if patience > 0 && patience < forever {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	for {
		latest, running := s.refreshChanges(asked, patience)
		if running == nil || patience == 0 || s.workspace.await(ctx, running) != nil {
			return latest
		}
	}
}

func (s *Snapshot) refreshChanges(asked time.Time, patience time.Duration) (latest *changeList, running chan struct{}) {
	w := s.workspace
	c := &w.changes
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest != nil && s.isCurrent(c.latest, asked, patience) {
		return c.latest, nil
	}
	if c.running == nil {
		done := make(chan struct{})
		if w.spawn(func() {
			list := w.snapshot.Load().listChanges(w.life)
			c.mu.Lock()
			defer c.mu.Unlock()
			c.latest, c.running = list, nil
			close(done)
		}) {
			c.running = done
		}
	}
	return c.latest, c.running
}

func (s *Snapshot) isCurrent(l *changeList, asked time.Time, patience time.Duration) bool {
	// Keystrokes during a storm of changes keep git busy for a tenth of the time at most.
	const restFactor = 9
	resting := patience == 0 && asked.Sub(l.ended) < restFactor*l.ended.Sub(l.started)
	if s.polling && !s.workspace.options.OneShot {
		// A rescan sees no writes, so only the time tells.
		return l.started.After(asked) || patience != forever && (resting || asked.Sub(l.ended) < shortestPoll)
	}
	return l.generation >= s.generation || resting
}

func (s *Snapshot) listChanges(ctx context.Context) *changeList {
	l := &changeList{generation: s.generation, started: time.Now()}
	var all []Change
	if s.inRepo {
		all, l.err = s.repo.Changes(ctx)
	}
	for _, change := range all {
		if path, inside := s.fromTop(change.Path); inside && utf8.ValidString(path) {
			change.Path = path
			l.list = append(l.list, change)
		}
	}
	l.ended = time.Now()
	return l
}

// fromTop turns a path from the top of the work tree into one from the root.
func (s *Snapshot) fromTop(path string) (string, bool) {
	if !filepath.IsLocal(path) {
		return "", false
	}
	return s.workspace.disk.Rel(filepath.Join(s.repo.Top, path))
}

// Changes lists the files below the root that differ from HEAD, deleted ones
// too. Without wait it settles for an older list if git takes its time.
func (s *Snapshot) Changes(ctx context.Context, wait bool) ([]Change, error) {
	patience := 50 * time.Millisecond
	if wait {
		patience = forever
	}
	if l := s.changedFiles(ctx, patience); l != nil && ctx.Err() == nil {
		return l.list, l.err
	}
	return nil, ctx.Err()
}
