// Package restrict finds the rules that withhold a file in the folders above it: the restrict key of
// .mentionls.toml, and what the team has closed to its agents. A restriction belongs to the files, so
// every folder from the top of the file system down counts, whichever root a file is reached from.
//
// A folder is looked at when a path in it is first judged. After [Rules.Expire] it is looked at once
// more, which costs one system call unless it has changed. sources.go lists the kinds of rule file, and
// each agent has a file that reads its settings as the agent does. The user's own settings, and an agent's
// defaults, depend on the [Caller].
package restrict

import (
	"io/fs"
	"os"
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
	caller Caller
	// home and start are the caller's home folder, and the folder at or below the root that it was started in.
	home, start string
	// epoch grows with each Expire, which happened last at the Unix nanosecond expired.
	epoch   atomic.Uint64
	expired atomic.Int64

	mu sync.Mutex
	// The fields below are guarded by mu. version grows when a known folder's rules change.
	folders map[string]*folder
	ruled   []*folder
	version uint64
	// users holds the folders of the settings that apply in every project. Their files count as the root's.
	users []userFolder
}

// userFolder is what was last seen of a folder of the user's settings.
type userFolder struct {
	userSource
	stamp disk.Stamp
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
	// isTop says that it is the top of a work tree.
	isTop, belowRoot bool
}

// New returns the rules for an absolute root. agents says whether the agents' own settings count.
func New(root string, agents bool, caller Caller) *Rules {
	r := &Rules{root: slashed(root), agents: agents, caller: caller, home: slashed(caller.Home()), start: caller.start(root), folders: map[string]*folder{}}
	if agents {
		for _, s := range userSources(caller) {
			r.users = append(r.users, userFolder{userSource: s})
		}
	}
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
func (r *Rules) Restriction(file string) string { return r.restriction(file, true) }

// LinkRestriction is Restriction for the rules that also withhold the file that a link leads to. Those of ignore files do not.
func (r *Rules) LinkRestriction(link string) string { return r.restriction(link, false) }

func (r *Rules) restriction(file string, byIgnoreFiles bool) string {
	abs := r.root + file
	r.mu.Lock()
	defer r.mu.Unlock()
	own := r.current(abs[:strings.LastIndexByte(abs, '/')+1])
	for f := own; f != nil; f = f.parent {
		if rule := f.restriction(abs, byIgnoreFiles); rule != "" {
			return rule
		}
		// The main checkout may have rules that git does not track, such as .claude/settings.local.json.
		if f.main != nil {
			if rule := f.main.restriction(f.main.dir+abs[len(f.dir):], byIgnoreFiles); rule != "" {
				return rule
			}
		}
	}
	if byIgnoreFiles && r.heedsGit() {
		return own.ignoredByGit(abs)
	}
	return ""
}

// heedsGit reports whether what git ignores may be closed to the caller.
func (r *Rules) heedsGit() bool { return r.agents && r.caller.Agent == Gemini }

func (f *folder) restriction(abs string, byIgnoreFiles bool) string {
	if f.isGitFolder {
		return disk.VersionControlRule
	}
	for _, file := range f.files {
		if file.hidesNames && !byIgnoreFiles {
			continue
		}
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
		f = &folder{dir: own, native: filepath.Clean(own), belowRoot: len(own) > len(r.root) && strings.HasPrefix(own, r.root)}
		r.folders[f.dir] = f
		if r.agents && f.dir == r.root {
			r.addInline(f)
		}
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
		f.stamp = stamp.Lasting()
		r.discover(f)
	}
	if f.dir == r.root {
		for i := range r.users {
			r.discoverOfUser(f, &r.users[i])
		}
	}
	for _, file := range f.files {
		changed = file.reload() || changed
	}
	return changed
}

// track has a file's rules apply to a folder from now on, and returns it.
func (r *Rules) track(f *folder, path string, parse parser) *ruleFile {
	if at := slices.IndexFunc(f.files, func(file *ruleFile) bool { return file.Path == path }); at >= 0 {
		return f.files[at]
	}
	if f.files == nil {
		r.ruled = append(r.ruled, f)
	}
	file := &ruleFile{RuleFile: disk.RuleFile{Path: path}, dir: f.dir, starts: []string{f.dir}, caller: r.caller, parse: parse}
	if r.start != f.dir && strings.HasPrefix(r.start, f.dir) {
		file.starts = append(file.starts, r.start)
	}
	f.files = append(f.files, file)
	return file
}

// addInline gives the root the rules of the caller's variables and defaults.
func (r *Rules) addInline(root *folder) {
	for _, settings := range slices.Concat(opencodeInline(r.caller), zedInline(r.caller)) {
		file := r.track(root, settings.name, settings.parse)
		file.inline, file.Exists, file.Text = true, true, settings.text
		file.apply()
	}
}

// discoverOfUser adds to the root the files that have appeared in a folder of the user's settings.
func (r *Rules) discoverOfUser(root *folder, user *userFolder) {
	stamp := disk.StampOf(user.dir)
	if stamp == user.stamp {
		return
	}
	user.stamp = stamp.Lasting()
	for _, pattern := range user.names {
		names, _ := fs.Glob(os.DirFS(user.dir), pattern) // A folder that cannot be listed is closed to the agent too.
		for _, name := range names {
			r.track(root, filepath.Join(user.dir, name), user.parse)
		}
	}
}

// discover adds the rule files that have appeared in a folder.
func (r *Rules) discover(f *folder) {
	has := func(name string) bool { return disk.StampOf(filepath.Join(f.native, name)) != disk.Stamp{} }
	for _, s := range sources {
		// The agents' folders in the home folder are the user's settings, if they are the caller's at all.
		isUsers := s.inside != nil && f.dir == r.home && f.dir != r.root
		if (r.agents || s.entry == config.RootFile) && !isUsers && has(s.entry) {
			for _, name := range s.files() {
				r.track(f, filepath.Join(f.native, name), s.parse)
			}
		}
	}
	f.isGitFolder, f.isTop, f.main = has("HEAD") && has("objects") && has("refs"), has(".git"), nil
	if f.isTop {
		own, common := disk.GitFolders(f.native)
		if own != common && filepath.Base(common) == ".git" {
			f.main = r.current(slashed(filepath.Dir(common)))
		}
		if r.heedsGit() {
			r.track(f, filepath.Join(common, "info", "exclude"), parseGitIgnore)
		}
	}
	if r.heedsGit() && has(".gitignore") {
		r.track(f, filepath.Join(f.native, ".gitignore"), parseGitIgnore)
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
