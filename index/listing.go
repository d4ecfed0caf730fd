package index

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/query"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/model"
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

// MatchAmong returns the best so many paths, in the order of [Snapshot.Match]. A folder's ends in a slash.
// It takes only the paths that keep accepts, or all if that is nil. Of the query it reads Text, Boosts and Only.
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

// Tree is a read-only tree of files beside a workspace, which nothing walks, watches or indexes.
type Tree struct {
	Listing *Listing
	// Dir is the absolute folder that holds the files. It has no symlink in it.
	Dir string
	// Within, if set, is the root that holds Dir. Its rules then hold for the tree.
	Within *Snapshot
	// IsInstalled says that a package manager put the files there. That git ignores them then tells nothing of them.
	IsInstalled bool
	// Without a Dir, Fetch gives the bytes of a file, and RuleTexts holds the tree's files of rules by their paths.
	Fetch     func(path string) ([]byte, error)
	RuleTexts map[string]string
	// IsJudged says that each file comes through another door, so that it has been judged and masked already.
	IsJudged bool
}

// Beside returns the snapshot of a tree under the settings of this one's workspace. It costs next to nothing, and needs no closing.
func (s *Snapshot) Beside(tree Tree) *Snapshot {
	options := s.workspace.options
	nowhere, _ := filepath.Abs("/mentionls-no-folder") // It only adds a drive, which nothing is read from.
	root := cmp.Or(tree.Dir, nowhere)
	door := disk.Options{Restrict: options.Restrict, Allow: options.Allow, Fetch: tree.Fetch}
	switch {
	case tree.IsJudged:
		door.Allow = []string{"**"}
	case tree.Within != nil:
		holder := tree.Within.workspace
		outer := holder.disk
		if tree.IsInstalled {
			outer = disk.New(outer.Root(), disk.Options{Restrict: options.Restrict, Allow: options.Allow, Rules: holder.rules.WithoutGit(), Legacy: outer.Legacy})
		}
		below, _ := disk.Below(outer.Root(), root)
		door.Rules, door.Legacy = outer.RulesIn(below), outer.Legacy
	case tree.IsInstalled:
		door.Rules = options.Caller.Rules(root, !options.NoAgentRules, nil).WithoutGit()
	default:
		door.Rules = options.Caller.Rules(root, !options.NoAgentRules, tree.RuleTexts)
	}
	w := &Workspace{options: Options{Root: root}, isListed: true, disk: disk.New(root, door)}
	w.indexer = indexer.Open(indexer.Options{Disk: w.disk, Log: options.Log})
	w.indexer.Update(w.filesOf(tree.Listing.table, 0), nil, true)
	w.searcher = query.NewSearcher(w.indexer, w.disk, s.workspace.parser, model.Models{})
	listed := &Snapshot{workspace: w, table: tree.Listing.table}
	listed.state.Files, listed.state.Directories, _ = listed.table.Counts()
	return listed
}

// IsListed reports whether the snapshot is a [Tree]'s.
func (s *Snapshot) IsListed() bool { return s.workspace.isListed }

// Door returns the door through which the index reads, so that other readers keep to the same rules.
func (s *Snapshot) Door() *disk.Disk { return s.workspace.disk }
