package index

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/watch"
)

const (
	// maxChanges limits the paths of one batch in the journal, and of one [Changes].
	maxChanges = 1000
	// maxBatches is how many generations a follower may fall behind before it is told of an overflow.
	maxBatches = 64
)

// Changes is the difference between two snapshots. A folder that came or went is listed with what is below it.
// Nothing is known of what happens inside an ignored folder.
type Changes struct {
	// Created, Changed and Deleted hold sorted paths. An entry has changed if it was written, or if its type
	// or whether it is ignored differs. Where changes are found by rescanning, writes are not seen.
	Created, Changed, Deleted []string
	// Git says that a file of the repository itself changed, such as HEAD or the index.
	Git bool
	// Overflow says that changes were missed or too many, so that the lists are empty and anything may differ.
	Overflow bool
}

// journal keeps what the watcher reported for the latest generations. The zero value is empty.
type journal struct {
	mu sync.Mutex
	// batches ends with the one that led to latest.
	batches []watch.Changes
	latest  *Snapshot
	// grown is closed when a batch is added. It is nil while nobody waits.
	grown chan struct{}
}

// add records the changes that led to a snapshot. The writer calls it after it has published one.
func (j *journal) add(published *Snapshot, changes watch.Changes) {
	if len(changes.Folders)+len(changes.Entries)+len(changes.Files) > maxChanges {
		changes = watch.Changes{Lost: true}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.latest != nil {
		switch published.state.Generation - j.latest.state.Generation {
		case 0:
			return
		case 1:
		default:
			j.batches = nil // A generation has no batch, so none before it is of use.
		}
	}
	j.batches = append(j.batches[max(len(j.batches)-maxBatches+1, 0):], changes)
	j.latest = published
	if j.grown != nil {
		close(j.grown)
		j.grown = nil
	}
}

// since returns the latest snapshot and the batches that led to it from a generation,
// or nil if some are gone. If there is no later snapshot yet, it returns what to wait on.
func (j *journal) since(generation uint64) (latest *Snapshot, batches []watch.Changes, grown <-chan struct{}) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.latest == nil || j.latest.state.Generation <= generation {
		if j.grown == nil {
			j.grown = make(chan struct{})
		}
		return nil, nil, j.grown
	}
	if behind := j.latest.state.Generation - generation; behind <= uint64(len(j.batches)) {
		batches = j.batches[len(j.batches)-int(behind):]
	}
	return j.latest, batches, nil
}

// Next waits for a later snapshot of the workspace, and returns it with what
// has changed since this one. It fails with [ErrClosed] once the workspace is closed.
func (s *Snapshot) Next(ctx context.Context) (*Snapshot, Changes, error) {
	for {
		latest, batches, grown := s.workspace.journal.since(s.state.Generation)
		if latest != nil {
			return latest, difference(s.table, latest.table, batches), nil
		}
		if err := s.workspace.await(ctx, grown); err != nil {
			return nil, Changes{}, err
		}
	}
}

// difference compares two tables in the places that the batches name.
func difference(before, after *paths.Table, batches []watch.Changes) Changes {
	c := comparison{before: before, after: after, found: map[string]bool{}}
	folders := watch.Changes{Folders: map[string]bool{}}
	result := Changes{Overflow: batches == nil}
	for _, batch := range batches {
		result.Overflow, result.Git = result.Overflow || batch.Lost, result.Git || batch.Followed
		for dir, deep := range batch.Folders {
			folders.MarkFolder(dir, deep)
		}
		for dir := range batch.Entries {
			folders.MarkFolder(dir, false)
		}
		for path := range batch.Files {
			c.found[path] = true
		}
	}
	for dir, deep := range folders.Folders {
		c.compare(dir, deep)
	}
	result.Overflow = result.Overflow || len(c.found) > maxChanges
	if result.Overflow {
		return result
	}
	for _, path := range slices.Sorted(maps.Keys(c.found)) {
		_, was := before.Lookup(path)
		switch _, is := after.Lookup(path); {
		case was && is:
			result.Changed = append(result.Changed, path)
		case is:
			result.Created = append(result.Created, path)
		case was:
			result.Deleted = append(result.Deleted, path)
		}
	}
	return result
}

// comparison collects the paths whose entries differ between two tables.
type comparison struct {
	before, after *paths.Table
	found         map[string]bool
}

// compare compares a folder's two listings. It goes into each folder that differs, and with deep into all.
func (c comparison) compare(dir string, deep bool) {
	before, _ := c.before.List(dir)
	after, _ := c.after.List(dir)
	for (len(before) > 0 || len(after) > 0) && len(c.found) <= maxChanges {
		var (
			name  string
			flags paths.Flags
			same  bool
		)
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Name < after[0].Name:
			name, flags, before = before[0].Name, before[0].Flags, before[1:]
		case len(before) == 0 || after[0].Name < before[0].Name:
			name, flags, after = after[0].Name, after[0].Flags, after[1:]
		default:
			name, flags, same = after[0].Name, before[0].Flags|after[0].Flags, before[0].Flags == after[0].Flags
			before, after = before[1:], after[1:]
		}
		if !same {
			c.found[paths.Join(dir, name)] = true
		}
		if flags&paths.Directory != 0 && (deep || !same) {
			c.compare(paths.Join(dir, name), deep)
		}
	}
}
