package index

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/walk"
)

const (
	// maxSpelledEntries limits what one keystroke reads below a folder that is not walked.
	// The folder's own entries are always read.
	maxSpelledEntries = 2000
	// ignoredLifetime is how long a listing of the ignored folders, which are not watched, serves requests that do not wait.
	ignoredLifetime = 10 * time.Second
)

// explore lists folders that the walk leaves out, breadth first, into a table
// of their own. No entry in it is flagged as ignored, so that all rank in full.
func (s *Snapshot) explore(ctx context.Context, tops []string, budget int) (*paths.Table, error) {
	var listings []paths.Listing
	for queue := tops; len(queue) > 0 && budget > 0; queue = queue[1:] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		realDir, err := s.realFolder(queue[0])
		if err != nil {
			continue
		}
		entries, _ := s.listReal(realDir)
		for i, e := range entries {
			entries[i].Flags &^= paths.Ignored
			if entries[i].Flags == paths.Directory {
				queue = append(queue, paths.Join(queue[0], e.Name))
			}
		}
		listings, budget = append(listings, paths.Listing{Dir: queue[0], Entries: entries}), budget-len(entries)
	}
	return new(paths.Table).Apply(listings, nil), nil
}

// spelledFolder returns the deepest folder that a query spells, if the walk leaves that one out.
func (s *Snapshot) spelledFolder(query string) (dir string, ok bool) {
	for end := range len(query) {
		if query[end] != '/' {
			continue
		}
		entry, err := s.LookupFolded(paths.Join(dir, query[strings.LastIndexByte(query[:end], '/')+1:end]))
		if errors.Is(err, fs.ErrNotExist) || !entry.Folder || !entry.reachable() {
			break
		}
		dir = entry.Path
	}
	_, listed := s.table.Count(dir)
	return dir, dir != "" && !listed
}

type ignoredCache struct {
	table *paths.Table
	made  time.Time
}

// ignoredFolders returns a table of all that lies inside ignored folders.
func (s *Snapshot) ignoredFolders(ctx context.Context, wait bool) (*paths.Table, error) {
	cache := &s.workspace.ignored
	if last := cache.Load(); last != nil && !wait && time.Since(last.made) < ignoredLifetime {
		return last.table, nil
	}
	var tops []string
	for path, flags := range s.table.Below("") {
		if flags == paths.Directory|paths.Ignored {
			tops = append(tops, path)
		}
	}
	table, err := s.explore(ctx, tops, walk.MaxEntries)
	if err == nil && !wait {
		cache.Store(&ignoredCache{table, time.Now()})
	}
	return table, err
}
