// Package check keeps the texts that name files true. It is the one engine behind
// mention/check and its repairs, the list of references, and every move.
//
// A [Workspace] serves one request from its view. It finds a document's references (mentions,
// links, and paths in code spans), and resolves them. [Workspace.Check] judges them, with git's
// history for what has gone, and [Workspace.Plan] follows them through a move. Both write a
// reference anew in the same way, from where its path started, and [Workspace.Save] puts the edits into a file.
//
// Paths here are absolute, and spelled from the roots as the client spelled those, since a reference may lead anywhere.
package check

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/text"
)

// Options are what a request and its connection say of a check.
type Options struct {
	// Sources returns the sources that a view of one of the roots may use.
	Sources func(*view.View) resolve.Sources
	// Dialect is the one that the request names, if any.
	Dialect capabilities.Dialect
	// Staged judges by what the next commit will hold. IndexFile is git's index, if it is not the usual one.
	Staged    bool
	IndexFile string
	// ReadsOutside lets [Workspace.Imports] count the files that lie outside the roots.
	ReadsOutside bool
}

// Workspace checks and rewrites the documents of one view. It is safe for concurrent use.
type Workspace struct {
	Options
	view *view.View
	// roots has the path of each of the view's roots, in the same order.
	roots []string

	pasts     memo[string, *past]
	stages    memo[string, *stage]
	manifests memo[string, []string]
	anchors   memo[string, map[string]bool]
	// The keys of publishers are folders, and those of ownPaths and wikis are documents.
	publishers      memo[string, bool]
	ownPaths, wikis memo[*text.Text, bool]
	// lackedHistory is set once a check has gone on without git's history, as its caller does not wait.
	lackedHistory atomic.Bool
}

// New returns the workspace of a view.
func New(v *view.View, options Options) *Workspace {
	w := &Workspace{Options: options, view: v}
	for _, root := range v.Roots {
		w.roots = append(w.roots, filepath.FromSlash(root.Shown))
	}
	return w
}

// root returns the root with a path.
func (w *Workspace) root(abs string) *view.Root { return w.view.Roots[slices.Index(w.roots, abs)] }

func absOf(place view.Place) string { return filepath.FromSlash(place.Abs()) }

// absolute converts a parameter: a path from the current root, an absolute path or a file: URI.
func (w *Workspace) absolute(given string) string {
	if place, err := w.view.Place(given); err == nil {
		return absOf(place)
	}
	given = filepath.FromSlash(view.Slashed(given))
	if filepath.IsAbs(given) {
		return filepath.Clean(given)
	}
	return filepath.Join(w.roots[0], given)
}

// Shown converts a path for a result, in which only those outside the current root are absolute.
func (w *Workspace) Shown(abs string) string {
	if rest, inside := disk.Below(w.roots[0], abs); inside {
		return rest
	}
	return filepath.ToSlash(abs)
}

// placeOf returns a path's place in the innermost root that holds it.
func (w *Workspace) placeOf(abs string) (view.Place, error) {
	root := disk.Innermost(w.roots, abs)
	if root == "" {
		return w.view.Place(abs)
	}
	rest, _ := disk.Below(root, abs)
	return view.Place{Root: w.root(root), Path: rest}, nil
}

// realPath follows the symbolic links in a path. It returns the path itself if that does not exist, or leads out of the roots.
func (w *Workspace) realPath(abs string) string {
	place, err := w.placeOf(abs)
	if err != nil {
		// An editor may have reached a root through a link that the connection does not know.
		if place, err = w.placeOf(disk.RealPathAsFarAsExists(abs)); err != nil {
			return abs
		}
	}
	resolved, _ := w.view.Real(place)
	return absOf(resolved)
}

// realEntry is realPath for the folder of a path, whose last name may be a link, or may not exist.
func (w *Workspace) realEntry(abs string) string {
	folder := filepath.Dir(abs)
	switch {
	case folder == abs || slices.Contains(w.roots, abs):
		return abs
	case disk.Innermost(w.roots, folder) != "" && !w.isOnDisk(folder):
		return filepath.Join(w.realEntry(folder), filepath.Base(abs))
	}
	return filepath.Join(w.realPath(folder), filepath.Base(abs))
}

// entryAt returns what a root has at a path, in just that spelling. Nothing outside the roots is looked at.
func (w *Workspace) entryAt(abs string) (view.Entry, error) {
	place, err := w.placeOf(abs)
	switch {
	case err != nil:
		return view.Entry{}, err
	case disk.InPrivate(place.Path):
		return view.Entry{}, disk.ErrRestricted
	case !place.Root.Has(place.Path):
		return view.Entry{}, fs.ErrNotExist
	}
	entry, err := w.view.Lookup(place)
	if err == nil && entry.Link != nil && entry.Link.Broken {
		err = fs.ErrNotExist
	}
	return entry, err
}

func (w *Workspace) isEmptyFolder(abs string) bool {
	entry, err := w.entryAt(abs)
	if err != nil {
		return false
	}
	count, known := entry.Count()
	return known && count == 0
}

func (w *Workspace) isFolder(abs string) bool {
	entry, err := w.entryAt(abs)
	return err == nil && entry.Folder
}

// isBinary reports whether a file can be opened, and is not text.
func (w *Workspace) isBinary(abs string) bool {
	place, err := w.placeOf(abs)
	if err != nil {
		return false
	}
	file, err := w.view.Open(place)
	if err != nil {
		return false
	}
	defer file.Close()
	return file.Mime() != ""
}

// namesIn lists the names in a folder. One that cannot be listed has none.
func (w *Workspace) namesIn(folder string) (names []string) {
	place, err := w.placeOf(folder)
	if err != nil {
		return nil
	}
	entries, _ := place.Root.List(place.Path)
	for _, entry := range entries {
		names = append(names, path.Base(entry.Path))
	}
	return names
}

func (w *Workspace) isOnDisk(abs string) bool {
	_, err := w.entryAt(abs)
	return err == nil
}

// isOutOfSight reports whether nothing can be known of a path, as it leads out of the roots or into .git.
func (w *Workspace) isOutOfSight(abs string) bool {
	_, err := w.entryAt(abs)
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}

// exists reports whether a file or folder is at a path, or with Staged, whether the commit will hold one.
func (w *Workspace) exists(ctx context.Context, abs string) bool {
	root := disk.Innermost(w.roots, abs)
	if !w.Staged || root == "" {
		return w.isOnDisk(abs)
	}
	staged, err := w.stage(ctx, root)
	return err == nil && staged.holds(abs)
}

// read returns the text of a file in a root, or with Staged, the text that the commit will hold.
func (w *Workspace) read(ctx context.Context, abs string) (string, error) {
	place, err := w.placeOf(abs)
	if err != nil {
		return "", err
	}
	_, content, err := w.view.Text(place)
	if w.Staged && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		return w.readStaged(ctx, place, content, err == nil)
	}
	return content, err
}

// load reads the document at a path. Its errors have codes.
func (w *Workspace) load(ctx context.Context, abs string) (document, error) {
	content, err := w.read(ctx, abs)
	doc := text.Document{Text: text.New(content), Root: disk.Innermost(w.roots, abs), From: abs, Dialect: w.Dialect}
	return document{Document: doc}, view.Refusal(w.Shown(abs), err)
}

// opened makes a document of a text that a client holds.
func (w *Workspace) opened(given capabilities.OpenDocument) (document, error) {
	doc := text.Document{Text: text.New(given.Text), Root: w.absolute(given.Root), Dialect: cmp.Or(given.Dialect, w.Dialect)}
	if !slices.Contains(w.roots, doc.Root) {
		return document{}, capabilities.Errorf(capabilities.OutsideWorkspace, "%.200q is not one of this connection's roots", given.Root)
	}
	if given.From != "" {
		doc.From = w.absolute(given.From)
	}
	if given.Base != "" {
		doc.Base = w.absolute(given.Base)
	}
	return document{Document: doc}, nil
}

// document is a text, and what the workspace says of it.
type document struct {
	text.Document
	// view is the workspace as seen from the document.
	view *view.View
	// grammars are those of the agents that load the document as instructions, and follow its imports.
	grammars []*dialect.Imports
	// instructs says that agents read it as instructions, with or without imports.
	instructs bool
}

// place completes a document with the real file behind a link, the agents that
// read it, and its view. Its references count from the real file's folder.
func (w *Workspace) place(ctx context.Context, doc document) (document, error) {
	if named := doc.From; named != "" {
		doc.From = w.realPath(named)
		doc.Root = cmp.Or(disk.Innermost(w.roots, doc.From), doc.Root)
		doc.grammars = withGrammars(w.withImporters(ctx, doc.grammars, doc.From), grammarOf(named), grammarOf(doc.From))
		doc.instructs = doc.instructs || len(doc.grammars) > 0 || isInstructions(doc.Root, named) || isInstructions(doc.Root, doc.From)
	}
	doc.view = w.view.In(w.root(doc.Root), doc.Dialect)
	return doc, doc.view.SetOrigin(ctx, doc.Base, doc.From, "")
}

func (d document) rangeOf(s span) text.Range { return d.RangeOf(s.start, s.end) }
