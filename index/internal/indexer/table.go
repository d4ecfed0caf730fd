package indexer

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/index/internal/role"
	"github.com/mentionls/mentionls/internal/disk"
)

// File is what is known of one file that is not empty. It never changes.
type File struct {
	Filter grep.Filter
	// Known says that Filter and Stamp are set. Any other file has to be read.
	Known bool
	Role  role.Role
	// Rank is from [role.Role.Rank]. Files of a lower rank are searched first.
	Rank  uint8
	Path  string
	Stamp disk.Stamp
}

func newFile(path string) *File {
	r := role.Of(path)
	return &File{Path: path, Role: r, Rank: r.Rank(path)}
}

// State identifies the file's text as a store does.
func (f *File) State() fulltext.File { return fulltext.File{Path: f.Path, Sum: f.Filter.Sum} }

// Table is an immutable set of files.
type Table struct {
	byPath []*File
	// ByRank returns the files in the order in which they are searched. The caller must not change the slice.
	ByRank func() []*File
}

func newTable(byPath []*File) *Table {
	return &Table{byPath, sync.OnceValue(func() []*File { return SortByRank(byPath) })}
}

// Len returns the number of files.
func (t *Table) Len() int { return len(t.byPath) }

// SortByRank returns a sorted copy. It is a counting sort, so it keeps the order of the files within a rank.
func SortByRank(files []*File) []*File {
	var starts [256 + 1]int
	for _, f := range files {
		starts[int(f.Rank)+1]++
	}
	for rank := 1; rank < len(starts); rank++ {
		starts[rank] += starts[rank-1]
	}
	sorted := make([]*File, len(files))
	for _, f := range files {
		sorted[starts[f.Rank]] = f
		starts[f.Rank]++
	}
	return sorted
}

func position(byPath []*File, path string) (int, bool) {
	return slices.BinarySearchFunc(byPath, path, func(f *File, path string) int { return strings.Compare(f.Path, path) })
}

// Get returns nil if the table has no file at that path.
func (t *Table) Get(path string) *File {
	if at, ok := position(t.byPath, path); ok {
		return t.byPath[at]
	}
	return nil
}

// with returns the table after some changes. A nil file removes its path.
func (t *Table) with(changes map[string]*File) *Table {
	if len(changes) == 0 {
		return t
	}
	rest := t.byPath
	merged := make([]*File, 0, len(rest)+len(changes))
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		at, found := position(rest, path)
		merged = append(merged, rest[:at]...)
		rest = rest[at:]
		if found {
			rest = rest[1:]
		}
		if f := changes[path]; f != nil {
			merged = append(merged, f)
		}
	}
	return newTable(append(merged, rest...))
}
