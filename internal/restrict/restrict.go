// Package restrict finds the rules that withhold a file in the folders above it: the restrict key of
// .mentionls.toml, and what the team has closed to its agents. A restriction belongs to the files, so
// every folder from the top of the file system down counts, whichever root a file is reached from.
//
// A folder is looked at when a path in it is first judged. After [Rules.Expire] it is looked at once
// more, which costs one system call unless it has changed. Package agents lists the agents' kinds of rule file,
// and has the [Parser] of each.
package restrict

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/places"
)

// maxAge is how long a keystroke may rely on what was last seen of a folder.
const maxAge = time.Second

// Source is where one kind of rule file may be.
type Source struct {
	// In a project, the files called Names may be in any folder, or in its subfolder Dir if that is set.
	Dir   string
	Names []string
	// At is the folder of settings that apply in every project, in which Names are globs. With no Names, it is their file.
	At places.Place
	// Text holds settings that stand in no file, and Origin names them in a refusal. If At has a variable, they
	// apply only while it is set, its value replaces the word VALUE in Text, and a refusal names the variable.
	Origin, Text string
	Parse        Parser
	// IsCallers says that the settings belong to the agent that is calling.
	IsCallers bool

	// stamp is what was last seen of the folder.
	stamp disk.Stamp
}

// Config is the source of the rules of mentionls itself.
var Config = Source{Names: []string{config.RootFile}, Parse: parseConfig}

// Options say which rules bind a caller.
type Options struct {
	User places.User
	// Start is the folder, at or below the root, that the caller was started in. It has the form that [disk.Slashed] gives.
	Start string
	// Project lists the files that may be in any folder, and Global the settings that apply in every project, which count as the root's.
	Project, Global []Source
	// GitIgnoreBinds names the calling agent, if that reads nothing that git ignores.
	GitIgnoreBinds string
	// Texts holds the rule files of a root that is not on disk, by their paths from it.
	Texts map[string]string
}

// Rules are the rule files in and above one root. They are safe for concurrent use.
type Rules struct {
	// root is absolute, with forward slashes and one at the end, as are the keys of folders.
	root    string
	options Options
	// epoch grows with each Expire. expired is the time of the last one, in Unix nanoseconds.
	epoch   atomic.Uint64
	expired atomic.Int64

	mu sync.Mutex
	// The fields below are guarded by mu. version grows when a known folder's rules change.
	folders map[string]*folder
	ruled   []*folder
	version uint64
	// global holds the global sources that the caller has, each with its absolute Dir or its whole Text.
	global []Source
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
	files []*File
	// isGitFolder says that the folder is a git repository's own, under another name than .git.
	isGitFolder bool
	// isTop says that it is the top of a work tree.
	isTop, belowRoot bool
}

// New returns the rules for an absolute root.
func New(root string, options Options) *Rules {
	r := &Rules{root: disk.Slashed(root), options: options, folders: map[string]*folder{}}
	for _, source := range options.Global {
		switch value, path := options.User.Getenv(source.At.Variable), options.User.Path(source.At); {
		case source.Text != "" && (source.At.Variable == "" || value != ""):
			source.Text = strings.Replace(source.Text, "VALUE", value, 1)
		case path == "":
			continue
		case source.Names == nil:
			source.Dir, source.Names = filepath.Dir(path), []string{filepath.Base(path)}
		default:
			source.Dir = path
		}
		r.global = append(r.global, source)
	}
	r.Expire()
	return r
}

// Expire has each folder looked at again before it is next relied on.
func (r *Rules) Expire() {
	r.epoch.Add(1)
	r.expired.Store(time.Now().UnixNano())
}

// ExpireIfOld is like [Rules.Expire], but does nothing if that was done a moment ago. It serves a request that reads no content.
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
func (r *Rules) Restriction(file string) string { return r.restriction(file, true, true) }

// LinkRestriction is like [Rules.Restriction], for the rules that also withhold the file that a link leads to. Those of ignore files do not.
func (r *Rules) LinkRestriction(link string) string { return r.restriction(link, false, false) }

// WithoutGit returns the same rules, except that nothing is withheld merely because git ignores it.
func (r *Rules) WithoutGit() disk.Rules { return withoutGit{r} }

type withoutGit struct{ *Rules }

func (r withoutGit) Restriction(file string) string { return r.restriction(file, true, false) }

func (r *Rules) restriction(file string, byIgnoreFiles, byGit bool) string {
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
	if byGit && r.options.GitIgnoreBinds != "" {
		if rule := own.ignoredByGit(abs); rule != nil {
			return fmt.Sprintf("the rule %s, as %s reads nothing that git ignores", rule, r.options.GitIgnoreBinds)
		}
	}
	return ""
}

func (f *folder) restriction(abs string, byIgnoreFiles bool) string {
	if f.isGitFolder {
		return disk.VersionControlRule
	}
	for _, file := range f.files {
		if file.isIgnoreFile && !byIgnoreFiles {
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
	}
	f.epoch = epoch
	if above := strings.LastIndexByte(dir[:len(dir)-1], '/'); above >= 0 {
		f.parent = r.current(dir[:above+1])
	}
	changed := r.look(f)
	if !known && f.stamp == (disk.Stamp{}) && r.options.Texts == nil {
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
		for i := range r.global {
			r.discoverGlobal(f, &r.global[i])
		}
	}
	for _, file := range f.files {
		changed = file.reload() || changed
	}
	return changed
}

// track has a file's rules apply to a folder from now on.
func (r *Rules) track(f *folder, path string, source Source) {
	if slices.ContainsFunc(f.files, func(file *File) bool { return file.Path == path }) {
		return
	}
	if f.files == nil {
		r.ruled = append(r.ruled, f)
	}
	file := &File{RuleFile: disk.RuleFile{Path: path}, Dir: f.dir, Starts: []string{f.dir}, User: r.options.User, Source: source}
	if start := r.options.Start; start != f.dir && strings.HasPrefix(start, f.dir) {
		file.Starts = append(file.Starts, start)
	}
	if source.Text != "" {
		file.Exists, file.Text = true, source.Text
		file.apply()
	}
	f.files = append(f.files, file)
}

// discoverGlobal adds to the root the settings of a source that have appeared.
func (r *Rules) discoverGlobal(root *folder, source *Source) {
	if source.Text != "" {
		r.track(root, cmp.Or(source.Origin, source.At.Variable), *source)
		return
	}
	stamp := disk.StampOf(source.Dir)
	if stamp == source.stamp {
		return
	}
	source.stamp = stamp.Lasting()
	for _, pattern := range source.Names {
		names, _ := fs.Glob(os.DirFS(source.Dir), pattern) // A folder that cannot be listed is closed to the agent too.
		for _, name := range names {
			r.track(root, filepath.Join(source.Dir, name), *source)
		}
	}
}

// discover adds the rule files that have appeared in a folder.
func (r *Rules) discover(f *folder) {
	has := func(name string) bool { return disk.StampOf(filepath.Join(f.native, name)) != disk.Stamp{} }
	// The agents' folders in the home folder are the user's settings, if they are the caller's at all.
	isHome := f.dir == disk.Slashed(r.options.User.Home) && f.dir != r.root
	for _, source := range r.options.Project {
		hasSubfolder := source.Dir != "" && !isHome && has(source.Dir)
		for _, name := range source.Names {
			source.Text = r.heldText(f, source.Dir, name)
			if source.Text != "" || hasSubfolder || source.Dir == "" && has(name) {
				r.track(f, filepath.Join(f.native, source.Dir, name), source)
			}
		}
	}
	f.isGitFolder, f.isTop, f.main = has("HEAD") && has("objects") && has("refs"), has(".git"), nil
	if f.isTop {
		if main := disk.MainTop(f.native); main != "" {
			f.main = r.current(disk.Slashed(main))
		}
		if r.options.GitIgnoreBinds != "" {
			_, common := disk.GitFolders(f.native)
			r.track(f, filepath.Join(common, "info", "exclude"), Source{Parse: parseGitIgnore})
		}
	}
	if r.options.GitIgnoreBinds != "" && has(".gitignore") {
		r.track(f, filepath.Join(f.native, ".gitignore"), Source{Parse: parseGitIgnore})
	}
}

// heldText returns what [Options.Texts] has for a rule file of a folder.
func (r *Rules) heldText(f *folder, subfolder, name string) string {
	below, inside := strings.CutPrefix(f.dir, r.root)
	if !inside || r.options.Texts == nil {
		return ""
	}
	return r.options.Texts[path.Join(below, subfolder, name)]
}

// outwaitCheckout covers a process that starts just while git is replacing a rule file, and so
// has no earlier rules to keep. It looks again until git has let go of its index, for a moment at most.
func (r *Rules) outwaitCheckout(f *folder) {
	const tries, pause = 40, 5 * time.Millisecond
	top, ok := disk.TopAround(f.native)
	if !ok {
		return
	}
	own, _ := disk.GitFolders(top)
	for range tries {
		locked := disk.StampOf(filepath.Join(own, "index.lock")).IsRecent()
		r.look(f)
		// A rule file that was seen once is kept through any gap. Below the root, waiting for each folder would add up.
		if !locked || len(f.dir) > len(r.root) || slices.ContainsFunc(f.files, func(file *File) bool { return file.Text != "" && file.isConfig() }) {
			return
		}
		time.Sleep(pause)
	}
}
