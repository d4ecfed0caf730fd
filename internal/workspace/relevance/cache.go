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
	"github.com/mentionls/mentionls/providers"
)

const (
	// logTimeout bounds the wait for the log in a small tree.
	logTimeout = 3 * time.Second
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
	// generation is that of the files. It is zero without a prompt, when no signal reads them.
	generation uint64
	building   bool
}

// memory holds what was learned from one log of commits, and the latest scores that were made with it.
// It knows a prompt only by its hash.
type memory struct {
	commits *commitIndex

	mu      sync.Mutex
	entries []cached // guarded by mu
}

var memories = project.Derived[*memory]{
	Initial: func() *memory { return &memory{commits: newCommitIndex(&project.CommitLog{})} },
	Make: func(ctx context.Context, in *project.Inputs, last *memory) *memory {
		// The trunk that a branch is compared with moves unseen, so any change is a reason to look.
		in.OnAllFiles()
		log := in.CommitLog(ctx, last.commits.log)
		if log == last.commits.log {
			return last
		}
		return &memory{commits: newCommitIndex(log)}
	},
}

type cached struct {
	key     uint64
	sources sources
	made    time.Time
	// partial says that the content index was incomplete.
	partial bool
	scores  *Scores
}

var seed = maphash.MakeSeed()

// HasPrompt reports whether a query comes with any words to rank by.
func HasPrompt(query providers.Query) bool {
	return strings.TrimSpace(query.Prompt) != "" || strings.TrimSpace(query.Conversation) != ""
}

// For returns the scores of one root's files for a query's prompt. It never fails: a signal that cannot be had is left out.
func For(ctx context.Context, v *view.View, root *view.Root, query providers.Query) *Scores {
	// A tree outside the project has no history, and no index of its words.
	if root.IsListed() {
		return &Scores{}
	}
	hasPrompt := HasPrompt(query)
	c, key, now := memories.ForKeystroke(ctx, root.Snapshot, v.Wait, logTimeout), keyOf(v, query), sourcesOf(ctx, root, hasPrompt)
	if last, ok := c.find(key); ok {
		typing := hasPrompt && !v.Wait && !last.sources.building && time.Since(last.made) < typingTime
		if typing || last.sources == now && !last.partial {
			return last.scores
		}
	}
	in := &input{sources: now, view: v, root: root, commits: c.commits, conversation: query.Conversation}
	sunk := in.read(ctx, query.Prompt)
	own := ""
	if v.From.Root == root {
		own, sunk = v.From.Path, append(sunk, v.From.Path)
	}
	for _, document := range query.Open[:min(len(query.Open), maxOpen)] {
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
func keyOf(v *view.View, query providers.Query) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	from := ""
	if v.From.Root != nil {
		from = v.From.Abs()
	}
	for _, text := range append([]string{query.Prompt, query.Conversation, from, v.Origin().Abs()}, query.Open...) {
		hash.WriteString(text)
		hash.WriteByte(0)
	}
	return hash.Sum64()
}

func sourcesOf(ctx context.Context, root *view.Root, hasPrompt bool) sources {
	s := sources{history: root.History(ctx), changes: root.Changed, building: root.State().Building}
	if hasPrompt {
		s.generation = root.State().Generation
	}
	return s
}

func (c *memory) find(key uint64) (cached, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.entries, func(e cached) bool { return e.key == key }); at >= 0 {
		return c.entries[at], true
	}
	return cached{}, false
}

func (c *memory) keep(entry cached) {
	c.mu.Lock()
	defer c.mu.Unlock()
	others := slices.DeleteFunc(c.entries, func(e cached) bool { return e.key == entry.key })
	c.entries = slices.Insert(others[:min(len(others), maxCached-1)], 0, entry)
}
