package index

import (
	"errors"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/walk"
	"github.com/mentionls/mentionls/index/internal/watch"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

// longestPath is the most that any system opens.
const longestPath = 4096

// Snapshot is a workspace's paths at one moment. It is immutable. What the
// walk leaves out, such as an ignored folder, it reads from the disk when asked.
type Snapshot struct {
	workspace  *Workspace
	table      *paths.Table
	building   bool
	generation uint64
	watcher    watch.Watcher
	polling    bool
	problems   []string
	repo       gitrepo.Repo
	inRepo     bool
}

// Root returns the absolute root, which has no symlink in it.
func (s *Snapshot) Root() string { return s.workspace.options.Root }

// Building reports whether the first walk is still under way.
func (s *Snapshot) Building() bool { return s.building }

// Lookup returns the entry that is spelled exactly so. The error is
// [fs.ErrNotExist], an [*OutsideError], or why a folder cannot be read.
func (s *Snapshot) Lookup(path string) (Entry, error) {
	if path == "" {
		return Entry{Folder: true}, nil
	}
	if flags, ok := s.table.Lookup(path); ok {
		return s.entry(path, path, flags), nil
	}
	dir, name := paths.Split(path)
	realDir, err := s.realFolder(dir)
	if err != nil {
		return Entry{}, err
	}
	at := paths.Join(realDir, name)
	if flags, ok := s.table.Lookup(at); ok {
		return s.entry(path, at, flags), nil
	}
	kind, _, err := s.workspace.disk.Stat(at)
	if err != nil {
		return Entry{}, err
	}
	if name == ".git" || !s.isSpelled(realDir, name) {
		return Entry{}, fs.ErrNotExist
	}
	return s.entry(path, at, walk.FlagsOf(kind)|s.inheritedFlags(realDir)), nil
}

// isSpelled reports whether an existing entry has just that name. Only where
// the file system ignores case does it take a listing to tell.
func (s *Snapshot) isSpelled(realDir, name string) bool {
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	if _, _, err := s.workspace.disk.Stat(paths.Join(realDir, other)); err != nil {
		return true
	}
	entries, _ := s.workspace.disk.List(realDir)
	return slices.ContainsFunc(entries, func(e disk.Entry) bool { return e.Name == name })
}

func (s *Snapshot) realFolder(dir string) (string, error) {
	if _, listed := s.table.Count(dir); listed {
		return dir, nil
	}
	target, err := s.workspace.disk.Real(dir)
	if err == nil && slices.Contains(strings.Split(strings.ToLower(target), "/"), ".git") {
		return "", fs.ErrNotExist
	}
	return target, err
}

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

// Respell is [Snapshot.Lookup] for a path that may be in another Unicode
// normal form than on disk or, if loosely, differ in case and accents too.
func (s *Snapshot) Respell(path string, loosely bool) (Entry, error) {
	entry, err := s.Lookup(path)
	key := norm.NFC.String
	if loosely {
		key = paths.Fold
	} else if !strings.ContainsFunc(path, func(r rune) bool { return r > '~' }) {
		return entry, err
	}
	if !errors.Is(err, fs.ErrNotExist) || len(path) > longestPath {
		return entry, err
	}
	dir, name := paths.Split(path)
	parent, err := s.Respell(dir, loosely)
	if err != nil {
		return Entry{}, err
	}
	realDir, err := s.realFolder(parent.Path)
	if err != nil {
		return Entry{}, err
	}
	siblings, _ := s.listReal(realDir)
	for _, same := range []func(paths.Entry) bool{
		func(e paths.Entry) bool { return e.Name == name },
		func(e paths.Entry) bool { return key(e.Name) == key(name) },
	} {
		if i := slices.IndexFunc(siblings, same); i >= 0 {
			return s.Lookup(paths.Join(parent.Path, siblings[i].Name))
		}
	}
	return Entry{}, fs.ErrNotExist
}

// Below yields the indexed entries below a folder, ordered by folder and then name.
func (s *Snapshot) Below(folder Entry) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for path, flags := range s.table.Below(folder.target) {
			if !folder.reachable() || !yield(s.entry(path, path, flags)) {
				return
			}
		}
	}
}

// Named returns the indexed entries with that name, ignoring case, accents and normal form.
func (s *Snapshot) Named(name string) []Entry {
	var entries []Entry
	for _, path := range s.table.Named(name) {
		flags, _ := s.table.Lookup(path)
		entries = append(entries, s.entry(path, path, flags))
	}
	return entries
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

// Has reports whether anything is at a path. Unlike [Snapshot.Lookup], it trusts the table wherever the walk has been.
func (s *Snapshot) Has(path string) bool {
	for at := path; at != ""; at, _ = paths.Split(at) {
		dir, _ := paths.Split(at)
		flags, known := s.table.Lookup(at)
		if _, listed := s.table.Count(dir); listed {
			if !known || at == path || flags&(paths.Directory|paths.Symlink) == 0 {
				return known && at == path
			}
			break
		}
	}
	_, err := s.Lookup(path)
	return !errors.Is(err, fs.ErrNotExist)
}
