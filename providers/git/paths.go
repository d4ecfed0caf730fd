package git

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/gitrepo"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// This file finds what an id with a path names, as in "v1.2:a.go", "staged:a.go" and "log:a.go".

// head is what stands before the colon: a revision, a range, a group of changes or the word "log".
type head struct {
	text string
	// A revision has a hash, and a range has ends. With neither, it is the log or what is not committed.
	hash string
	ends gitrepo.Range
}

func (h head) isLog() bool { return h.text == log && h.hash == "" }

// target is a path after its head.
type target struct {
	head
	// path counts from the root.
	path string
	// object is what a revision has there. Of a log or a diff, only IsFolder is set.
	object gitrepo.Object
	lines  *capabilities.Range
	// also holds the lines of further definitions of the name that gave the first.
	also       []*capabilities.Range
	restricted bool
}

// headOf fails with not_found for a text that is no head.
func (s source) headOf(ctx context.Context, text string) (head, error) {
	h := head{text: text}
	if isGroup(text) {
		return h, nil
	}
	var isRange bool
	var err error
	h.ends, isRange, err = s.rangeOf(ctx, text)
	if !isRange {
		h.hash, err = s.view.Current().Repo().Hash(ctx, text)
	}
	switch {
	case !errors.Is(err, gitrepo.ErrNoSuchRevision):
		return h, err
	case text == log:
		return h, nil
	}
	return h, capabilities.Errorf(capabilities.NotFound, "%.200q is not a commit, a branch, a tag or a range of them", text)
}

// item returns the item of a target. Its id is the text of its mention, with lines in place of a symbol's name.
func (t target) item() capabilities.Item {
	id, name := t.text+":"+t.path, path.Base(t.path)
	if t.object.IsFolder {
		id, name = t.text+":"+cmp.Or(t.path, ".")+"/", name+"/"
	}
	item := capabilities.Item{Kind: capabilities.KindResource, Label: name, Range: t.lines, Restricted: t.restricted, Language: language}
	switch {
	case t.isLog() && t.path == "":
		id, item.Label, item.Detail = log, log, "the newest commits; add :PATH for those of a file"
	case t.isLog():
		item.Detail = "the commits that changed " + t.path
	case t.hash == "":
		item.Detail = t.text + " in " + cmp.Or(t.path, "all files")
	default:
		item.Detail, item.Language = cmp.Or(t.path, "all files")+" at "+t.text, filetype.Of(t.path).Language
	}
	return view.Identified(item, sourceID, id)
}

// targetOf returns what a text names after a head. It fails with not_found or outside_workspace.
func (s source) targetOf(ctx context.Context, h head, text string) (target, error) {
	readings := mention.Read("@" + dialect.Quote(cmp.Or(text, "."))).Readings
	failure := capabilities.Errorf(capabilities.NotFound, "%.200q is not a path in %s", text, h.text)
	for _, reading := range readings {
		// Only a file as it was has places.
		if reading.Place != "" && h.hash == "" || strings.ContainsRune(reading.Path, 0) {
			continue
		}
		paths, err := s.pathsOf(reading.Path)
		if err != nil {
			return target{}, err
		}
		for _, each := range paths {
			t := target{head: h, path: each, lines: reading.Range}
			exists, err := s.look(ctx, &t)
			switch {
			case err != nil:
				return t, err
			case exists && reading.Symbol != "" && !t.restricted:
				return t, s.findSymbol(ctx, &t, reading.Symbol)
			case exists:
				return t, nil
			}
		}
	}
	return target{}, failure
}

// pathsOf lists what a path may mean. As in git, it counts from the top unless it starts with a dot.
func (s source) pathsOf(written string) (paths []string, err error) {
	written = strings.ReplaceAll(written, `\`, "/")
	starts := []view.Place{{Root: s.view.Current()}, s.view.Origin(), s.view.Home()}
	if written != "./" && strings.HasPrefix(written, "./") || strings.HasPrefix(written, "../") {
		slices.Reverse(starts)
	}
	for _, start := range starts {
		if place, ok := s.view.Follow(start, written); ok && place.Root == s.view.Current() && !slices.Contains(paths, place.Path) {
			paths = append(paths, place.Path)
		}
	}
	if paths == nil {
		return nil, view.Outside(written)
	}
	return paths, nil
}

// look finds out whether a target exists, whether it is a folder, and whether its name is restricted.
func (s source) look(ctx context.Context, t *target) (exists bool, err error) {
	root := s.view.Current()
	repo, fromTop := root.Repo(), root.GitPath(t.path)
	if t.hash != "" {
		t.object, exists, err = repo.ObjectAt(ctx, t.hash, fromTop)
	} else if entry, absent := root.Lookup(t.path); absent == nil {
		t.object.IsFolder, exists = entry.Folder && entry.Link == nil, true
	} else {
		var known []string
		known, err = s.knownPaths(ctx, t.head, t.path)
		exists = slices.ContainsFunc(known, func(each string) bool { return gitrepo.Holds(t.path, each) })
		t.object.IsFolder = exists && !slices.Contains(known, t.path)
	}
	t.restricted = !t.object.IsFolder && root.Disk.RestrictedName(t.path)
	return exists, err
}

// knownPaths lists the files of a revision or a diff. For the log, it lists those that the last commit of a path touched.
func (s source) knownPaths(ctx context.Context, h head, below string) ([]string, error) {
	root := s.view.Current()
	var fromTop []string
	var err error
	switch repo := root.Repo(); {
	case h.hash != "":
		fromTop, err = repo.FilesAt(ctx, h.hash, root.GitPath(below))
	case h.isLog():
		fromTop, err = repo.LastTouched(ctx, root.GitPath(below))
	case isGroup(h.text):
		return s.view.Changed(ctx, h.text == staged)
	default:
		fromTop, err = repo.ChangedPaths(ctx, h.ends)
	}
	paths := root.FromTop(fromTop)
	if err == nil && h.ends.From != "" && h.ends.To == "" {
		var uncommitted []string
		uncommitted, err = s.view.Changed(ctx, false)
		paths = append(paths, uncommitted...)
	}
	return paths, err
}

// symbolsOf returns the outline of a file as it was.
func (s source) symbolsOf(ctx context.Context, t target) ([]index.Symbol, error) {
	if t.object.IsFolder || t.object.IsSubmodule {
		return nil, nil
	}
	file, err := s.fileOf(ctx, t)
	if err != nil {
		return nil, err
	}
	return file.Outline(ctx), nil
}

func (s source) findSymbol(ctx context.Context, t *target, name string) error {
	symbols, err := s.symbolsOf(ctx, *t)
	if errors.Is(err, disk.ErrRestricted) {
		t.restricted = true // Whether it has such a symbol is part of what is withheld.
		return nil
	} else if err != nil {
		return err
	}
	meant := view.Meant(symbols, name)
	if len(meant) == 0 {
		return capabilities.Errorf(capabilities.NotFound, "at %s, %s has no symbol or heading %.200q", t.text, t.path, name)
	}
	t.lines = view.Documented(meant[0])
	for _, namesake := range meant[1:] {
		t.also = append(t.also, view.Documented(namesake))
	}
	return nil
}

// resolvePath resolves the text after a head's colon.
func (s source) resolvePath(ctx context.Context, h head, text string) (capabilities.Resolution, error) {
	t, err := s.targetOf(ctx, h, text)
	if capabilities.CodeOf(err) == capabilities.OutsideWorkspace {
		return capabilities.Resolution{Status: capabilities.StatusOutside, Reason: "a path after a revision cannot leave the root"}, nil
	}
	resolution, err := view.Resolution(t.item(), err)
	if resolution.Status == capabilities.StatusMissing {
		resolution.Candidates = s.nearest(ctx, h, text)
		if len(resolution.Candidates) > 0 {
			resolution.Reason += "; the nearest is " + strings.TrimPrefix(resolution.Candidates[0].InsertText, "@")
		}
		return resolution, nil
	}
	resolution.Range = t.lines
	for _, lines := range t.also {
		t.lines = lines
		resolution.Also = append(resolution.Also, t.item())
	}
	return resolution, err
}

// nearest suggests what a missing path may have meant: the name that the file had then, or one like it.
func (s source) nearest(ctx context.Context, h head, text string) (items []capabilities.Item) {
	const maxNearest = 5
	if h.hash != "" {
		if was, ok := s.view.Current().NameAt(ctx, h.hash, text); ok {
			items = append(items, target{head: h, path: was}.item())
		}
	}
	like, _ := s.completePath(ctx, h, text, maxNearest) // They are only suggestions.
	items = view.Distinct(append(items, like...), func(item capabilities.Item) string { return item.Ref.ID })
	return items[:min(len(items), maxNearest)]
}

// completePath returns the best so many paths, or symbols of a file, for the text after a head's colon.
func (s source) completePath(ctx context.Context, h head, text string, limit int) ([]capabilities.Item, error) {
	var items []capabilities.Item
	switch file, part, hasPart := strings.Cut(text, "#"); {
	case hasPart && h.hash != "":
		if t, err := s.targetOf(ctx, h, file); err == nil {
			return s.completeSymbol(ctx, t, part)
		}
	case !hasPart && text != "":
		if typed, err := s.targetOf(ctx, h, text); err == nil {
			items = append(items, typed.item())
		}
	}
	paths, err := s.matchingPaths(ctx, h, strings.TrimPrefix(text, "./"), limit)
	for _, each := range paths {
		t := target{head: h}
		t.path, t.object.IsFolder = strings.CutSuffix(each, "/")
		t.restricted = !t.object.IsFolder && s.view.Current().Disk.RestrictedName(t.path)
		items = append(items, t.item())
	}
	return view.Distinct(items, func(item capabilities.Item) string { return item.Ref.ID }), err
}

func (s source) completeSymbol(ctx context.Context, t target, part string) ([]capabilities.Item, error) {
	symbols, err := s.symbolsOf(ctx, t)
	if errors.Is(err, disk.ErrRestricted) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	items := make([]capabilities.Item, len(symbols))
	for i, symbol := range symbols {
		t.lines = view.Documented(symbol)
		items[i] = t.item()
		items[i].Label = symbol.Name
	}
	return view.RankItems(ctx, items, part)
}

// pathsIn returns all the paths of a revision or a diff.
func (s source) pathsIn(ctx context.Context, h head) (*index.Listing, error) {
	if h.hash != "" {
		return s.view.Current().ListingAt(ctx, h.hash)
	}
	files, err := s.knownPaths(ctx, h, "")
	return index.NewListing(files), err
}

// matchingPaths returns the best so many of a head's files and folders for a text. A folder's path ends in a slash.
func (s source) matchingPaths(ctx context.Context, h head, text string, limit int) ([]string, error) {
	if !h.isLog() {
		listing, err := s.pathsIn(ctx, h)
		if err != nil {
			return nil, err
		}
		return listing.Match(ctx, strings.TrimSuffix(text, "/"), limit)
	}
	ranking, err := s.view.Current().Match(ctx, index.Query{Text: strings.TrimSuffix(text, "/"), Keep: func(e index.Entry) bool { return !e.Ignored }})
	if err != nil {
		return nil, err
	}
	matches, err := ranking.Top(ctx, limit)
	paths := make([]string, len(matches))
	for i, m := range matches {
		paths[i] = m.Path
		if m.Folder {
			paths[i] += "/"
		}
	}
	return paths, err
}
