package ignore

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitignore"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

// Rules holds what a workspace's scopes share: the configured globs, and what
// was read of each repository. Walkers may use it concurrently.
type Rules struct {
	disk       *disk.Disk
	configured *gitignore.File
	// follow is told of each file outside the walk that the rules depend on, before it is read.
	follow func(abs string)

	mu    sync.Mutex
	repos map[gitrepo.Repo]*repository // guarded by mu
}

// New returns the rules of a workspace, with the configured globs.
func New(d *disk.Disk, globs []string, follow func(abs string)) *Rules {
	configured := gitignore.Parse("", disk.Slashed(d.Root()), "", false)
	for _, glob := range globs {
		if strings.HasPrefix(glob, "./") {
			glob = glob[1:]
		}
		for _, text := range expandBraces(glob) {
			configured.Add("a configured ignore glob", text, text)
		}
	}
	return &Rules{disk: d, configured: configured, follow: follow, repos: map[gitrepo.Repo]*repository{}}
}

// expandBraces spells out the alternatives that a configured glob may have and an ignore file may not.
func expandBraces(glob string) []string {
	const maxGlobs = 256
	globs := []string{glob}
	for i := 0; i < len(globs) && len(globs) < maxGlobs; {
		head, tail, closed := strings.Cut(globs[i], "}")
		open := strings.LastIndexByte(head, '{')
		if !closed || open < 0 || strings.HasSuffix(head[:open], `\`) {
			i++
			continue
		}
		choices := strings.Split(head[open+1:], ",")
		for k, choice := range choices {
			choices[k] = head[:open] + choice + tail
		}
		globs = slices.Replace(globs, i, i+1, choices...)
	}
	return globs
}

// read returns a file of rules. Git follows no symlink to one; ripgrep, whose file .ignore is, does.
func (r *Rules) read(path string, followLink bool) ([]byte, error) {
	if followLink {
		return r.disk.ReadLinkedRules(path)
	}
	return r.disk.ReadRules(path)
}

// Above returns the scope from which the root is entered. A root inside a work
// tree takes the rules of the folders above it, unless those ignore the root
// itself: whoever opens such a folder wants to see it.
func (r *Rules) Above(ctx context.Context) *Scope {
	root, outside := r.disk.Root(), &Scope{rules: r}
	top, ok := disk.TopAround(root)
	if !ok || top == root {
		return outside
	}
	below, _ := disk.Below(top, root)
	scope, at := outside, top
	for name := range strings.SplitSeq(below, "/") {
		scope = scope.enter(ctx, at, at == top, func(name string) (string, []byte) {
			return filepath.Join(at, name), r.readOutside(filepath.Join(at, name))
		})
		if scope.Judge(ctx, name, true).Ignored {
			return outside
		}
		at = filepath.Join(at, name)
	}
	return scope
}

// readOutside returns a file of rules that the walk does not see, or nothing: most do not exist.
func (r *Rules) readOutside(abs string) []byte {
	r.follow(abs)
	text, _ := disk.ReadSettings(abs)
	return text
}

// repository is what was read of one work tree.
type repository struct {
	gitrepo.Repo
	load       sync.Once
	excludes   []*gitignore.File
	ignoreCase bool
	// stamps holds the files that excludes and ignoreCase came from.
	stamps map[string]disk.Stamp
	// worktrees holds the tops of the other checkouts, as [disk.Slashed] spells them.
	worktrees map[string]bool

	mu sync.Mutex
	// The index is listed only once a rule matches. These are guarded by mu.
	listed     bool
	tracked    gitrepo.Tracked
	indexStamp disk.Stamp
	failure    error
}

func (r *Rules) repository(ctx context.Context, found gitrepo.Repo) *repository {
	r.mu.Lock()
	repo := r.repos[found]
	if repo == nil {
		repo = &repository{Repo: found, stamps: map[string]disk.Stamp{}}
		r.repos[found] = repo
	}
	r.mu.Unlock()
	repo.load.Do(func() {
		for _, abs := range append(repo.HeadFiles(), repo.IndexFile()) {
			r.follow(abs)
		}
		repo.worktrees = repo.linkedWorktrees()
		note := func(abs string) {
			r.follow(abs)
			repo.stamps[abs] = disk.StampOf(abs)
		}
		for _, abs := range repo.ConfigFiles() {
			note(abs)
		}
		// Where git cannot run its defaults apply, and listing the index reports why.
		settings, _ := repo.IgnoreSettings(ctx)
		repo.ignoreCase = settings.IgnoreCase
		for _, abs := range []string{settings.ExcludesFile, filepath.Join(repo.Common, "info", "exclude")} {
			note(abs)
			repo.excludes = append(repo.excludes, gitignore.Parse(abs, disk.Slashed(repo.Top), string(r.readOutside(abs)), repo.ignoreCase))
		}
	})
	return repo
}

func (r *repository) tracks(ctx context.Context, abs string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.listed {
		r.list(ctx)
	}
	return r.tracked.Has(abs[len(disk.Slashed(r.Top)):])
}

func (r *repository) list(ctx context.Context) {
	r.listed, r.indexStamp = true, disk.StampOf(r.IndexFile())
	r.tracked, r.failure = "", nil
	if r.indexStamp != (disk.Stamp{}) {
		r.tracked, r.failure = r.Tracked(ctx)
	}
}

// Recheck looks again at what each repository keeps outside the walk. It
// returns the folders to list again: true for those whose whole tree must be.
// No walk runs meanwhile.
func (r *Rules) Recheck(ctx context.Context) map[string]bool {
	stale := map[string]bool{}
	for key, repo := range r.repos {
		if now, ok := gitrepo.At(repo.Top); !ok || now != key || repo.settingsChanged() {
			delete(r.repos, key)
			if top, inside := disk.Below(r.disk.Root(), repo.Top); inside {
				stale[top] = true
			} else {
				stale[""] = true
			}
			continue
		}
		if !repo.listed || repo.indexStamp == disk.StampOf(repo.IndexFile()) {
			continue
		}
		before := repo.tracked
		repo.list(ctx)
		for _, path := range before.Differences(repo.tracked) {
			path, inside := disk.Below(r.disk.Root(), filepath.Join(repo.Top, path))
			for inside && path != "" {
				path = path[:max(strings.LastIndexByte(path, '/'), 0)]
				if _, noted := stale[path]; !noted {
					stale[path] = false
				}
			}
		}
	}
	return stale
}

// linkedWorktrees leaves out those of a bare repository, which are not copies of anything in the root.
func (r *repository) linkedWorktrees() map[string]bool {
	tops := map[string]bool{}
	if disk.StampOf(r.IndexFile()) != (disk.Stamp{}) {
		for _, top := range r.LinkedTops() {
			if strings.HasPrefix(disk.Slashed(top), disk.Slashed(r.Top)) {
				tops[disk.Slashed(top)] = true
			}
		}
	}
	return tops
}

func (r *repository) settingsChanged() bool {
	if !maps.Equal(r.worktrees, r.linkedWorktrees()) {
		return true
	}
	for abs, stamp := range r.stamps {
		if disk.StampOf(abs) != stamp {
			return true
		}
	}
	return false
}

// Problems names each repository whose tracked files are not known. No walk runs meanwhile.
func (r *Rules) Problems() []string {
	var problems []string
	for _, repo := range r.repos {
		if repo.failure != nil {
			problems = append(problems, fmt.Sprintf("tracked files that match an ignore rule are ignored in %q: %v", repo.Top, repo.failure))
		}
	}
	return problems
}
