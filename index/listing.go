package index

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/internal/disk"
)

// Listing is the paths of some files that need not be on disk, and of their folders. It is immutable.
type Listing struct{ table *paths.Table }

// NewListing lists some files. It leaves out a path that is not clean and relative, or that a walk would leave out.
func NewListing(files []string) *Listing {
	byFolder := map[string][]paths.Entry{"": nil}
	for _, path := range files {
		if path == "." || !fs.ValidPath(path) || len(path) > disk.MaxPathBytes || strings.ContainsRune(path, 0) || disk.InPrivate(path) {
			continue
		}
		for flags, isKnown := paths.Flags(0), false; !isKnown; flags = paths.Directory {
			dir, name := paths.Split(path)
			_, isKnown = byFolder[dir]
			byFolder[dir], path = append(byFolder[dir], paths.Entry{Name: name, Flags: flags}), dir
		}
	}
	listings := make([]paths.Listing, 0, len(byFolder))
	for dir, entries := range byFolder {
		// A name that is given as a file and as a folder is a folder.
		slices.SortFunc(entries, func(a, b paths.Entry) int {
			return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(b.Flags, a.Flags))
		})
		listings = append(listings, paths.Listing{Dir: dir, Entries: slices.CompactFunc(entries, func(a, b paths.Entry) bool { return a.Name == b.Name })})
	}
	return &Listing{new(paths.Table).Apply(listings, nil)}
}

// Len counts the files and the folders.
func (l *Listing) Len() int {
	_, _, all := l.table.Counts()
	return all
}

// Match returns the best so many paths for a text, in the order of [Snapshot.Match]. A folder's ends in a slash.
func (l *Listing) Match(ctx context.Context, text string, limit int) ([]string, error) {
	return l.MatchAmong(ctx, Query{Text: text}, limit, nil)
}

// MatchAmong is [Listing.Match] for the paths that keep accepts, or all if that is nil. Of the query it reads Text, Boosts and Only.
func (l *Listing) MatchAmong(ctx context.Context, q Query, limit int, keep func(path string) bool) (found []string, err error) {
	asked := paths.Query{Text: q.Text, Limit: limit, Boosts: q.Boosts.in(l.table)}
	if keep != nil {
		asked.Keep = func(path string, _ paths.Flags) bool { return keep(path) }
	}
	matches, err := l.table.Match(ctx, asked)
	for _, m := range matches {
		if m.Flags&paths.Directory != 0 {
			m.Path += "/"
		}
		if m.Class >= q.Only {
			found = append(found, m.Path)
		}
	}
	return found, err
}
