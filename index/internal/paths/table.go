package paths

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Flags describe an entry. A regular file has none of the first three.
type Flags uint8

// The flags.
const (
	Directory Flags = 1 << iota
	Symlink
	Special
	Ignored
)

// Entry is a name in a folder.
type Entry struct {
	Name  string
	Flags Flags
}

// Listing is a folder's entries, sorted by name. The root's Dir is "".
type Listing struct {
	Dir     string
	Entries []Entry
}

// Table is a set of listings. The zero value is empty.
type Table struct{ segments []*segment }

// prefixOf returns what the paths below dir start with. Sorted by it, a subtree is one run.
func prefixOf(dir string) string {
	if dir == "" {
		return ""
	}
	return dir + "/"
}

// Split returns the folder and the name of a path.
func Split(path string) (dir, name string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}

// Join returns the path of a name in a folder.
func Join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}

// Counts returns how many files and folders are not ignored, and how many entries there are in all.
func (t *Table) Counts() (files, directories, all int) {
	for _, s := range t.segments {
		files, directories, all = files+s.files, directories+s.directories, all+s.len()
	}
	return files, directories, all
}

// segmentFor returns the index of the segment where the folder with that prefix is, or would go.
func (t *Table) segmentFor(prefix string) int {
	return max(sort.Search(len(t.segments), func(i int) bool { return t.segments[i].folders[0].prefix > prefix })-1, 0)
}

func (t *Table) findFolder(prefix string) (segmentAt, folderAt int, ok bool) {
	if len(t.segments) == 0 {
		return 0, 0, false
	}
	segmentAt = t.segmentFor(prefix)
	folders := t.segments[segmentAt].folders
	folderAt, ok = sort.Find(len(folders), func(i int) int { return strings.Compare(prefix, folders[i].prefix) })
	return segmentAt, folderAt, ok
}

// position is where an entry is in a table. Its order is that of folder, then name.
type position struct{ segment, entry int32 }

func (t *Table) find(path string) (position, bool) {
	slash := strings.LastIndexByte(path, '/') + 1
	segmentAt, folderAt, ok := t.findFolder(path[:slash])
	if !ok {
		return position{}, false
	}
	s := t.segments[segmentAt]
	f := &s.folders[folderAt]
	i, ok := sort.Find(f.end-f.start, func(i int) int { return strings.Compare(path[slash:], s.spelled(f.start+i)) })
	return position{int32(segmentAt), int32(f.start + i)}, ok
}

// Lookup returns the flags of the entry at path.
func (t *Table) Lookup(path string) (Flags, bool) {
	at, ok := t.find(path)
	if !ok {
		return 0, false
	}
	return t.segments[at.segment].entries[at.entry].flags, true
}

// Count returns how many entries a folder has, if it is listed.
func (t *Table) Count(dir string) (int, bool) {
	segmentAt, folderAt, ok := t.findFolder(prefixOf(dir))
	if !ok {
		return 0, false
	}
	f := &t.segments[segmentAt].folders[folderAt]
	return f.end - f.start, true
}

// List returns a folder's entries sorted by name, if it is listed. The slice is the caller's.
func (t *Table) List(dir string) ([]Entry, bool) {
	segmentAt, folderAt, ok := t.findFolder(prefixOf(dir))
	if !ok {
		return nil, false
	}
	return t.segments[segmentAt].listing(folderAt).Entries, true
}

// folders yields the listed folders at and below dir.
func (t *Table) folders(dir string) iter.Seq2[*segment, *folder] {
	return func(yield func(*segment, *folder) bool) {
		prefix := prefixOf(dir)
		segmentAt, folderAt, _ := t.findFolder(prefix)
		for _, s := range t.segments[segmentAt:] {
			for i := folderAt; i < len(s.folders); i++ {
				if !strings.HasPrefix(s.folders[i].prefix, prefix) || !yield(s, &s.folders[i]) {
					return
				}
			}
			folderAt = 0
		}
	}
}

// Folders yields the path of each listed folder at and below dir.
func (t *Table) Folders(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, f := range t.folders(dir) {
			if !yield(f.dir()) {
				return
			}
		}
	}
}

// Below yields the path and flags of every entry below dir.
func (t *Table) Below(dir string) iter.Seq2[string, Flags] {
	return func(yield func(string, Flags) bool) {
		for s, f := range t.folders(dir) {
			for i := f.start; i < f.end; i++ {
				if !yield(f.prefix+s.spelled(i), s.entries[i].flags) {
					return
				}
			}
		}
	}
}

// Apply returns a table without the listings of the dropped folders, and with the given listings added or replaced.
func (t *Table) Apply(listings []Listing, dropped []string) *Table {
	// An edit maps a prefix to its new listing, or to nil.
	edits := map[int]map[string]*Listing{}
	note := func(dir string, listing *Listing) {
		prefix := prefixOf(dir)
		at := t.segmentFor(prefix)
		if edits[at] == nil {
			edits[at] = map[string]*Listing{}
		}
		edits[at][prefix] = listing
	}
	for _, dir := range dropped {
		note(dir, nil)
	}
	for i := range listings {
		note(listings[i].Dir, &listings[i])
	}

	next := &Table{}
	var building sync.WaitGroup
	for at := range max(len(t.segments), 1) {
		var old *segment
		if at < len(t.segments) {
			old = t.segments[at]
		}
		if edits[at] == nil && old != nil {
			next.segments = append(next.segments, old)
			continue
		}
		for run := range runs(merged(old, edits[at])) {
			s := new(segment)
			next.segments = append(next.segments, s)
			building.Go(func() { s.build(run) })
		}
	}
	building.Wait()
	return next
}

// merged returns the listings of a segment, which may be nil, after its edits, in order.
func merged(old *segment, edits map[string]*Listing) []Listing {
	if old != nil {
		for i, f := range old.folders {
			if _, edited := edits[f.prefix]; !edited {
				edits[f.prefix] = new(old.listing(i))
			}
		}
	}
	prefixes := make([]string, 0, len(edits))
	for prefix, listing := range edits {
		if listing != nil {
			prefixes = append(prefixes, prefix)
		}
	}
	slices.Sort(prefixes)
	listings := make([]Listing, len(prefixes))
	for i, prefix := range prefixes {
		listings[i] = *edits[prefix]
	}
	return listings
}

// runs cuts listings into segments of about equal size, so that one that has just split has room to grow.
func runs(listings []Listing) iter.Seq[[]Listing] {
	return func(yield func([]Listing) bool) {
		total := 0
		for _, listing := range listings {
			total += len(listing.Entries) + 1
		}
		target := total/(total/segmentSize+1) + 1
		start, size := 0, 0
		for i, listing := range listings {
			size += len(listing.Entries) + 1
			if size < target && i < len(listings)-1 {
				continue
			}
			if !yield(listings[start : i+1]) {
				return
			}
			start, size = i+1, 0
		}
	}
}
