package view

import (
	"cmp"
	"path"
	"unicode/utf16"

	"github.com/mentionls/mentionls/capabilities"
)

// The ids of the sources whose items the view makes.
const (
	Files   = capabilities.FilesSource
	Symbols = capabilities.SymbolsSource
)

// Dependencies is the id of the source of the installed dependencies.
const Dependencies = "dep"

// IsEntry reports whether an item is one that [View.Item] or [View.SymbolItem] made.
func IsEntry(item capabilities.Item) bool {
	return (item.Ref.Source == Files || item.Ref.Source == Symbols) && item.Kind != capabilities.KindGroup
}

// Item returns the item of an entry. With lines, it mentions only those.
func (v *View) Item(e Entry, lines *capabilities.Range) capabilities.Item {
	place := e.Place()
	item := capabilities.Item{
		Ref: capabilities.Ref{Source: Files, ID: place.ID()}, Kind: capabilities.KindFile, Label: path.Base(cmp.Or(e.Path, e.Root.Shown)),
		Detail: v.detail(place.Dir()), Path: e.Path, Range: lines,
		Ignored: e.Ignored, Restricted: e.Restricted(), Change: capabilities.Change(e.Root.Changed.Kind(e.Path)),
	}
	item.InsertText, item.Warning = v.mention(e, lines)
	if v.isOther(e.Root) {
		item.Root = e.Root.Shown
	}
	target, err := v.Target(e)
	if e.Link != nil {
		item.Link = &capabilities.Link{To: e.Link.To}
		if e.Link.Broken {
			item.Link.State = capabilities.LinkBroken
		} else if err != nil {
			item.Link.State, target = capabilities.LinkOutside, e
		}
		item.Restricted = item.Restricted || target.Restricted()
	}
	if e.Folder {
		item.Kind = capabilities.KindDirectory
		if count, ok := target.Count(); ok {
			item.ChildCount = &count
		}
	} else if size, ok := target.Size(); ok {
		item.Size = &size
	}
	return item
}

func (v *View) isOther(root *Root) bool { return root != v.Current() && root != v.Base }

// detail is a path, after its project's name where there are several.
func (v *View) detail(place Place) string {
	if len(v.Roots) == 1 {
		return place.Path
	}
	return Join(path.Base(place.Root.Shown), place.Path)
}

// Spans turns stretches of text, in bytes and in order, into UTF-16 units.
func Spans(text string, stretches [][2]int) []capabilities.Span {
	spans := make([]capabilities.Span, len(stretches))
	at, units := 0, 0
	advance := func(to int) int {
		if to < at {
			at, units = 0, 0
		}
		for _, r := range text[at:to] {
			units += utf16.RuneLen(r)
		}
		at = to
		return units
	}
	for i, stretch := range stretches {
		spans[i] = capabilities.Span{Start: advance(stretch[0]), End: advance(stretch[1])}
	}
	return spans
}

// PathFreshness is the freshness of an answer from the path tables.
func (v *View) PathFreshness() capabilities.Freshness {
	freshness := capabilities.Freshness{State: capabilities.Fresh}
	for _, root := range v.Roots {
		if root.State().Building {
			return capabilities.Freshness{State: capabilities.Building}
		}
		if age := v.Began.Sub(root.Checked()); age > 0 {
			freshness = capabilities.Freshness{State: capabilities.Stale, AgeMs: max(freshness.AgeMs, age.Milliseconds()+1)}
		}
	}
	return freshness
}
