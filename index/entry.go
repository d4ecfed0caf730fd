package index

import (
	"errors"
	"os"
	"strings"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/internal/disk"
)

// Entry is a file, a folder or a symlink. Only a snapshot makes one.
type Entry struct {
	Path string
	// Folder is set for a symlink to one, too.
	Folder, Ignored bool
	Link            *Link

	// target is the path with its symlinks followed, where they stay inside the root.
	target   string
	snapshot *Snapshot
}

// OutsideError is the refusal of a path that leaves the root. Its Target is where the path leads.
type OutsideError = disk.OutsideError

// Link describes a symlink.
type Link struct {
	// To is its text.
	To     string
	Broken bool
	// Outside is its absolute target, if that is not inside the root.
	Outside string
}

func (e Entry) reachable() bool { return e.Link == nil || !e.Link.Broken && e.Link.Outside == "" }

// entry describes what is at path. at is the same place with the symlinks in its folders followed.
func (s *Snapshot) entry(path, at string, flags paths.Flags) Entry {
	e := Entry{Path: path, Folder: flags&paths.Directory != 0, Ignored: flags&paths.Ignored != 0, target: at, snapshot: s}
	if flags&paths.Symlink == 0 {
		return e
	}
	d := s.workspace.disk
	to, _ := d.Readlink(at)
	e.Link = &Link{To: strings.ToValidUTF8(to, "\ufffd")}
	target, err := d.Real(at)
	if outside, ok := errors.AsType[*OutsideError](err); ok {
		info, err := os.Stat(outside.Target)
		e.Link.Outside, e.Folder = outside.Target, err == nil && info.IsDir()
	} else if err != nil {
		e.Link.Broken = true
	} else {
		kind, _, _ := d.Stat(target)
		e.target, e.Folder = target, kind == disk.Directory
	}
	return e
}

// Size returns a regular file's size.
func (e Entry) Size() (size int64, known bool) {
	s := e.snapshot
	if e.Folder || !e.reachable() {
		return 0, false
	}
	// One system call for each item of a page would cost as much as ranking it, so the size
	// comes from the index wherever file events keep that current.
	if !s.state.Polling {
		if size, known := s.workspace.indexer.Size(e.target); known {
			return size, true
		}
	}
	kind, stamp, err := s.workspace.disk.Stat(e.target)
	return stamp.Size, err == nil && kind == disk.Regular
}

// Count returns how many entries a readable folder has.
func (e Entry) Count() (count int, known bool) {
	s := e.snapshot
	if !e.Folder || !e.reachable() {
		return 0, false
	}
	if count, listed := s.table.Count(e.target); listed {
		return count, true
	}
	entries, err := s.listDisk(e.target)
	return len(entries), err == nil
}

// Restricted reports whether the entry's content is withheld.
func (e Entry) Restricted() bool {
	d := e.snapshot.workspace.disk
	// A folder that is merely named like a secret, as a Python environment often is, withholds nothing.
	if e.Folder {
		return d.Restricted(paths.Join(e.target, "*"))
	}
	return d.Restricted(e.Path) || e.target != e.Path && d.Restricted(e.target)
}
