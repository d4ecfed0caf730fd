package lsp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/server/internal/session"
	"github.com/mentionls/mentionls/server/internal/text"
)

// workspace is a session and what it was opened with. Other roots, sources or dialect make another workspace.
type workspace struct {
	service session.Session
	options session.Options
	// users counts the views on it. It is closed once it is replaced and they are all released.
	users sync.WaitGroup
	// walked says that a request has waited for the first walk, so that later ones need not.
	walked atomic.Bool
}

type folder struct{ URI string }

// filePath returns the path of a file: URI, and "" for any other text.
func filePath(address string) string {
	parsed, err := uri.ParseStrict(address)
	if address == "" || err != nil || !parsed.IsFile() {
		return ""
	}
	return filepath.Clean(parsed.FsPath())
}

func folderPaths(folders []folder) []string {
	var paths []string
	for _, f := range folders {
		if path := filePath(f.URI); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

type didChangeFoldersParams struct {
	Event struct{ Added, Removed []folder }
}

func (s *server) didChangeFolders(ctx context.Context, params didChangeFoldersParams) error {
	removed := folderPaths(params.Event.Removed)
	kept := slices.DeleteFunc(slices.Clone(s.folders), func(path string) bool { return slices.Contains(removed, path) })
	return s.reconfigure(ctx, append(kept, folderPaths(params.Event.Added)...), s.settings)
}

// reconfigure puts folders and settings in force, with a new session if they
// need one. If that cannot be opened, all stays as it was.
func (s *server) reconfigure(ctx context.Context, folders []string, changed settings) error {
	options := s.config.Defaults
	options.Roots, options.Sources, options.Dialect = s.rootsFor(ctx, folders), changed.Sources, changed.Dialect
	options.NoWait, options.OnChange = true, s.indexChanged
	if old := s.workspace; old == nil || old.options.Dialect != options.Dialect ||
		!slices.Equal(old.options.Roots, options.Roots) || !slices.Equal(old.options.Sources, options.Sources) {
		s.index.track(options.Roots)
		opened, err := s.config.Open(ctx, options)
		if err != nil {
			if old != nil {
				s.index.track(old.options.Roots)
			}
			return err
		}
		s.shared.Repeat(ctx, opened)
		s.replaceWorkspace(&workspace{service: opened, options: options})
	}
	s.folders = folders
	s.mu.Lock()
	s.settings = changed
	s.mu.Unlock()
	s.diagnostics.addAll()
	return nil
}

// rootsFor leaves out a folder that is gone: an editor may list one among many that are there.
func (s *server) rootsFor(ctx context.Context, folders []string) []string {
	roots := slices.Clone(s.config.Defaults.Roots)
	for _, path := range folders {
		if info, err := os.Stat(path); err != nil || !info.IsDir() || !filepath.IsAbs(path) {
			if !slices.Contains(s.folders, path) {
				_ = s.showFailure(ctx, fmt.Errorf("%s is not a folder, so it is left out", path))
			}
		} else if root := filepath.Clean(path); !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		return []string{session.DefaultRoot(s.workDir)}
	}
	return roots
}

// replaceWorkspace closes the old workspace once its requests are done.
func (s *server) replaceWorkspace(next *workspace) {
	s.mu.Lock()
	old := s.workspace
	s.workspace = next
	s.mu.Unlock()
	if old == nil {
		return
	}
	s.background.Go(func() {
		old.users.Wait()
		if err := old.service.Close(); err != nil {
			s.config.Log.Warn("closing a session", zap.Error(err))
		}
	})
}

// view is the server's state at one moment. It keeps its workspace open until it is released.
type view struct {
	*workspace
	settings settings
	client   clientFeatures
	workDir  string
	log      *zap.Logger
	notices  *notices
	// openFiles are the paths that the editor's plugin lists as open, the latest used first.
	openFiles []string
	// buffers is never changed: the server replaces its map.
	buffers map[string]*buffer
}

// view has no workspace once the connection has ended.
func (s *server) view() view {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.workspace != nil {
		s.workspace.users.Add(1)
	}
	return view{
		workspace: s.workspace, settings: s.settings, client: s.client, workDir: s.workDir, log: s.config.Log,
		notices: s.notices, openFiles: s.openFiles, buffers: s.buffers,
	}
}

func (v view) release() { v.users.Done() }

// recoverTo, when deferred, turns a panic into an error. It is for the goroutines that the transport does not guard.
func (v view) recoverTo(err *error) {
	if cause := recover(); cause != nil {
		v.log.Error("resolving a document panicked", zap.Any("cause", cause), zap.Stack("stack"))
		*err = fmt.Errorf("the server met a bug (%v); the log has the details", cause)
	}
}

// buffer returns the open document at a URI, or nil.
func (v view) buffer(address uri.URI) *buffer { return v.buffers[bufferKey(string(address))] }

// document places a buffer in the workspace.
func (v view) document(b *buffer) text.Document {
	doc := text.Document{Text: b.text, Root: v.options.Roots[0], From: b.path, Dialect: v.settings.Dialect}
	root := disk.Innermost(v.options.Roots, b.path)
	if b.agent != "" {
		root, doc.From, doc.Dialect = promptRoot(v.options.Roots, b.path, v.workDir), "", b.agent
	}
	if root != "" {
		doc.Root = root
	}
	if _, inside := disk.Below(doc.Root, v.workDir); b.agent != "" && inside && v.workDir != doc.Root {
		doc.Base = v.workDir
	}
	if b.agent == "" {
		b.checkout.settle(&doc, v.options.Roots)
	}
	return doc
}

// mentionsIn resolves the mentions of doc that touch a range. Until the first
// walk is over it waits, since a file not yet seen would pass for missing.
func (v view) mentionsIn(ctx context.Context, doc text.Document, r text.Range) ([]text.Mention, error) {
	doc.Wait = doc.Wait || !v.walked.Load()
	mentions, err := doc.MentionsIn(ctx, v.service, r)
	if len(mentions) > 0 {
		v.walked.Store(true)
	}
	return mentions, err
}

// isRefusal tells the Service's considered answer from a failure to get one.
func isRefusal(err error) bool { return capabilities.CodeOf(err) != "" }
