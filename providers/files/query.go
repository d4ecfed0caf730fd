package files

import (
	"errors"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/view"
)

// typed is a completion query, made relative to a root.
type typed struct {
	// roots are those to look in.
	roots []*view.Root
	// text has no slash at its end, and slashed says that it had.
	text    string
	slashed bool
}

func (s source) normalize(query string) (typed, error) {
	v := s.view
	text := strings.ReplaceAll(query, `\`, "/")
	if text == ".." || strings.HasSuffix(text, "/..") {
		text += "/"
	}
	slash := strings.LastIndexByte(text, '/') + 1
	dirPart, last := text[:slash], text[slash:]
	if dirPart == "" {
		return typed{roots: v.Roots, text: text}, nil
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
	if dir, inside = v.Follow(start, dirPart); inside || !rooted {
		return dir, up || rooted || dir.Root != start.Root, inside
	}
	// A leading slash means the root in the dialect that writes it so, and before one of the root's folders.
	if first, _, _ := strings.Cut(rest, "/"); !dialect.Of(v.Dialect).Rooted && (first == "" || !start.Root.Has(first)) {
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
