package indexer

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/role"
	"github.com/mentionls/mentionls/internal/disk"
)

// View is the files that one search covers, as of the latest update. A file
// that has changed since it was indexed is in it too, but is not Known.
type View struct {
	*Table
	// Unverified says that a rescan is due, so a File holds only if its stamp does.
	Unverified bool
}

// View returns the files as they are now. The paths in ignored, which may be nil, are added to them.
func (x *Indexer) View(ignored Paths) View {
	if x.options.Lazy && x.enabled() {
		x.loadFilters()
	}
	x.mu.Lock()
	v, paths := View{x.table, x.rescan > 0}, x.paths
	unknown := make(map[string]*File, len(x.dirty))
	for path := range x.dirty {
		unknown[path] = nil
	}
	x.mu.Unlock()

	if v.Unverified {
		v.Table, unknown = v.only(paths, unknown), map[string]*File{}
	}
	for path := range unknown {
		unknown[path] = newFile(path)
	}
	if ignored != nil {
		for path := range ignored {
			unknown[path] = &File{Path: path, Role: role.Vendored, Rank: role.Vendored.Rank(path)}
		}
	}
	v.Table = v.with(unknown)
	return v
}

// only returns a table of exactly these paths, with what is known of those that are not dirty.
func (t *Table) only(paths Paths, dirty map[string]*File) *Table {
	files := make([]*File, 0, len(t.byPath))
	for path := range paths {
		f := t.Get(path)
		if _, changed := dirty[path]; changed || f == nil {
			f = newFile(path)
		}
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	return newTable(files)
}

// Unindexed returns the files of a view that a stage does not hold as they are, best first.
func (x *Indexer) Unindexed(v View, s Stage) []*File {
	held := x.stages[s].store()
	return slices.DeleteFunc(slices.Clone(v.ByRank()), func(f *File) bool {
		return f.Known && (!f.hasWords() || held != nil && held.Holds(f.State()))
	})
}

// IsAbsent reports whether an error means that there is no text to search,
// as opposed to a text that cannot be read.
func IsAbsent(err error) bool {
	var outside *disk.OutsideError
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, disk.ErrRestricted) ||
		errors.Is(err, disk.ErrNotRegular) || errors.Is(err, disk.ErrBinary) || errors.As(err, &outside)
}

// Size returns a file's size, if it is indexed and no update since has put that in doubt.
func (x *Indexer) Size(path string) (size int64, known bool) {
	x.mu.Lock()
	_, dirty := x.dirty[path]
	table, current := x.table, x.updates > 0 && x.rescan == 0 && !dirty
	x.mu.Unlock()
	if !current {
		return 0, false
	}
	if f := table.Get(path); f != nil && f.Known {
		return f.Stamp.Size, true
	}
	return 0, false
}

// Holds returns a test of whether a file is in the index. While that is being compared with the disk, none is.
func (x *Indexer) Holds() func(path string) bool {
	x.mu.Lock()
	table, current := x.table, x.updates > 0 && x.relist == 0
	x.mu.Unlock()
	return func(path string) bool { return current && table.Get(path) != nil }
}

// IsClean reports whether the file with that stamp was read for its filter, and had no secret.
func (x *Indexer) IsClean(path string, stamp disk.Stamp) bool {
	x.mu.Lock()
	table := x.table
	x.mu.Unlock()
	f := table.Get(path)
	return f != nil && f.Known && f.Stamp == stamp && f.Filter.IsClean()
}

// Present returns those of paths that are in the latest set of files. A store
// lags behind that set, and this checks its answer at less cost than a view.
func (x *Indexer) Present(paths []string) map[string]bool {
	present := make(map[string]bool, len(paths))
	var doubtful []string
	x.mu.Lock()
	all, unverified := x.paths, x.relist > 0
	for _, path := range paths {
		present[path] = !unverified && x.table.Get(path) != nil
		if _, dirty := x.dirty[path]; dirty {
			doubtful = append(doubtful, path)
		}
	}
	x.mu.Unlock()

	if !unverified {
		for _, path := range doubtful {
			kind, _, err := x.options.Disk.Stat(path)
			present[path] = err == nil && kind == disk.Regular
		}
	} else if len(paths) > 0 {
		for path := range all {
			if _, asked := present[path]; asked {
				present[path] = true
			}
		}
	}
	for path := range present {
		present[path] = present[path] && x.isReadable(path)
	}
	return present
}

// Described returns what is known of a file, at less cost than a view. It is not Known if it has not been indexed.
func (x *Indexer) Described(path string) *File {
	x.mu.Lock()
	table := x.table
	x.mu.Unlock()
	if f := table.Get(path); f != nil {
		return f
	}
	return newFile(path)
}
