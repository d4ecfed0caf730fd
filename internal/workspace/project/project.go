// Package project is everything that the server knows of one root: the index of
// its files, the door to its disk, its git repository, and the user's history in it.
// The index knows only of paths and contents, so the rest is joined to it here.
//
// A path is relative to the root and has forward slashes, unless its name says "top":
// git counts from the top of the work tree, which may lie above the root.
package project

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/history"
	"github.com/mentionls/mentionls/internal/tasks"
)

// Options are the settings of a project. Its Root is absolute, and has no symlink in it.
type Options struct {
	index.Options
	// HistoryDir is shared by all roots. HistoryOf, if set, is another root whose history this one shares.
	HistoryDir, HistoryOf string
}

// Project is one root under fixed rules. It is safe for concurrent use.
type Project struct {
	id        uint64
	options   Options
	workspace *index.Workspace
	history   *history.Store
	hasGit    func() bool
	home      func() string

	latest atomic.Pointer[Snapshot]
	// derived maps each [Derived] that was asked for to its slot.
	derived sync.Map
	// lastListed is the commit whose paths were last asked for.
	lastListed atomic.Pointer[commitListing]

	tasks *tasks.Group
}

// opened counts the projects of this process, to give each an id.
var opened atomic.Uint64

// Open starts indexing a root, and returns at once.
func Open(options Options) *Project {
	p := &Project{
		id: opened.Add(1), options: options, workspace: index.Open(options.Options),
		history: history.Open(options.HistoryDir, cmp.Or(options.HistoryOf, options.Root)),
		tasks:   tasks.New(), hasGit: sync.OnceValue(gitrepo.Installed), home: sync.OnceValue(options.Caller.Home),
	}
	if !options.OneShot {
		// The first keystroke should find git's list of changes ready.
		p.tasks.Go(func(ctx context.Context) {
			if s, err := p.Snapshot(ctx, index.CurrentPaths); err == nil {
				s.QuickChanges(ctx, false)
			}
		})
	}
	return p
}

// ID tells the project from every other one in this process, also from one that replaced it.
func (p *Project) ID() uint64 { return p.id }

// Status returns the health of the project's index, without waiting.
func (p *Project) Status() index.Status { return p.workspace.Status() }

// State returns the state of the latest snapshot.
func (p *Project) State() index.State { return p.newest().State() }

func (p *Project) newest() *Snapshot {
	latest, _ := p.Snapshot(context.Background(), index.NoWait) // It cannot fail without waiting.
	return latest
}

// Problems names each thing that the index or the history leaves out, and why.
func (p *Project) Problems(ctx context.Context) []string {
	return slices.Concat(p.workspace.Status().Problems, p.history.Problems(ctx))
}

// Close stops all work. It is idempotent. Snapshots go on answering from what they hold.
func (p *Project) Close() error {
	p.tasks.Close()
	return p.workspace.Close()
}

// Snapshot is a project at one moment. It is immutable.
type Snapshot struct {
	*index.Snapshot
	Disk    *disk.Disk
	project *Project
	repo    gitrepo.Repo
	inRepo  bool
}

// Snapshot returns the project as one request is to see it.
func (p *Project) Snapshot(ctx context.Context, need index.Need) (*Snapshot, error) {
	taken, err := p.workspace.Snapshot(ctx, need)
	if err != nil {
		return nil, err
	}
	latest := p.latest.Load()
	if latest != nil && latest.Snapshot == taken {
		return latest, nil
	}
	s := &Snapshot{Snapshot: taken, Disk: taken.Door(), project: p}
	if top := taken.State().WorkTree; top != "" {
		s.repo, s.inRepo = gitrepo.At(top)
	}
	p.latest.Store(s)
	return s, nil
}

// Beside returns the snapshot of a tree outside the project, under the settings of the same user. It has no
// repository, no history and no derived values.
func (s *Snapshot) Beside(tree index.Tree) *Snapshot {
	listed := s.Snapshot.Beside(tree)
	own := &Project{options: Options{Options: index.Options{Root: listed.Door().Root()}}, home: s.project.home}
	return &Snapshot{Snapshot: listed, Disk: listed.Door(), project: own}
}

// Root returns the absolute root, which has no symlink in it.
func (s *Snapshot) Root() string { return s.project.options.Root }

// isOneShot reports whether the process ends after one request, so that nothing is worth preparing for the next.
func (s *Snapshot) isOneShot() bool { return s.project.options.OneShot }

// Again returns a snapshot of the same project that holds every change made so far.
func (s *Snapshot) Again(ctx context.Context) (*Snapshot, error) {
	return s.project.Snapshot(ctx, index.CurrentPaths)
}

// Go runs a task in the background until the project is closed. It reports false if that has happened already.
func (s *Snapshot) Go(task func(context.Context)) bool { return s.project.tasks.Go(task) }

// Home returns the home folder of the callers whom the project serves.
func (s *Snapshot) Home() string { return s.project.home() }

// Open opens the regular file with that path, following the symlinks that stay inside the root.
func (s *Snapshot) Open(name string) (*disk.Content, error) { return s.Disk.OpenContent(name) }

// Mkdir makes a folder in an existing one.
func (s *Snapshot) Mkdir(parent, name string) error {
	realDir, err := s.Disk.Real(parent)
	if err != nil {
		return err
	}
	return s.Disk.Mkdir(path.Join(realDir, name))
}
