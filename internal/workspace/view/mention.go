package view

import (
	"cmp"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
)

// MentionOf writes the mention of the file at a path in the current root.
func (v *View) MentionOf(file string) string {
	entry, err := v.Current().Lookup(file)
	if err != nil {
		entry = index.Entry{Path: file}
	}
	text, _ := v.mention(Entry{v.Current(), entry}, nil)
	return text
}

// mention writes the mention of an entry, and the warning that goes with it, if any.
func (v *View) mention(e Entry, lines *capabilities.Range) (text, warning string) {
	traits := agents.Dialect(v.Dialect)
	from := v.WritesFrom()
	file := dialect.File{Path: v.pathFrom(from, e), Abs: e.Place().Abs(), Folder: e.Folder, Range: lines, Ignored: e.Ignored}
	if len(v.importers) == 0 && !traits.Rooted && v.shadows(file.Path) {
		from = v.From.Dir()
		file.Path = v.pathFrom(from, e)
	}
	var written dialect.Written
	if len(v.importers) == 0 {
		written = traits.Write(file)
	}
	// Where two agents import the document, the table has the stricter grammar last, and its form loads in both.
	for _, grammar := range v.importers {
		next := grammar.Write(file)
		written = dialect.Written{Text: next.Text, Warning: cmp.Or(written.Warning, next.Warning), Misread: cmp.Or(written.Misread, next.Misread)}
	}
	if written.Misread == "" {
		return written.Text, written.Warning
	}
	for _, other := range v.Glob(from, written.Misread) {
		if other.Place() != e.Place() {
			return dialect.Inert(file), "The agent would take the usual form of this name for " + other.Path + ", so it is given only the path"
		}
	}
	return written.Text, written.Warning
}

// pathFrom returns an entry's path from a folder. It is absolute if the two are in different roots.
func (v *View) pathFrom(dir Place, e Entry) string {
	// A scope's checkout and the root behind it have the same id.
	if dir.Root.id != e.Root.id {
		return e.Place().Abs()
	}
	return relative(dir.Path, e.Path)
}

// shadows reports whether a path from the origin leads to something else from the document's folder.
func (v *View) shadows(fromOrigin string) bool {
	if v.Home() == v.Origin() || dialect.IsAbsolute(fromOrigin) {
		return false
	}
	place, ok := v.Follow(v.Home(), fromOrigin)
	return ok && place.Root.Has(place.Path)
}

func relative(dir, target string) string {
	up := ""
	for ; dir != ""; dir = dir[:max(strings.LastIndexByte(dir, '/'), 0)] {
		if rest, ok := disk.Below(dir, target); ok {
			return Join(up, rest)
		}
		up = Join(up, "..")
	}
	return Join(up, target)
}

// Glob returns the entries that an agent would find for a glob that starts in a folder.
// Like Gemini CLI, it ignores case. A ** stands for one segment only.
func (v *View) Glob(dir Place, pattern string) []Entry {
	literal, rest := doublestar.SplitPattern(path.Clean(pattern))
	start, ok := v.Follow(dir, literal)
	if !ok {
		return nil
	}
	entry, err := v.Lookup(start)
	if err != nil {
		return nil
	}
	found := []Entry{entry}
	for segment := range strings.SplitSeq(rest, "/") {
		if segment != "." {
			found = matchingChildren(found, strings.ToLower(segment))
		}
	}
	return found
}

func matchingChildren(folders []Entry, pattern string) []Entry {
	var found []Entry
	for _, folder := range folders {
		// What is no folder, or cannot be listed, has no children to match.
		children, _ := folder.Root.List(folder.Path)
		for _, child := range children {
			if doublestar.MatchUnvalidated(pattern, strings.ToLower(path.Base(child.Path))) {
				found = append(found, Entry{folder.Root, child})
			}
		}
	}
	return found
}
