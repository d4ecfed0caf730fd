// Package restrict finds the rules that withhold a file in the folders above it: the restrict key of
// .mentionls.toml, and what the team has closed to its agents. A restriction belongs to the files, so
// every folder from the top of the file system down counts, whichever root a file is reached from.
//
// A folder is looked at when a path in it is first judged. After [Rules.Expire] it is looked at once
// more, which costs one system call unless it has changed. sources.go lists the kinds of rule file.
package restrict

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/disk"
)

// maxAge is how long a keystroke may rely on what was last seen of a folder.
const maxAge = time.Second

// Rules are the rule files in and above one root. They are safe for concurrent use.
type Rules struct {
	// root is absolute, with forward slashes and one at the end, as are the keys of folders.
	root   string
	agents bool
	// epoch grows with each Expire, which happened last at the Unix nanosecond expired.
	epoch   atomic.Uint64
	expired atomic.Int64

	mu sync.Mutex
	// The fields below are guarded by mu. version grows when a known folder's rules change.
	folders map[string]*folder
	ruled   []*folder
	version uint64
}

// folder is what was last seen of one folder.
type folder struct {
	// native is dir as the system spells it.
	native string
	dir    string
	parent *folder
	// main is the top of the main checkout, if the folder is the top of a linked worktree.
	main  *folder
	epoch uint64
	stamp disk.Stamp
	files []*ruleFile
	// isGitFolder says that the folder is a git repository's own, under another name than .git.
	isGitFolder bool
}

// New returns the rules for an absolute root. agents says whether the agents' own files count.
func New(root string, agents bool) *Rules {
	r := &Rules{root: slashed(root), agents: agents, folders: map[string]*folder{}}
	r.Expire()
	return r
}

func slashed(dir string) string { return strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/" }

// Expire has each folder looked at again before it is next relied on.
func (r *Rules) Expire() {
	r.epoch.Add(1)
	r.expired.Store(time.Now().UnixNano())
}

// ExpireIfOld is Expire for a request that reads no content. It does nothing if that was done a moment ago.
func (r *Rules) ExpireIfOld() {
	if time.Since(time.Unix(0, r.expired.Load())) > maxAge {
		r.Expire()
	}
}

// Recheck looks again at the root, the folders above it and those known to have rules.
// It returns a number that differs from the last one if any rule has changed.
func (r *Rules) Recheck() uint64 {
	r.Expire()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.current(r.root)
	for _, f := range r.ruled {
		r.current(f.dir)
	}
	return r.version
}

// Restriction names the rule, and its file, that withholds the file at a path from the root, or returns "".
func (r *Rules) Restriction(file string) string {
	abs := r.root + file
	r.mu.Lock()
	defer r.mu.Unlock()
	for f := r.current(abs[:strings.LastIndexByte(abs, '/')+1]); f != nil; f = f.parent {
		if rule := f.restriction(abs); rule != "" {
			return rule
		}
		// The main checkout may have rules that git does not track, such as .claude/settings.local.json.
		if f.main != nil {
			if rule := f.main.restriction(f.main.dir + abs[len(f.dir):]); rule != "" {
				return rule
			}
		}
	}
	return ""
}

func (f *folder) restriction(abs string) string {
	if f.isGitFolder {
		return disk.VersionControlRule
	}
	for _, file := range f.files {
		if rule := file.match(abs); rule != "" {
			return rule
		}
	}
	return ""
}

// Problems names each known rule file that cannot be read or understood. The root's own config is reported with its other keys.
func (r *Rules) Problems() []string {
	r.Recheck()
	r.mu.Lock()
	defer r.mu.Unlock()
	var problems []string
	for _, f := range r.ruled {
		for _, file := range f.files {
			if filepath.ToSlash(file.Path) != r.root+config.RootFile {
				problems = append(problems, file.problems...)
			}
		}
	}
	slices.Sort(problems)
	return slices.Compact(problems)
}

// current returns a folder, with it and those above it as they are in this epoch.
func (r *Rules) current(dir string) *folder {
	f, epoch := r.folders[dir], r.epoch.Load()
	if f != nil && f.epoch == epoch {
		return f
	}
	known := f != nil
	if !known {
		own := strings.Clone(dir)
		f = &folder{dir: own, native: filepath.Clean(own)}
		r.folders[f.dir] = f
	}
	f.epoch = epoch
	if above := strings.LastIndexByte(dir[:len(dir)-1], '/'); above >= 0 {
		f.parent = r.current(dir[:above+1])
	}
	changed := r.look(f)
	if !known && f.stamp == (disk.Stamp{}) {
		r.outwaitCheckout(f)
	}
	if changed && known {
		r.version++
	}
	if f.main != nil {
		f.main = r.current(f.main.dir)
	}
	return f
}

// look reads a folder's rule files again, and reports whether they have changed.
func (r *Rules) look(f *folder) (changed bool) {
	if stamp := disk.StampOf(f.native); stamp != f.stamp || stamp == (disk.Stamp{}) {
		// A recent stamp may stay the same through another change, so it is not kept.
		if f.stamp = stamp; stamp.IsRecent() {
			f.stamp = disk.Stamp{}
		}
		r.discover(f, f.native)
	}
	for _, file := range f.files {
		changed = file.reload() || changed
	}
	return changed
}

// discover adds the rule files that have appeared in a folder.
func (r *Rules) discover(f *folder, native string) {
	has := func(name string) bool { return disk.StampOf(filepath.Join(native, name)) != disk.Stamp{} }
	track := func(path string, parse parser) {
		if slices.ContainsFunc(f.files, func(file *ruleFile) bool { return file.Path == path }) {
			return
		}
		if f.files == nil {
			r.ruled = append(r.ruled, f)
		}
		f.files = append(f.files, &ruleFile{RuleFile: disk.RuleFile{Path: path}, dir: f.dir, parse: parse})
	}
	for _, s := range sources {
		if (r.agents || !s.ofAgent) && has(s.entry) {
			for _, name := range s.files() {
				track(filepath.Join(native, name), s.parse)
			}
		}
	}
	if r.agents && f.dir == r.root {
		for _, path := range claudeSettingsOfUser() {
			track(path, parseClaudeSettings)
		}
	}
	f.isGitFolder, f.main = has("HEAD") && has("objects") && has("refs"), nil
	if has(".git") {
		if own, common := disk.GitFolders(native); own != common && filepath.Base(common) == ".git" {
			f.main = r.current(slashed(filepath.Dir(common)))
		}
	}
}

// outwaitCheckout covers a process that starts just while git is replacing a rule file, and so
// has no earlier rules to keep. It looks again until git has let go of its index, for a moment at most.
func (r *Rules) outwaitCheckout(f *folder) {
	const tries, pause = 40, 5 * time.Millisecond
	native := filepath.Clean(f.dir)
	top, ok := disk.TopAround(native)
	if !ok {
		return
	}
	own, _ := disk.GitFolders(top)
	for range tries {
		locked := disk.StampOf(filepath.Join(own, "index.lock")).IsRecent()
		r.look(f)
		// A rule file that was seen once is kept through any gap. Below the root, waiting for each folder would add up.
		if !locked || len(f.dir) > len(r.root) || slices.ContainsFunc(f.files, func(file *ruleFile) bool { return file.Text != "" && file.isConfig() }) {
			return
		}
		time.Sleep(pause)
	}
}
