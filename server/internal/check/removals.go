package check

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

// This file holds what is read from git and kept between requests. Its paths are git's. Nothing here
// rests on what files hold, so that a write to one of them starts no git process.

// maxCommits bounds the history that is read, which in the largest repositories would take minutes.
const maxCommits = 20_000

// The two changes that no commit holds yet. They are named where a commit's id would be.
var (
	unstagedRemoval = gitrepo.Removal{Commit: "unstaged", Age: -2}
	stagedRemoval   = gitrepo.Removal{Commit: "staged", Age: -1}
)

var errNoCommit = errors.New("there is no commit yet")

// history is the part of a repository's past that only a new commit changes.
type history struct {
	tip     string
	shallow bool
	commits gitrepo.Removals
	// failure says why the history could not be read.
	failure error
	moves   memo[string, commitMoves]
	// The keys of texts and paths are a commit and a path. Those of origins are a document's path, and then a line's text.
	texts   memo[[2]string, string]
	paths   memo[[2]string, bool]
	origins memo[string, map[string]gitrepo.Origin]
}

// commitMoves is what one commit added, deleted and renamed. With exactOnly, a rename that came with an edit is unknown.
type commitMoves struct {
	all       []gitrepo.Move
	exactOnly bool
}

var histories = project.Derived[*history]{Make: readHistory}

func readHistory(ctx context.Context, in *project.Inputs, last *history) *history {
	in.OnGit()
	h, repo := &history{}, in.Repo()
	h.tip, h.failure = repo.Tip(ctx)
	if h.tip == "" {
		h.failure = cmp.Or(h.failure, errNoCommit)
		return h
	}
	h.shallow, h.failure = repo.Shallow(ctx)
	if h.failure != nil {
		return h
	}
	if last != nil && last.failure == nil && last.tip == h.tip && !last.shallow && !h.shallow {
		return last
	}
	h.commits, h.failure = repo.Removals(ctx, h.tip, maxCommits)
	return h
}

// removals is all that was taken away from a repository: by its commits, in its index, and on disk.
type removals struct {
	*history
	index   gitrepo.Repo
	tracked gitrepo.Tracked
	// removed holds each file that was removed, and each folder above one, with the latest such removal.
	removed map[string]gitrepo.Removal
	// byName lists the keys of removed by their last name.
	byName          map[string][]string
	staged, missing []gitrepo.Move
	// complete says that the whole history was read, so that removed lists every deleted path.
	complete bool
	// err says why some of this is unknown.
	err error

	// Each of these keeps git's answers. A key holds all the other inputs of an answer, such as the files' time stamps.
	sizes   memo[struct{}, map[int64]bool]
	blobs   memo[string, []string]
	ignored memo[string, []string]
}

var usualRemovals = project.Derived[*removals]{Make: func(ctx context.Context, in *project.Inputs, _ *removals) *removals {
	return readRemovals(ctx, in, in.Repo(), true)
}}

// readRemovals compares an index with the commits, and if withDisk is set, with the files on disk.
func readRemovals(ctx context.Context, in *project.Inputs, index gitrepo.Repo, withDisk bool) *removals {
	in.OnGit()
	r := &removals{history: &history{}, index: index, removed: map[string]gitrepo.Removal{}, byName: map[string][]string{}}
	r.err = r.read(ctx, in, withDisk)
	return r
}

func (r *removals) read(ctx context.Context, in *project.Inputs, withDisk bool) (err error) {
	if r.tracked, err = r.index.Tracked(ctx); err != nil {
		return err
	}
	// Only git knows which of the absent files a sparse checkout leaves out on purpose.
	if withDisk && len(in.OnPaths(r.absentFrom)) > 0 {
		if r.missing, err = r.index.Missing(ctx); err != nil {
			return err
		}
		r.addMoves(r.missing, unstagedRemoval)
	}
	h, current := histories.Get(ctx, in.Snapshot, true, project.Forever)
	if !current {
		return cmp.Or(ctx.Err(), errors.New("the workspace was closed"))
	}
	if h.failure != nil {
		return h.failure
	}
	r.history = h
	if r.staged, err = r.index.StagedMoves(ctx, h.tip); err != nil {
		return err
	}
	r.addMoves(r.staged, stagedRemoval)
	for name, removal := range h.commits.ByPath {
		r.add(name, removal)
	}
	r.complete = !h.shallow && h.commits.Commits < maxCommits
	return nil
}

// absentFrom lists the tracked paths below the root that a snapshot lacks.
func (r *removals) absentFrom(s *project.Snapshot) (absent []string) {
	prefix := strings.TrimPrefix(s.GitPath("")+"/", "./")
	for name := range strings.SplitSeq(string(r.tracked), "\x00") {
		if fromRoot, below := strings.CutPrefix(name, prefix); below && !s.Has(fromRoot) {
			absent = append(absent, name)
		}
	}
	return absent
}

func (r *removals) addMoves(moves []gitrepo.Move, removal gitrepo.Removal) {
	for _, move := range moves {
		if move.From != "" {
			r.add(move.From, removal)
		}
	}
}

func (r *removals) add(name string, removal gitrepo.Removal) {
	for ; name != "."; name = path.Dir(name) {
		known, ok := r.removed[name]
		if !ok {
			r.byName[path.Base(name)] = append(r.byName[path.Base(name)], name)
		} else if known.Age <= removal.Age {
			return
		}
		r.removed[name] = removal
	}
}
