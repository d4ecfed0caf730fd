package query

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/grep"
	"github.com/mentionls/mentionls/internal/disk"
)

// entry is what is known of one file that is not empty. It never changes.
type entry struct {
	filter grep.Filter
	// known says that filter and stamp are set. Any other file has to be read.
	known bool
	role  role
	rank  uint8 // files of a lower rank are searched first
	path  string
	stamp disk.Stamp
}

func newEntry(path string) *entry {
	r := roleOf(path)
	return &entry{path: path, role: r, rank: rankOf(path, r)}
}

func (en *entry) file() fulltext.File { return fulltext.File{Path: en.path, Sum: en.filter.Sum} }

// table is an immutable set of entries.
type table struct {
	byPath []*entry
	byRank func() []*entry
}

func newTable(byPath []*entry) *table {
	return &table{byPath, sync.OnceValue(func() []*entry { return sortByRank(byPath) })}
}

// sortByRank is a counting sort, so it keeps the order of paths within a rank.
func sortByRank(entries []*entry) []*entry {
	var starts [256 + 1]int
	for _, en := range entries {
		starts[int(en.rank)+1]++
	}
	for rank := 1; rank < len(starts); rank++ {
		starts[rank] += starts[rank-1]
	}
	sorted := make([]*entry, len(entries))
	for _, en := range entries {
		sorted[starts[en.rank]] = en
		starts[en.rank]++
	}
	return sorted
}

func position(byPath []*entry, path string) (int, bool) {
	return slices.BinarySearchFunc(byPath, path, func(en *entry, path string) int { return strings.Compare(en.path, path) })
}

func (t *table) get(path string) *entry {
	if at, ok := position(t.byPath, path); ok {
		return t.byPath[at]
	}
	return nil
}

// with returns the table after some changes. A nil entry removes its path.
func (t *table) with(changes map[string]*entry) *table {
	if len(changes) == 0 {
		return t
	}
	rest := t.byPath
	merged := make([]*entry, 0, len(rest)+len(changes))
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		at, found := position(rest, path)
		merged = append(merged, rest[:at]...)
		if rest = rest[at:]; found {
			rest = rest[1:]
		}
		if en := changes[path]; en != nil {
			merged = append(merged, en)
		}
	}
	return newTable(append(merged, rest...))
}
