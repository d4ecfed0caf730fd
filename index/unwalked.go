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
	// spelledBudget bounds the entries read on a keystroke inside a folder that is not walked. Its own are always read.
	spelledBudget = 2000
	// ignoredLifetime is how long the ignored folders, which are not watched, go unread for those who do not wait.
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
			if entries[i].Flags &^= paths.Ignored; entries[i].Flags == paths.Directory {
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
		entry, err := s.Respell(paths.Join(dir, query[strings.LastIndexByte(query[:end], '/')+1:end]), true)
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
	table, err := s.explore(ctx, tops, walk.MostEntries)
	if err == nil && !wait {
		cache.Store(&ignoredCache{table, time.Now()})
	}
	return table, err
}

// AnyBelow reports whether some file below a folder passes a test, reading the disk where the walk left the folder out.
func (s *Snapshot) AnyBelow(ctx context.Context, folder Entry, test func(path string) bool) bool {
	if !folder.reachable() {
		return false
	}
	for queue := []string{folder.target}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		entries, _ := s.listReal(queue[0])
		for _, e := range entries {
			if path := paths.Join(queue[0], e.Name); e.Flags&paths.Directory != 0 {
				queue = append(queue, path)
			} else if test(path) {
				return true
			}
		}
	}
	return false
}
