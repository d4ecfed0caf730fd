// Package watch finds out which folders and files of a workspace changed.
//
// The walker adds each folder to a [Watcher] before listing it, and the index's
// writer collects the [Changes] in batches. [Events] gets them from Linux or Windows,
// [Poll] compares time stamps where there are no events, and [None] serves a
// command that ends before anything changes.
package watch

import (
	"time"

	"github.com/mentionls/mentionls/index/internal/paths"
)

// Changes is what happened since the last collection.
type Changes struct {
	// Folders are to be listed again: true for those whose whole tree is.
	Folders map[string]bool
	// Entries maps a folder to names in it that came or went. Only those need a look, unless the folder is in Folders.
	Entries map[string][]string
	// Files were created, written or removed.
	Files map[string]struct{}
	// Followed says that a file that was passed to [Watcher.Follow] changed, such as git's HEAD.
	Followed bool
	// Lost says that changes were missed, so that anything may have happened.
	Lost bool
}

func newChanges() Changes {
	return Changes{Folders: map[string]bool{}, Entries: map[string][]string{}, Files: map[string]struct{}{}}
}

// MarkFolder notes a folder to list again, and with deep, the folders below it. An earlier deep mark stays.
func (c Changes) MarkFolder(dir string, deep bool) { c.Folders[dir] = c.Folders[dir] || deep }

// markEntry notes that the entry at a path came or went.
func (c Changes) markEntry(path string) {
	dir, name := paths.Split(path)
	c.Entries[dir] = append(c.Entries[dir], name)
}

// Empty reports whether nothing happened.
func (c Changes) Empty() bool {
	return len(c.Folders) == 0 && len(c.Entries) == 0 && len(c.Files) == 0 && !c.Followed && !c.Lost
}

// Outlook is the answer of [Watcher.Glance].
type Outlook uint8

// The outlooks.
const (
	Unchanged Outlook = iota
	Changed
	// Unsure says that nothing has changed in what there was time to look at.
	Unsure
)

// Watcher reports changes. Collect and Close are for one goroutine; the rest are safe for concurrent use.
type Watcher interface {
	// Add watches a folder. Call it before listing, or what is made in between is missed.
	Add(dir string)
	// AddRules has a write to that file of a watched folder count as a change to the folder.
	AddRules(dir, name string)
	Remove(dir string)
	// Follow watches a file anywhere, which need not exist.
	Follow(abs string)
	// Collect returns every change that was made before the call.
	Collect() Changes
	// Glance says whether Collect would find anything. It takes nothing away, and gives up when the budget is spent.
	Glance(budget time.Duration) Outlook
	// Ready receives when Collect has something. It is nil for a watcher that must be asked.
	Ready() <-chan struct{}
	// Err says why the watcher can no longer be relied on.
	Err() error
	Close()
}

// None is the watcher of a process that ends before anything changes.
type None struct{}

// Add does nothing.
func (None) Add(string) {}

// AddRules does nothing.
func (None) AddRules(string, string) {}

// Remove does nothing.
func (None) Remove(string) {}

// Follow does nothing.
func (None) Follow(string) {}

// Collect finds nothing.
func (None) Collect() Changes { return newChanges() }

// Glance finds nothing.
func (None) Glance(time.Duration) Outlook { return Unchanged }

// Ready never receives.
func (None) Ready() <-chan struct{} { return nil }

// Err is always nil.
func (None) Err() error { return nil }

// Close does nothing.
func (None) Close() {}
