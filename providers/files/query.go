package files

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// typed is a completion query, made relative to a root.
type typed struct {
	// roots are those to look in.
	roots []*view.Root
	// text has no slash at its end, and slashed says that it had.
	text    string
	slashed bool
	// lines are those that a place after the query names.
	lines *capabilities.Range
}

var escape = lazy.Pattern(`\\([ (){},;'&])`)

func (s source) normalize(query string) (typed, error) {
	v := s.view
	// A backslash escapes a space or a mark, as in a shell. Any other is a Windows path's.
	text := query
	if strings.Contains(text, `\`) {
		text = strings.ReplaceAll(escape().ReplaceAllString(text, "$1"), `\`, "/")
	}
	if text == ".." || strings.HasSuffix(text, "/..") {
		text += "/"
	}
	slash := strings.LastIndexByte(text, '/') + 1
	dirPart, last := text[:slash], text[slash:]
	if dirPart == "" {
		return typed{roots: v.Roots, text: text}, nil
	}
	// With several roots, a row is labelled with its root's name, so a query may start with that.
	first, rest, _ := strings.Cut(text, "/")
	for _, root := range v.Roots {
		if len(v.Roots) > 1 && path.Base(root.Shown) == first && !v.Current().Has(first) {
			return typed{roots: []*view.Root{root}, text: strings.TrimSuffix(rest, "/"), slashed: last == ""}, nil
		}
	}
	dir, anchored, inside := s.folderOf(dirPart)
	if !inside {
		// The path may be that of a root, without its slash.
		if root, ok := v.Follow(view.Place{Root: v.Current()}, text); ok && root.Path == "" {
			return typed{roots: []*view.Root{root.Root}, slashed: true}, nil
		}
		return typed{}, view.Outside(query)
	}
	crossed, err := s.crossLinks(dir)
	if err != nil {
		return typed{}, view.Refusal(dir.Path, err)
	}
	t := typed{roots: v.Roots, text: view.Join(crossed.Path, last), slashed: last == ""}
	if anchored || crossed.Root != dir.Root {
		t.roots = []*view.Root{crossed.Root}
	}
	return t, nil
}

// folderOf returns the place of a query's folders. anchored says that they name one root.
func (s source) folderOf(dirPart string) (dir view.Place, anchored, inside bool) {
	v := s.view
	start := view.Place{Root: v.Current()}
	up := strings.HasPrefix(strings.TrimPrefix(dirPart, "./"), "../")
	if up {
		start = v.Home()
	} else if s.isWrittenFolder(dirPart) {
		start = v.WritesFrom()
	}
	rest, rooted := strings.CutPrefix(dirPart, "/")
	dir, inside = v.Follow(start, dirPart)
	if inside || !rooted {
		return dir, up || rooted || dir.Root != start.Root, inside
	}
	// A leading slash means the root in the dialect that writes it so, and before one of the root's folders.
	if first, _, _ := strings.Cut(rest, "/"); !agents.Dialect(v.Dialect).Rooted && (first == "" || !start.Root.Has(first)) {
		return view.Place{}, false, false
	}
	dir, inside = v.Follow(start, rest)
	return dir, true, inside
}

// isWrittenFolder reports whether a query's folders are spelled as they are inserted,
// where that is not from the root. Accepting such a folder must lead into it.
func (s source) isWrittenFolder(dirPart string) bool {
	dir, inside := s.view.Follow(s.view.WritesFrom(), dirPart)
	return inside && !dialect.IsAbsolute(dirPart) && dir.Root.Has(dir.Path)
}

// crossLinks follows a folder into another root where a symlink leads there, and refuses one that leads outside.
func (s source) crossLinks(dir view.Place) (view.Place, error) {
	if !dir.Root.Has(dir.Path) {
		return dir, nil
	}
	entry, err := s.view.Lookup(dir)
	if err == nil {
		entry, err = s.view.Target(entry)
	}
	if _, outside := errors.AsType[*index.OutsideError](err); outside {
		return dir, err
	}
	if entry.Root == nil || entry.Root == dir.Root {
		return dir, nil
	}
	return entry.Place(), nil
}

// withoutExclusions takes each "!word" out of a query, and returns the words in lower case.
func withoutExclusions(query string) (rest string, excluded []string) {
	if !strings.Contains(" "+query, " !") {
		return query, nil
	}
	words := slices.DeleteFunc(strings.Fields(query), func(word string) bool {
		if len(word) > 1 && word[0] == '!' {
			excluded = append(excluded, strings.ToLower(word[1:]))
		}
		return word[0] == '!'
	})
	return strings.Join(words, " "), excluded
}

// isInAName reports whether some name holds a text as it is typed, so that its marks are part of a name and mean nothing else.
func (s source) isInAName(ctx context.Context, text string) bool {
	if t, err := s.normalize(text); err == nil {
		text = t.text
	}
	name := strings.ToLower(path.Base(text))
	return slices.ContainsFunc(s.view.Roots, func(root *view.Root) bool {
		holds := func(e index.Entry) bool { return strings.Contains(strings.ToLower(e.Path), name) }
		ranking, err := root.Match(ctx, index.Query{Text: text, Only: index.Literal, Keep: holds})
		if err != nil {
			return false
		}
		matches, _ := ranking.Top(ctx, 1) // A cancelled request fails in its next step.
		return len(matches) > 0
	})
}
