package document

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/disk"
)

const (
	// maxLoaded bounds a file that is loaded whole.
	maxLoaded = 64 << 20
	// maxParallel bounds the documents or folders that are read at one time, to leave room for keystrokes.
	maxParallel = 4
)

// Workspace checks and rewrites the documents of some roots. It remembers what
// it learns of the files, so make a new one after they change. It is safe for concurrent use.
type Workspace struct {
	Service capabilities.Service
	// Roots are absolute, and spelled as the Service's client spelled them.
	Roots []string
	// Dialect is that of the documents that it loads, or "" for the connection's own.
	Dialect capabilities.Dialect
	// Open holds an editor's documents, which stand in for their files in a rename.
	Open []Document
	// Staged judges by what the next commit will hold. IndexFile is git's index, if it is not the usual one.
	Staged    bool
	IndexFile string
	// Histories, if set, keeps git's history from one Workspace to the next.
	Histories *Histories

	waited    memo[string, struct{}]
	pasts     memo[string, *past]
	stages    memo[string, *stage]
	importers memo[struct{}, importers]
	manifests memo[string, string]
	anchors   memo[string, map[string]bool]
	realPaths memo[string, string]
}

// memo computes the value of each key once. It keeps no failure, since that may be one caller's cancellation.
type memo[K comparable, V any] struct{ entries sync.Map }

type memoEntry[V any] struct {
	// turn has room for one, which the caller who computes or reads the value fills.
	turn  chan struct{}
	known bool
	value V
}

func (m *memo[K, V]) get(ctx context.Context, key K, compute func() (V, error)) (value V, err error) {
	stored, ok := m.entries.Load(key)
	if !ok {
		stored, _ = m.entries.LoadOrStore(key, &memoEntry[V]{turn: make(chan struct{}, 1)})
	}
	entry := stored.(*memoEntry[V])
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if !entry.known {
		entry.value, err = compute()
		entry.known = err == nil
	}
	return entry.value, err
}

// catchUp waits, once for each root, until the Service has seen every change on disk. Later requests then need not wait.
func (w *Workspace) catchUp(ctx context.Context, root string) error {
	_, err := w.waited.get(ctx, root, func() (struct{}, error) {
		_, err := w.Service.Parse(ctx, capabilities.ParseParams{Common: capabilities.Common{Root: root, Wait: new(true)}})
		return struct{}{}, err
	})
	return err
}

// Documents lists, in order, the Markdown and instruction files in and below
// a folder of a root. It leaves out those that are ignored, restricted or broken links.
func (w *Workspace) Documents(ctx context.Context, folder string) ([]string, error) {
	root := Innermost(w.Roots, folder)
	if err := w.catchUp(ctx, root); err != nil {
		return nil, err
	}
	var files []string
	for level := []string{folder}; len(level) > 0; {
		listings, err := inParallel(ctx, level, func(ctx context.Context, folder string) ([]capabilities.Item, error) {
			return w.list(ctx, root, folder)
		})
		if err != nil {
			return nil, fmt.Errorf("finding the documents of %s: %w", root, err)
		}
		level = nil
		for _, item := range slices.Concat(listings...) {
			path := filepath.Join(root, filepath.FromSlash(item.Path))
			switch {
			case item.Restricted, item.Ignored && !slices.Contains(agents.PersonalFiles(), item.Label), item.Link != nil && item.Link.State != "":
			case item.Kind != capabilities.KindDirectory:
				if isDocument(root, path) {
					files = append(files, path)
				}
			// A linked folder may lead in a circle, so only one of instructions is entered, and no link inside that.
			case item.Link != nil && (!isInstructions(root, filepath.Join(path, "rule.md")) || w.realPath(ctx, filepath.Dir(path)) != filepath.Dir(path)):
			case Innermost(w.Roots, path) == root:
				level = append(level, path)
			}
		}
	}
	if w.Staged {
		staged, err := w.stage(ctx, root)
		if err != nil {
			return nil, err
		}
		files = staged.documents(folder, files)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// list returns a folder's entries. A folder that has gone meanwhile, or cannot be read, has none.
func (w *Workspace) list(ctx context.Context, root, folder string) ([]capabilities.Item, error) {
	params := capabilities.ChildrenParams{
		Common: capabilities.Common{Root: root, Wait: new(false)}, Paging: capabilities.Paging{Limit: new(1000)}, Path: folder,
	}
	var items []capabilities.Item
	for {
		page, err := w.Service.Children(ctx, params)
		if code := capabilities.CodeOf(err); code == capabilities.NotFound || code == capabilities.Restricted {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		items = append(items, page.Items...)
		if params.After = page.Cursor; params.After == "" {
			return items, nil
		}
	}
}

// inParallel maps inputs to outputs, a few at a time, and stops at the first failure.
func inParallel[In, Out any](ctx context.Context, inputs []In, do func(context.Context, In) (Out, error)) ([]Out, error) {
	outputs := make([]Out, len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxParallel)
	for i, input := range inputs {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("reading a document met a bug: %v", cause)
				}
			}()
			outputs[i], err = do(ctx, input)
			return err
		})
	}
	return outputs, group.Wait()
}

// realPath resolves the symbolic links in a path, and spells the result from one of the
// roots. It returns the path itself if that does not exist, or leads out of the roots.
func (w *Workspace) realPath(ctx context.Context, path string) string {
	resolved, err := w.resolveLinks(ctx, path)
	if err != nil {
		return path
	}
	for _, root := range append([]string{Innermost(w.Roots, path)}, w.Roots...) {
		realRoot, err := w.resolveLinks(ctx, root)
		if relative, inside := disk.Relative(realRoot, resolved); root != "" && err == nil && inside {
			return filepath.Join(root, filepath.FromSlash(relative))
		}
	}
	return path
}

func (w *Workspace) resolveLinks(ctx context.Context, path string) (string, error) {
	return w.realPaths.get(ctx, path, func() (string, error) { return disk.RealPath(path) })
}

// realEntry is realPath for the folder of a path, whose last name may be a link, or may not exist.
func (w *Workspace) realEntry(ctx context.Context, path string) string {
	folder := filepath.Dir(path)
	if folder == path || slices.Contains(w.Roots, path) {
		return path
	}
	if _, err := os.Lstat(folder); err != nil {
		return filepath.Join(w.realEntry(ctx, folder), filepath.Base(path))
	}
	return filepath.Join(w.realPath(ctx, folder), filepath.Base(path))
}

// Load reads the text file at an absolute path in a root. One that is not there is [capabilities.NotFound].
func (w *Workspace) Load(ctx context.Context, path string) (Document, error) {
	doc := Document{Root: Innermost(w.Roots, path), From: path, Dialect: w.Dialect}
	relative, _ := disk.Relative(doc.Root, path)
	params := capabilities.ReadParams{Common: doc.Common(), Path: relative}
	var content strings.Builder
	var window capabilities.ReadResult
	for more := true; more; more = params.Offset < window.Size && window.Bytes > 0 {
		var err error
		switch window, err = w.Service.Read(ctx, params); {
		case err != nil:
			return Document{}, err
		case window.Binary:
			return Document{}, capabilities.Errorf(capabilities.InvalidParams, "%s is not text", relative)
		case window.Size > maxLoaded:
			return Document{}, capabilities.Errorf(capabilities.TooLarge, "%s is over %d MiB", relative, maxLoaded>>20)
		}
		content.WriteString(window.Content)
		if doc.Warning = cmp.Or(doc.Warning, window.Warning); window.Encoding != "" && window.Warning == "" {
			doc.encoding = window.Encoding
		}
		params.Offset = window.Offset + window.Bytes
	}
	doc.Text = NewText(content.String())
	if w.Staged {
		return w.asStaged(ctx, doc, window.Present)
	}
	if !window.Present {
		return Document{}, capabilities.Errorf(capabilities.NotFound, "%s does not exist", relative)
	}
	return doc, nil
}

// place completes a document with what the workspace says of it: the real file
// behind a link, and the agents that read it. Its references count from the real file's folder.
func (w *Workspace) place(ctx context.Context, doc Document) (Document, error) {
	if err := w.catchUp(ctx, doc.Root); err != nil || doc.From == "" {
		return doc, err
	}
	imported, err := w.findImporters(ctx)
	if err != nil {
		return doc, err
	}
	named := doc.From
	doc.From, doc.Wait = w.realPath(ctx, named), false
	if root := Innermost(w.Roots, doc.From); root != "" {
		doc.Root = root
	}
	doc.grammars = withGrammars(doc.grammars, imported[doc.From]...)
	doc.grammars = withGrammars(doc.grammars, grammarOf(named), grammarOf(doc.From))
	doc.instructs = doc.instructs || len(doc.grammars) > 0 || isInstructions(doc.Root, named) || isInstructions(doc.Root, doc.From)
	return doc, nil
}

// exists reports whether a file or folder is at an absolute path, or with Staged, whether the commit will hold one.
func (w *Workspace) exists(ctx context.Context, path string) bool {
	if root := Innermost(w.Roots, path); w.Staged && root != "" {
		staged, err := w.stage(ctx, root)
		return err == nil && staged.holds(path)
	}
	return isOnDisk(path)
}

func isOnDisk(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
