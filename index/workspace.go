package index

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/outline"
	"github.com/mentionls/mentionls/index/internal/paths"
	"github.com/mentionls/mentionls/index/internal/query"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/model"
	"github.com/mentionls/mentionls/internal/restrict"
	"github.com/mentionls/mentionls/internal/tasks"
)

// ErrClosed is the error of a workspace that was closed.
var ErrClosed = indexer.ErrClosed

// Options are the settings of a workspace. They cannot change while it is open.
type Options struct {
	// Root is the folder to index.
	Root string
	// Ignore adds globs to those of the ignore files. Restrict names more files whose
	// content is withheld, and Allow lifts any restriction and the masking of secrets.
	Ignore, Restrict, Allow []string
	// NoAgentRules stops the agents' own deny rules and ignore files from restricting.
	NoAgentRules bool
	// Caller says whose settings of the agents count. The zero value is this process's.
	Caller Caller
	// Encoding names the charset of text that is neither UTF-8 nor UTF-16. Without a known name, its malformed bytes become U+FFFD.
	Encoding string
	// CacheDir is a folder for this root alone. With none there is no content index, so searches read the files.
	CacheDir string
	// SiblingCaches, if set, lists the cache folders of other checkouts of the same files, best first.
	// An empty CacheDir starts from them, and shares with them whatever is the same.
	SiblingCaches func() []string
	// ModelsDir is the folder that `mentionls model get` installs into. With none, search uses no model.
	ModelsDir string
	// Poll finds changes by rescanning, even where file events are to be had.
	Poll bool
	// OneShot is for a process that asks once: nothing is watched, and nothing is indexed unasked.
	OneShot bool
	// Log, if set, is told of failures and of each finished stage of indexing.
	Log *zap.Logger
	// OnChange, if set, is called when Status may have changed. It must not block.
	OnChange func()
	// OnErase, if set, is called when a stored index is erased because one of its files has become restricted. It must not block.
	OnErase func()
}

// Caller is whoever reads: an agent's name, the folder that it was started in, and its environment.
type Caller = agents.Caller

// Workspace is one root's indexes. It is safe for concurrent use.
type Workspace struct {
	options Options
	disk    *disk.Disk
	// isListed says that it is a [Tree]'s. It then has no writer, and no files but those of its table.
	isListed bool
	rules    *restrict.Rules
	// rulesApplied is the version of the rules that the indexes were last compared under.
	rulesApplied atomic.Uint64
	parser       *outline.Parser
	models       model.Models
	// indexer writes the content indexes, and searcher reads them.
	indexer  *indexer.Indexer
	searcher *query.Searcher

	snapshot atomic.Pointer[Snapshot]
	// walked is closed when the first walk has ended, and shown when there is something to show of it.
	walked, shown chan struct{}
	barriers      chan barrier
	// applying is set from before the writer collects changes until it has published them.
	applying atomic.Bool
	// Without file events, active is when a request or a change last came, checked when the latest look at every
	// folder began, and compared when every file's stamp was last compared. used tells the writer of a request.
	active, checked, compared moment
	used                      chan struct{}
	ignored                   atomic.Pointer[ignoredCache]
	withheld                  atomic.Pointer[withheldList]
	journal                   journal

	close func() error
	// tasks holds the writer, and the tasks that it starts.
	tasks *tasks.Group
}

// Open starts indexing a root, and returns at once. A root that cannot be read is
// indexed as empty until it can, and [Status] names the cause.
func Open(options Options) *Workspace {
	if options.Log == nil {
		options.Log = zap.NewNop()
	}
	if options.OnChange == nil {
		options.OnChange = func() {}
	}
	if absolute, err := filepath.Abs(options.Root); err == nil {
		options.Root = absolute
	}
	if resolved, err := disk.RealPath(options.Root); err == nil {
		options.Root = resolved
	}
	if isTooBroad(options.Root) {
		options.CacheDir = ""
	}
	rules := options.Caller.Rules(options.Root, !options.NoAgentRules, nil)
	legacy, _ := charset.Named(options.Encoding)
	w := &Workspace{
		options: options, rules: rules, tasks: tasks.New(), parser: outline.NewParser(false),
		walked: make(chan struct{}), shown: make(chan struct{}), barriers: make(chan barrier), used: make(chan struct{}, 1),
	}
	w.disk = disk.New(options.Root, disk.Options{
		Restrict: options.Restrict, Allow: options.Allow, Rules: rules, Legacy: legacy,
		IsClean: func(path string, stamp disk.Stamp) bool { return w.indexer.IsClean(path, stamp) },
	})
	w.models = model.Folder(options.ModelsDir).Open()
	w.indexer = indexer.Open(indexer.Options{
		Disk: w.disk, CacheDir: options.CacheDir, SiblingCaches: options.SiblingCaches, Models: w.models,
		Lazy: options.OneShot, Log: options.Log, OnChange: options.OnChange, OnErase: options.OnErase,
	})
	w.searcher = query.NewSearcher(w.indexer, w.disk, w.parser, w.models)
	w.close = sync.OnceValue(w.shutDown)
	w.snapshot.Store(&Snapshot{workspace: w, table: &paths.Table{}, state: State{Building: true}})
	w.tasks.Go(newWriter(w).run)
	return w
}

// isTooBroad reports whether a root is the home folder or the top of a file system, whose contents nobody means to index.
func isTooBroad(root string) bool {
	home, _ := os.UserHomeDir()
	if resolved, err := disk.RealPath(home); err == nil {
		home = resolved
	}
	return root == home || root == filepath.Dir(root)
}

// Close stops all work. It is idempotent. Snapshots go on answering from what they hold.
func (w *Workspace) Close() error { return w.close() }

func (w *Workspace) shutDown() error {
	w.tasks.Close()
	defer w.parser.Close()
	return w.indexer.Close()
}
