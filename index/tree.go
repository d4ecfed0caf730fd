package index

import (
	"cmp"
	"path/filepath"

	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/query"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/model"
)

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
