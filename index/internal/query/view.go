package query

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/internal/disk"
)

// view is the files that one search covers, as of the latest update.
type view struct {
	*table
	disk *disk.Disk
	// unverified says that a rescan is due, so an entry holds only if its stamp does.
	unverified bool
	include    func(path string) bool
}

func (e *Engine) view(q Query) *view {
	if e.options.Lazy && e.indexes() {
		e.restore()
	}
	e.mu.Lock()
	v := &view{table: e.table, disk: e.options.Disk, unverified: e.rescan > 0, include: q.Include}
	files := e.files
	unknown := make(map[string]*entry, len(e.dirty))
	for path := range e.dirty {
		unknown[path] = nil
	}
	e.mu.Unlock()

	if v.unverified {
		v.table, unknown = v.listOnly(files, unknown), map[string]*entry{}
	}
	for path := range unknown {
		unknown[path] = newEntry(path)
	}
	if q.Ignored != nil {
		for path := range q.Ignored {
			en := newEntry(path)
			en.role, en.rank = vendored, rankOf(path, vendored)
			unknown[path] = en
		}
	}
	v.table = v.with(unknown)
	return v
}

// listOnly returns a table of exactly these files, with what is known of those that are not dirty.
func (t *table) listOnly(files Files, dirty map[string]*entry) *table {
	entries := make([]*entry, 0, len(t.byPath))
	for path := range files {
		en := t.get(path)
		if _, changed := dirty[path]; changed || en == nil {
			en = newEntry(path)
		}
		entries = append(entries, en)
	}
	slices.SortFunc(entries, func(a, b *entry) int { return strings.Compare(a.path, b.path) })
	return newTable(entries)
}

func (v *view) includes(path string) bool { return v.include == nil || v.include(path) }

// trusts reports whether an entry describes its file as it is.
func (v *view) trusts(en *entry) bool {
	if !en.known || !v.unverified {
		return en.known
	}
	_, stamp, err := v.disk.Stat(en.path)
	return err == nil && stamp == en.stamp
}

// mayMatch reports whether a file is searched, and may have a match for each pattern.
func (v *view) mayMatch(en *entry, patterns ...*grep.Pattern) bool {
	for _, p := range patterns {
		if en.known && !en.filter.MayMatch(p) {
			// Only a file that would be passed over needs its stamp checked.
			return v.unverified && v.includes(en.path) && !v.trusts(en)
		}
	}
	return v.includes(en.path)
}

// screen returns the pattern, unless it cannot rule out a file on its own.
func (v *view) screen(pattern *grep.Pattern) *grep.Pattern {
	if v.unverified {
		return nil
	}
	return pattern
}

// isAbsent tells a file that is simply not there to search from one that cannot be read.
func isAbsent(err error) bool {
	var outside *disk.OutsideError
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, disk.ErrRestricted) ||
		errors.Is(err, disk.ErrNotRegular) || errors.Is(err, disk.ErrBinary) || errors.As(err, &outside)
}

// Size returns a file's size, if it is indexed and no update since has put that in doubt.
func (e *Engine) Size(path string) (size int64, known bool) {
	e.mu.Lock()
	_, dirty := e.dirty[path]
	table, current := e.table, e.updates > 0 && e.rescan == 0 && !dirty
	e.mu.Unlock()
	if !current {
		return 0, false
	}
	if en := table.get(path); en != nil && en.known {
		return en.stamp.Size, true
	}
	return 0, false
}

// present returns those of paths that are in the latest set of files. It is
// how an answer from the content index, which lags, is checked without a view.
func (e *Engine) present(paths []string) map[string]bool {
	present := make(map[string]bool, len(paths))
	var doubtful []string
	e.mu.Lock()
	files, unverified := e.files, e.rescan > 0
	for _, path := range paths {
		present[path] = !unverified && e.table.get(path) != nil
		if _, dirty := e.dirty[path]; dirty {
			doubtful = append(doubtful, path)
		}
	}
	e.mu.Unlock()

	if !unverified {
		for _, path := range doubtful {
			kind, _, err := e.options.Disk.Stat(path)
			present[path] = err == nil && kind == disk.Regular
		}
	} else if len(paths) > 0 {
		for path := range files {
			if _, asked := present[path]; asked {
				present[path] = true
			}
		}
	}
	for path := range present {
		present[path] = present[path] && !e.options.Disk.Restricted(path)
	}
	return present
}
