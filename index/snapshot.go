package index

import (
	"iter"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/walk"
	"github.com/mentionls/mentionls/index/internal/watch"
	"github.com/mentionls/mentionls/internal/disk"
)

// Snapshot is a workspace's paths at one moment. It is immutable. What the
// walk leaves out, such as an ignored folder, it reads from the disk when asked.
type Snapshot struct {
	workspace *Workspace
	table     *paths.Table
	state     State
	watcher   watch.Watcher
	problems  []string
	partials  []string
}

// State says how large a snapshot is, and how it came to be.
type State struct {
	// Files and Directories count the entries that are not ignored.
	Files, Directories int
	// Building is set until the first walk has ended, so paths may be missing.
	Building bool
	// Polling says that changes are found by rescanning, and not by file events.
	Polling bool
	// Generation grows when files come, go or are written.
	Generation uint64
	// PathGeneration grows when entries come or go, and GitGeneration when git's HEAD, index or settings, or a file of rules, may have changed.
	PathGeneration, GitGeneration uint64
	// WorkTree is the absolute top of the git work tree whose ignore rules apply, or "".
	WorkTree string
}

// State says how large the snapshot is, and how it came to be.
func (s *Snapshot) State() State { return s.state }

// Door returns the door through which the index reads, so that other readers keep to the same rules.
func (s *Snapshot) Door() *disk.Disk { return s.workspace.disk }

// Partials lists the hidden folders in which a copy is being made, or was when its process was killed.
func (s *Snapshot) Partials() []string { return s.partials }

// listDisk lists a folder that the table lacks.
func (s *Snapshot) listDisk(realDir string) ([]paths.Entry, error) {
	found, err := s.workspace.disk.List(realDir)
	entries, inherited := walk.Entries(found, func(string) {}), s.inheritedFlags(realDir)
	for i := range entries {
		entries[i].Flags |= inherited
	}
	return entries, err
}

// inheritedFlags says whether a path is ignored: all is, at and below an ignored entry.
func (s *Snapshot) inheritedFlags(path string) paths.Flags {
	for ; path != ""; path, _ = paths.Split(path) {
		if flags, known := s.table.Lookup(path); known {
			return flags & paths.Ignored
		}
	}
	return 0
}

func (s *Snapshot) listReal(realDir string) ([]paths.Entry, error) {
	if entries, listed := s.table.List(realDir); listed {
		return entries, nil
	}
	return s.listDisk(realDir)
}

// List returns a folder's entries in browse order: folders first, then by
// name, ignoring case, numbers by value. It fails as [Snapshot.Lookup] does.
func (s *Snapshot) List(dir string) ([]Entry, error) {
	realDir, err := s.realFolder(dir)
	if err != nil {
		return nil, err
	}
	found, err := s.listReal(realDir)
	if err != nil {
		return nil, err
	}
	describe := func(e paths.Entry) Entry {
		path := paths.Join(dir, e.Name)
		if dir == realDir {
			return s.entry(path, path, e.Flags)
		}
		return s.entry(path, paths.Join(realDir, e.Name), e.Flags)
	}
	paths.SortForBrowsing(found, func(e paths.Entry) bool {
		return e.Flags&paths.Directory != 0 || e.Flags&paths.Symlink != 0 && describe(e).Folder
	})
	entries := make([]Entry, len(found))
	for i, e := range found {
		entries[i] = describe(e)
	}
	return entries, nil
}

// Walk yields the entries below a folder, a folder's own before those deeper down. It follows
// no symlink below the folder, and enters ignored folders only if enterIgnored is set.
func (s *Snapshot) Walk(dir string, enterIgnored bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		realDir, err := s.realFolder(dir)
		if err != nil {
			return
		}
		if !enterIgnored {
			for path, flags := range s.table.Below(realDir) {
				if !yield(s.entry(path, path, flags)) {
					return
				}
			}
			return
		}
		for queue := []string{realDir}; len(queue) > 0; queue = queue[1:] {
			entries, _ := s.listReal(queue[0])
			for _, e := range entries {
				path := paths.Join(queue[0], e.Name)
				if e.Flags&paths.Directory != 0 {
					queue = append(queue, path)
				}
				if !yield(s.entry(path, path, e.Flags)) {
					return
				}
			}
		}
	}
}

// withheldList is the restricted files of one table, under one version of the rules.
type withheldList struct {
	table *paths.Table
	rules uint64
	paths []string
}

// Withheld lists the files that a search would cover if they were not restricted. The caller must not change the list.
func (s *Snapshot) Withheld() []string {
	w := s.workspace
	list := &withheldList{table: s.table, rules: w.rulesApplied.Load()}
	if last := w.withheld.Load(); last != nil && last.table == list.table && last.rules == list.rules {
		return last.paths
	}
	// The content index holds no restricted file, so only the files that it lacks need judging.
	isIndexed := w.indexer.Holds()
	for path, flags := range s.table.Below("") {
		if flags == 0 && !isIndexed(path) && w.disk.Restricted(path) {
			list.paths = append(list.paths, path)
		}
	}
	w.withheld.Store(list)
	return list.paths
}

// filesOf lists the regular files with just those flags whose content is not withheld.
func (w *Workspace) filesOf(table *paths.Table, want paths.Flags) iter.Seq[string] {
	return func(yield func(string) bool) {
		for path, flags := range table.Below("") {
			if flags == want && !w.disk.Restricted(path) && !yield(path) {
				return
			}
		}
	}
}
