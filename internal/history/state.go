package history

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"
	"time"
)

const (
	// usesKept is how many of a path's newest uses count.
	usesKept       = 10
	latestMentions = 3000
	// halfLife is the age at which a use counts half: one today beats two of a fortnight ago.
	halfLife = 7 * 24 * time.Hour
	// compactionInterval is how many events are appended between rewrites.
	compactionInterval = 1000
)

// State is what a history adds up to. It is immutable.
type State struct {
	// Uses lists the mentioned paths, most recently used first.
	Uses func() []Use
	// LatestUses is Uses over the last few thousand mentions, which is all that a keystroke has time for.
	LatestUses func() []Use
	// Writers says who wrote what.
	Writers func() Writers
}

// Use is a path that was mentioned.
type Use struct {
	Path string
	// Weight grows with how recently and how often. Only its order means anything.
	Weight float64
	last   int // the index of its newest event
}

// Writers maps each agent and member to the set of paths that it wrote.
type Writers struct {
	Agents, Members map[string]map[string]bool
	// Deleted holds the paths that were deleted and not created again.
	Deleted map[string]bool
}

func replay(events []Event) *State {
	return &State{
		Uses:       sync.OnceValue(func() []Use { return uses(events, math.MaxInt) }),
		LatestUses: sync.OnceValue(func() []Use { return uses(events, latestMentions) }),
		Writers:    sync.OnceValue(func() Writers { return writers(events) }),
	}
}

func uses(events []Event, mentions int) []Use {
	byPath, counts := map[string]Use{}, map[string]int{}
	var newest int64
	for i, event := range slices.Backward(events) {
		if event.Action != "used" {
			continue
		}
		if mentions <= 0 {
			break
		}
		mentions -= len(event.Paths)
		newest = cmp.Or(newest, event.Time)
		weight := math.Exp2(float64(event.Time-newest) / float64(halfLife.Milliseconds()))
		for _, path := range event.Paths {
			counts[path]++
			if counts[path] <= usesKept {
				byPath[path] = Use{path, byPath[path].Weight + weight, max(byPath[path].last, i)}
			}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b Use) int {
		return cmp.Or(cmp.Compare(b.last, a.last), cmp.Compare(a.Path, b.Path))
	})
}

// NewWriters returns writers of nothing.
func NewWriters() Writers {
	return Writers{map[string]map[string]bool{}, map[string]map[string]bool{}, map[string]bool{}}
}

// Credit adds paths to those that an agent and a member wrote. Either may be "".
func (w Writers) Credit(agent, member string, paths []string) {
	credit := func(to map[string]map[string]bool, who string) {
		if who == "" {
			return
		}
		if to[who] == nil {
			to[who] = map[string]bool{}
		}
		for _, path := range paths {
			to[who][path] = true
		}
	}
	credit(w.Agents, agent)
	credit(w.Members, member)
}

func writers(events []Event) Writers {
	w := NewWriters()
	for _, event := range events {
		if event.Action == "created" || event.Action == "edited" {
			w.Credit(event.Agent, event.Member, event.Paths)
		}
		if event.Action == "created" || event.Action == "deleted" {
			for _, path := range event.Paths {
				w.Deleted[path] = event.Action == "deleted"
			}
		}
	}
	return w
}

// compact drops what later events make redundant, so that the state is the same without it.
func compact(events []Event) []Event {
	type fact struct{ action, path, agent, member string }
	seen := map[fact]int{}
	var kept []Event
	for _, event := range slices.Backward(events) {
		limit := 1
		if event.Action == "used" {
			limit = usesKept
		}
		event.Paths = slices.DeleteFunc(slices.Clone(event.Paths), func(path string) bool {
			f := fact{event.Action, path, event.Agent, event.Member}
			seen[f]++
			return seen[f] > limit
		})
		if len(event.Paths) > 0 {
			kept = append(kept, event)
		}
	}
	slices.Reverse(kept)
	return kept
}
