package resolve

import (
	"path"
	"strings"

	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// start is a place that a path may mean.
type start struct {
	view.Place
	// fromRoot says that the path is taken from the origin, though the document is elsewhere.
	fromRoot bool
	// respelled says that the name on disk has other spaces, quotes or dashes than the text, so an agent would not find it.
	respelled bool
}

// starts lists what a path may mean as it stands, likeliest first.
func (r *Resolver) starts(text string) []start {
	var starts []start
	add := func(dir view.Place, text string, fromRoot bool) {
		if place, ok := r.view.Follow(dir, text); ok {
			starts = append(starts, start{Place: place, fromRoot: fromRoot})
		}
	}
	origin, home := r.view.Origin(), r.view.Home()
	switch rest, rooted := strings.CutPrefix(text, "/"); {
	case rooted && agents.Dialect(r.view.Dialect).Rooted:
		// In a root such as /app, "/app/a.go" is app/a.go before it is an absolute path.
		add(origin, rest, false)
		add(origin, text, false)
	case rooted:
		add(origin, text, false)
		add(origin, rest, false)
	default:
		if home != origin {
			add(home, text, false)
		}
		add(origin, text, home != origin && !dialect.IsAbsolute(text))
	}
	if expanded := view.ExpandHome(text); expanded != text {
		add(origin, expanded, false)
	}
	if mayBeTypeset(text) {
		for _, each := range starts {
			if place, ok := asTypesetOnDisk(each.Place); ok {
				starts = append(starts, start{Place: place, respelled: true})
			}
		}
	}
	if strings.Contains(text, `\`) {
		starts = append(starts, r.starts(strings.ReplaceAll(text, `\`, "/"))...)
	}
	return starts
}

func asTyped(name string) string { return strings.Map(charset.AsTyped, name) }

// mayBeTypeset reports whether a name has a space or a quote, without which a typeset form is too rare to look for.
func mayBeTypeset(name string) bool { return strings.ContainsAny(asTyped(name), ` '"`) }

// asTypesetOnDisk finds the path that differs from a missing one only in the kind of its spaces, quotes and dashes.
func asTypesetOnDisk(place view.Place) (view.Place, bool) {
	root, found := place.Root, ""
	for segment := range strings.SplitSeq(place.Path, "/") {
		next := view.Join(found, segment)
		if mayBeTypeset(segment) && !root.Has(next) {
			// A folder that cannot be listed has no such name.
			siblings, _ := root.List(found)
			for _, sibling := range siblings {
				if asTyped(path.Base(sibling.Path)) == asTyped(segment) {
					next = sibling.Path
					break
				}
			}
		}
		found = next
	}
	return view.Place{Root: root, Path: found}, found != place.Path
}
