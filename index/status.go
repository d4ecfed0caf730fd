package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/ignore"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/internal/disk"
)

// Status is a workspace's health.
type Status struct {
	State
	Content Progress
	// IndexBytes is the size of the indexes on disk.
	IndexBytes int64
	// Problems names each thing that is left out, and why.
	Problems []string
}

// Status returns the workspace's health now, without waiting.
func (w *Workspace) Status() Status {
	s, content := w.snapshot.Load(), w.indexer.Status()
	return Status{
		State: s.state, Content: content.Progress, IndexBytes: content.IndexBytes, Problems: s.allProblems(content.Problems),
	}
}

func (s *Snapshot) allProblems(ofContent []string) []string {
	const maxListed = 100
	problems := slices.Clone(s.problems[:min(len(s.problems), maxListed)])
	if over := len(s.problems) - maxListed; over > 0 {
		problems = append(problems, fmt.Sprintf("and %d more like these", over))
	}
	problems = append(problems, s.workspace.rules.Problems()...)
	if isTooBroad(s.workspace.options.Root) {
		problems = append(problems, "the home folder and the top of a file system get no content index; open a project's folder for one")
	} else {
		problems = append(problems, ofContent...)
	}
	if err := s.workspace.models.Err; err != nil {
		problems = append(problems, "search uses no model: "+err.Error())
	}
	if lacks := outline.Lacks(); lacks != "" {
		problems = append(problems, lacks)
	}
	return problems
}

// Explain says whether a path completes by name as an ordinary entry, and names each rule that bears on it.
func (s *Snapshot) Explain(ctx context.Context, path string) (offered bool, reasons []string) {
	flags, listed := s.table.Lookup(path)
	offered = path == "" || listed && flags&paths.Ignored == 0
	entry, err := s.Lookup(path)
	switch {
	case disk.InPrivate(path):
		reasons = append(reasons, ".git is never listed, nor are the folders of other version control systems")
	case errors.Is(err, fs.ErrNotExist):
		reasons = append(reasons, "it does not exist")
	case err != nil:
		reasons = append(reasons, err.Error())
	case entry.Link != nil && entry.Link.Broken:
		reasons = append(reasons, "it is a symlink to nothing")
	case entry.Link != nil && entry.Link.Outside != "":
		reasons = append(reasons, "it is a symlink that leads outside the root, to "+entry.Link.Outside)
	case !listed && entry.target != path:
		reasons = append(reasons, "it lies behind a symlink, and is indexed as "+entry.target)
	}
	reasons = append(reasons, s.ignoreReasons(ctx, path)...)
	s.workspace.rules.Expire()
	for _, spelling := range []string{path, entry.target} {
		if rule := s.workspace.disk.Restriction(spelling); rule != "" && !entry.Folder {
			return offered, append(reasons, "its content is withheld by "+rule)
		}
	}
	return offered, reasons
}

// ignoreReasons follows a path down from the root as the walk does, under rules that are read afresh.
func (s *Snapshot) ignoreReasons(ctx context.Context, path string) (reasons []string) {
	d := s.workspace.disk
	scope, dir := ignore.New(d, s.workspace.options.Ignore, func(string) {}).Above(ctx), ""
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		entries, err := d.List(dir)
		if err != nil {
			break
		}
		scope, _ = scope.Enter(ctx, dir, entries)
		dir = paths.Join(dir, name)
		flags, _ := s.table.Lookup(dir)
		switch verdict := scope.Judge(ctx, name, flags&paths.Directory != 0); {
		case verdict.Ignored:
			return append(reasons, fmt.Sprintf("%s is ignored by %s", dir, verdict.Rule))
		case verdict.Tracked:
			reasons = append(reasons, fmt.Sprintf("%s matches %s, but git tracks it", dir, verdict.Rule))
		case verdict.Rule != nil:
			reasons = append(reasons, fmt.Sprintf("%s is brought back by %s", dir, verdict.Rule))
		}
	}
	return reasons
}
