package coordinator

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/internal/model"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/server/internal/service"
)

// entry is one root, under whatever rules its config files now give.
type entry struct {
	coordinator *Coordinator
	key         key
	caller      index.Caller
	// predecessor, if set, is closed when an earlier entry has let go of the root's cache.
	predecessor <-chan struct{}
	// These are guarded by the coordinator's mu.
	leases    int
	lingering *time.Timer

	mu sync.Mutex
	// These are guarded by mu. files runs from the user's config to the root's own.
	files        []*config.File
	models       disk.RuleFile // the list of installed models
	options      project.Options
	current      service.Current
	releaseCache func()
	cacheProblem []string
	disposed     bool

	listenersMu sync.Mutex
	listeners   map[chan<- struct{}]bool // guarded by listenersMu
}

func newEntry(coordinator *Coordinator, k key, caller index.Caller, predecessor <-chan struct{}) *entry {
	at := coordinator.config.Places
	e := &entry{
		coordinator: coordinator, key: k, caller: caller, predecessor: predecessor,
		files: []*config.File{config.User(at.Config, service.BuiltInNames()...)}, listeners: map[chan<- struct{}]bool{},
	}
	e.models.Path = model.Folder(at.Models).ListFile()
	if k.base != "" {
		e.files = append(e.files, config.Root(k.base))
	}
	e.files = append(e.files, config.Root(k.root))
	return e
}

// load returns the workspace for the rules and models as they are now, replacing one that
// has others. Once a connection has asked for polling, the workspace polls.
func (e *entry) load(poll bool) (service.Current, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.disposed {
		return service.Current{}, errClosed
	}
	otherModels := e.models.Reload()
	changed := otherModels || poll && !e.options.Poll
	for _, file := range e.files {
		changed = file.Reload() || changed
	}
	if !changed {
		return e.current, nil
	}
	if e.current.Project == nil {
		e.prepare()
	}
	settings := e.files[0].Settings()
	for _, file := range e.files[1:] {
		settings = settings.With(file.Settings())
	}
	private := e.privateGlobs()
	options := e.options
	options.Ignore, options.Restrict = slices.Concat(settings.Ignore, private), slices.Concat(settings.Restrict, private)
	options.Allow, options.Poll = settings.Allow, poll || e.options.Poll
	options.Encoding, options.NoAgentRules = settings.Encoding, settings.NoAgentRules
	workspace := e.current.Project
	if workspace == nil || otherModels || !sameRules(options, e.options) {
		workspace = e.replace(options)
	}
	e.current = service.Current{
		Project: workspace, Dialect: settings.Dialect, Sets: settings.Sets, Encoding: settings.Encoding,
		ConfigProblems: settings.Problems, Problems: e.cacheProblem,
	}
	return e.current, nil
}

func sameRules(a, b project.Options) bool {
	return slices.Equal(a.Ignore, b.Ignore) && slices.Equal(a.Restrict, b.Restrict) && slices.Equal(a.Allow, b.Allow) &&
		a.Poll == b.Poll && a.Encoding == b.Encoding && a.NoAgentRules == b.NoAgentRules
}

// prepare settles what stays the same under all rules.
func (e *entry) prepare() {
	if e.predecessor != nil {
		<-e.predecessor
	}
	c := &e.coordinator.config
	e.options = project.Options{
		Options: index.Options{
			Root: e.key.root, Caller: e.caller, ModelsDir: c.Places.Models, OneShot: c.OneShot,
			Log: c.Log.With(zap.String("root", e.key.root)), OnChange: e.notify,
		},
		HistoryDir: c.Places.History, HistoryOf: e.key.base,
	}
	dir, release, err := e.coordinator.caches.Acquire(e.key.root, e.key.variant)
	if err != nil {
		e.cacheProblem = []string{"there is no cache, so no content index: " + err.Error()}
		return
	}
	e.options.CacheDir, e.releaseCache = dir, release
	e.options.SiblingCaches, e.options.OnErase = func() []string { return e.siblingCaches(dir) }, func() { e.discardSiblings(dir) }
}

// worktrees returns the top of the work tree around the root, and the tops of all the repository's work trees.
// Outside a repository the root stands for both.
func (e *entry) worktrees() (own string, all []string) {
	top, _ := disk.TopAround(e.key.root)
	repo, found := gitrepo.At(top)
	if !found {
		return e.key.root, []string{e.key.root}
	}
	return repo.Top, append(repo.LinkedTops(), repo.Top, disk.RealPathAsFarAsExists(filepath.Dir(repo.Common)))
}

// siblingCaches lists the other caches of the same folder: those in the repository's other work trees, and those of other callers.
func (e *entry) siblingCaches(own string) []string {
	top, tops := e.worktrees()
	below, _ := disk.Below(top, e.key.root)
	for i := range tops {
		tops[i] = filepath.Join(tops[i], below)
	}
	return slices.DeleteFunc(e.coordinator.caches.Existing(tops), func(dir string) bool { return dir == own })
}

// discardSiblings removes the other caches that may hold a file which has become restricted here. Nobody may ever open them again.
func (e *entry) discardSiblings(own string) {
	_, tops := e.worktrees()
	overlaps := func(root string) bool {
		return slices.ContainsFunc(tops, func(top string) bool {
			_, below := disk.Below(top, root)
			_, above := disk.Below(root, top)
			return below || above
		})
	}
	e.coordinator.caches.Discard(overlaps, own)
	e.coordinator.unloadIdle(overlaps, e)
}

// replace closes the old workspace first, as the content index takes one holder at a time.
func (e *entry) replace(options project.Options) *project.Project {
	if old := e.current.Project; old != nil {
		if err := old.Close(); err != nil {
			options.Log.Warn("closing a workspace whose rules changed", zap.Error(err))
		}
	}
	options.Log.Info("opening a workspace")
	e.options = options
	return project.Open(options)
}

// privateGlobs names the server's own files where they lie inside the root.
func (e *entry) privateGlobs() []string {
	var globs []string
	for _, path := range e.coordinator.config.Places.Private() {
		if below, _ := disk.Below(e.key.root, disk.RealPathAsFarAsExists(path)); below != "" {
			globs = append(globs, "/"+glob.Escape(below))
		}
	}
	return globs
}

func (e *entry) dispose() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.disposed = true
	if e.releaseCache != nil {
		defer e.releaseCache()
	}
	if e.current.Project == nil {
		return nil
	}
	return e.current.Project.Close()
}

// listen has a signal sent, without blocking, after each change. It returns the way to stop that.
func (e *entry) listen(signal chan<- struct{}) (stop func()) {
	e.listenersMu.Lock()
	defer e.listenersMu.Unlock()
	e.listeners[signal] = true
	return func() {
		e.listenersMu.Lock()
		defer e.listenersMu.Unlock()
		delete(e.listeners, signal)
	}
}

func (e *entry) notify() {
	e.listenersMu.Lock()
	defer e.listenersMu.Unlock()
	for signal := range e.listeners {
		select {
		case signal <- struct{}{}:
		default:
		}
	}
}
