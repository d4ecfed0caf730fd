package project

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

// Forever is the timeout of a caller who needs a current list of changes, however long git takes.
const Forever time.Duration = math.MaxInt64

// ChangeList is the outcome of one run of git status, with paths from the root.
type ChangeList struct {
	Files []gitrepo.Change
	Err   error

	kinds          map[string]string
	generation     uint64
	started, ended time.Time
}

// Kind says how the file at a path differs from HEAD, or is "". The list may be nil.
func (l *ChangeList) Kind(path string) string {
	if l == nil {
		return ""
	}
	return l.kinds[path]
}

// QuickChanges returns the list of changes that a keystroke can afford, or nil if there is none yet.
func (s *Snapshot) QuickChanges(ctx context.Context, wait bool) *ChangeList {
	switch {
	case wait && s.IsSmall() && (s.WaitsForGit() || !Cache[changeCache](s).hasList()):
		return s.ChangeList(ctx, Forever)
	case s.OneShot():
		return nil
	}
	return s.ChangeList(ctx, 0)
}

// WaitsForGit reports whether a keystroke may wait for git once it has an earlier answer.
// Without file events nothing says that the answer still holds, so every keystroke would.
func (s *Snapshot) WaitsForGit() bool { return !s.State().Polling }

// IsSmall reports whether the tree is small enough for a keystroke to wait on git.
func (s *Snapshot) IsSmall() bool { return s.State().Files+s.State().Directories <= 10_000 }

// changeCache runs git status when it is asked and something has changed, once for all who ask meanwhile.
type changeCache struct {
	mu     sync.Mutex
	latest *ChangeList // guarded by mu, as is running
	// running is closed when the run under way ends.
	running chan struct{}
}

func (c *changeCache) hasList() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.latest != nil
}

// ChangeList waits for a current list until the timeout, and then returns the latest one.
// It returns nil if there is none yet, and the same pointer until git has run again.
func (s *Snapshot) ChangeList(ctx context.Context, timeout time.Duration) *ChangeList {
	if !s.InRepository() {
		return nil
	}
	asked := time.Now()
	if timeout > 0 && timeout < Forever {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	for {
		latest, running := s.refreshChanges(asked, timeout)
		if running == nil || timeout == 0 {
			return latest
		}
		select {
		case <-running:
		case <-ctx.Done():
			return latest
		}
	}
}

func (s *Snapshot) refreshChanges(asked time.Time, timeout time.Duration) (latest *ChangeList, running chan struct{}) {
	c := Cache[changeCache](s)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest != nil && s.isCurrent(c.latest, asked, timeout) {
		return c.latest, nil
	}
	if c.running == nil {
		done := make(chan struct{})
		started := s.Go(func(ctx context.Context) {
			// The list is stamped with the newest generation, so that it also serves those who ask while git runs.
			newest, _ := s.project.Snapshot(ctx, index.Nothing)
			list := cmp.Or(newest, s).listChanges(ctx)
			c.mu.Lock()
			defer c.mu.Unlock()
			c.latest, c.running = list, nil
			close(done)
		})
		if started {
			c.running = done
		}
	}
	return c.latest, c.running
}

func (s *Snapshot) isCurrent(list *ChangeList, asked time.Time, timeout time.Duration) bool {
	const (
		// During a storm of changes, keystrokes keep git busy for a tenth of the time at most.
		restFactor = 9
		// Without file events, a list serves this long for callers who do not need a current one.
		polledLifetime = 2 * time.Second
	)
	age := asked.Sub(list.ended)
	resting := timeout == 0 && age < restFactor*list.ended.Sub(list.started)
	if s.State().Polling && !s.OneShot() {
		// A rescan does not see that a file was written, so only the list's age can tell.
		return list.started.After(asked) || timeout != Forever && (resting || age < polledLifetime && list.generation >= s.State().Generation)
	}
	return list.generation >= s.State().Generation || resting
}

func (s *Snapshot) listChanges(ctx context.Context) *ChangeList {
	list := &ChangeList{generation: s.State().Generation, started: time.Now(), kinds: map[string]string{}}
	var all []gitrepo.Change
	if s.inRepo {
		all, list.Err = s.repo.Changes(ctx)
	}
	for _, change := range all {
		if path, inside := s.fromTop(change.Path); inside && utf8.ValidString(path) {
			change.Path = path
			list.Files, list.kinds[path] = append(list.Files, change), change.Kind
		}
	}
	list.ended = time.Now()
	return list
}

// fromTop turns a path from the top of the work tree into one from the root.
func (s *Snapshot) fromTop(path string) (string, bool) {
	if !filepath.IsLocal(path) {
		return "", false
	}
	return s.Disk.Rel(filepath.Join(s.repo.Top, path))
}

// Changes lists the files below the root that differ from HEAD, deleted ones
// too. Without wait it settles for an older list if git takes its time.
func (s *Snapshot) Changes(ctx context.Context, wait bool) ([]gitrepo.Change, error) {
	timeout := 50 * time.Millisecond
	if wait {
		timeout = Forever
	}
	if list := s.ChangeList(ctx, timeout); list != nil && ctx.Err() == nil {
		return list.Files, list.Err
	}
	return nil, ctx.Err()
}
