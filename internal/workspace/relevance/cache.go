package relevance

import (
	"context"
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mentionls/mentionls/internal/history"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// logTimeout bounds the wait for the log in a small tree.
	logTimeout = 3 * time.Second
	// tinyTree is the number of files whose content is indexed so soon that a caller who waits may wait for it.
	tinyTree, indexTimeout = 300, 2 * time.Second
	// typingTime is how long a prompt's scores serve a caller who does not wait, whatever
	// changes meanwhile. It keeps the rows still while one mention is typed.
	typingTime = 3 * time.Second
	// maxCached is how many prompts' scores are kept, for that many people or windows at once.
	maxCached = 4
)

// sources is what the scores follow from, beside the prompt. Each pointer stays the same until what it holds changes.
type sources struct {
	history *history.State
	changes *project.ChangeList
	log     *project.CommitLog
	// generation is that of the files. It is zero without a prompt, when no signal reads them.
	generation uint64
	building   bool
}

// cache holds the latest scores of one project, in memory only. It knows a prompt by its hash.
type cache struct {
	mu      sync.Mutex
	entries []cached // guarded by mu, as is commits
	commits *commitIndex
}

type cached struct {
	key     uint64
	sources sources
	made    time.Time
	// partial says that the content index was incomplete.
	partial bool
	scores  *Scores
}

var (
	seed     = maphash.MakeSeed()
	emptyLog = &project.CommitLog{}
)

// For returns the scores of one root's files. It never fails: a signal that cannot be had is left out.
func For(ctx context.Context, v *view.View, root *view.Root) *Scores {
	hasPrompt := strings.TrimSpace(v.Prompt) != ""
	c, key, now := project.Cache[cache](root.Snapshot), keyOf(v), sourcesOf(ctx, root, v.Wait, hasPrompt)
	if last, ok := c.find(key); ok {
		typing := hasPrompt && !v.Wait && !last.sources.building && last.sources.log == now.log && time.Since(last.made) < typingTime
		if typing || last.sources == now && !last.partial {
			return last.scores
		}
	}

	in := &input{sources: now, root: root, commits: c.indexOf(now.log)}
	if v.Wait && root.State().Files <= tinyTree {
		in.indexTimeout = indexTimeout
	}
	sunk := in.read(ctx, v, v.Prompt)
	own := ""
	if v.From.Root == root {
		own, sunk = v.From.Path, append(sunk, v.From.Path)
	}
	for _, document := range v.OpenPaths[:min(len(v.OpenPaths), maxOpen)] {
		if place, err := v.Place(document); err == nil && place.Root == root && place != v.From {
			in.open = append(in.open, place.Path)
		}
	}
	scores := score(ctx, in, hasPrompt, sunk)
	scores.own = own
	if ctx.Err() == nil {
		c.keep(cached{key: key, sources: now, made: time.Now(), partial: in.partial, scores: scores})
	}
	return scores
}

// keyOf hashes the prompt, and all else that decides what its mentions name.
func keyOf(v *view.View) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	from := ""
	if v.From.Root != nil {
		from = v.From.Abs()
	}
	for _, text := range append([]string{v.Prompt, from, v.Origin().Abs()}, v.OpenPaths...) {
		hash.WriteString(text)
		hash.WriteByte(0)
	}
	return hash.Sum64()
}

func sourcesOf(ctx context.Context, root *view.Root, wait, hasPrompt bool) sources {
	s := sources{history: root.History(ctx), changes: root.Changed, building: root.State().Building}
	if !root.OneShot() {
		s.log = root.CommitLog(ctx, s.changes, 0)
	}
	if wait && root.IsSmall() && (root.WaitsForGit() || s.log == nil) {
		s.log = root.CommitLog(ctx, s.changes, logTimeout)
	}
	if s.log == nil {
		s.log = emptyLog
	}
	if hasPrompt {
		s.generation = root.State().Generation
	}
	return s
}

func (c *cache) find(key uint64) (cached, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.entries, func(e cached) bool { return e.key == key }); at >= 0 {
		return c.entries[at], true
	}
	return cached{}, false
}

func (c *cache) keep(entry cached) {
	c.mu.Lock()
	defer c.mu.Unlock()
	others := slices.DeleteFunc(c.entries, func(e cached) bool { return e.key == entry.key })
	c.entries = slices.Insert(others[:min(len(others), maxCached-1)], 0, entry)
}

func (c *cache) indexOf(log *project.CommitLog) *commitIndex {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.commits == nil || c.commits.log != log {
		c.commits = newCommitIndex(log)
	}
	return c.commits
}
