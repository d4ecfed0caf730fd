package index

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/walk"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/glob"
)

// Lookup returns the entry at a path, in whichever Unicode normal form the path is spelled.
// The error is [fs.ErrNotExist], an [*OutsideError], or why a folder cannot be read.
func (s *Snapshot) Lookup(path string) (Entry, error) { return s.respell(path, false) }

// LookupFolded is like [Snapshot.Lookup], but also ignores letter case and accents.
func (s *Snapshot) LookupFolded(path string) (Entry, error) { return s.respell(path, true) }

func (s *Snapshot) lookupExactly(path string) (Entry, error) {
	if path == "" {
		return Entry{Folder: true, snapshot: s}, nil
	}
	if flags, ok := s.table.Lookup(path); ok {
		return s.entry(path, path, flags), nil
	}
	if s.IsListed() {
		return Entry{}, fs.ErrNotExist
	}
	dir, name := paths.Split(path)
	realDir, err := s.realFolder(dir)
	if err != nil {
		return Entry{}, err
	}
	if _, listed := s.table.Count(dir); !listed {
		// A file system that ignores case also opens a folder that is misspelled.
		if _, err := s.lookupExactly(dir); err != nil {
			return Entry{}, err
		}
	}
	at := paths.Join(realDir, name)
	if flags, ok := s.table.Lookup(at); ok {
		return s.entry(path, at, flags), nil
	}
	kind, _, err := s.workspace.disk.Stat(at)
	if err != nil {
		return Entry{}, err
	}
	if disk.IsPrivate(name) || !s.isSpelled(realDir, name) {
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
	if s.IsListed() {
		return "", fs.ErrNotExist
	}
	target, err := s.workspace.disk.Real(dir)
	if err == nil && disk.InPrivate(target) {
		return "", fs.ErrNotExist
	}
	return target, err
}

// respell looks a path up as it is written, and then segment by segment in another spelling.
func (s *Snapshot) respell(path string, folded bool) (Entry, error) {
	entry, err := s.lookupExactly(path)
	key := norm.NFC.String
	if folded {
		key = paths.Fold
	} else if !strings.ContainsFunc(path, func(r rune) bool { return r > '~' }) {
		return entry, err
	}
	if !errors.Is(err, fs.ErrNotExist) || len(path) > disk.MaxPathBytes {
		return entry, err
	}
	dir, name := paths.Split(path)
	parent, err := s.respell(dir, folded)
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
			return s.lookupExactly(paths.Join(parent.Path, siblings[i].Name))
		}
	}
	return Entry{}, fs.ErrNotExist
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

// FilesNamed lists the files with just that name that are not ignored.
func (s *Snapshot) FilesNamed(name string) (files []string) {
	for _, entry := range s.Named(name) {
		if !entry.Ignored && !entry.Folder && strings.HasSuffix("/"+entry.Path, "/"+name) {
			files = append(files, entry.Path)
		}
	}
	return files
}

// Has reports whether anything is at a path. Unlike [Snapshot.Lookup], it never
// asks the disk about a folder that the walk has listed, so a miss costs no system call.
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
	_, err := s.lookupExactly(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Literal returns a glob in which the names that hold square brackets, and that some entry has, stand for themselves.
func (s *Snapshot) Literal(pattern string) string {
	return glob.Literal(pattern, s.hasName)
}

func (s *Snapshot) hasName(name string) bool { return len(s.Named(name)) > 0 }
