package paths

import "strings"

// An entry file stands for its folder: src/cors/index.ts is "cors" to those who work on it.
// The costs put it after the files whose own names start with the query.
const (
	costEntryFile       = 1 // "cors": cors_test.ts, cors/index.ts
	costEntryFilePrefix = 2 // "cors": cors/index.ts, corset/index.ts
)

// isEntryFile reports whether a language or a framework loads a file of that name for its folder.
func isEntryFile(folded string) bool {
	stem, extension, _ := strings.Cut(folded, ".")
	switch stem {
	case "index", "page", "+page", "route", "mod":
		return strings.Contains(" ts tsx js jsx mjs cjs mts vue svelte astro html md mdx php rs ", " "+extension+" ")
	}
	return folded == "__init__.py" || folded == "init.lua" || folded == "default.nix" || folded == "_index.md" || folded == "main.tf"
}

// EntryFile returns the path of a folder's entry file. Of several, it takes code before a page of text.
func (t *Table) EntryFile(dir string) (string, bool) {
	segmentAt, folderAt, ok := t.findFolder(prefixOf(dir))
	if !ok {
		return "", false
	}
	s, found := t.segments[segmentAt], ""
	for _, i := range s.entryFiles {
		if int(s.entries[i].folder) == folderAt && (found == "" || isPageOfText(found)) {
			found = s.spelled(int(i))
		}
	}
	return Join(dir, found), found != ""
}

func isPageOfText(name string) bool {
	return strings.HasSuffix(name, ".html") || strings.Contains(name, ".md")
}

// asEntryFile matches an entry file by the start of its folder's name.
func (sc *scorer) asEntryFile(f *folder, n name) score {
	if sc.text == "" || f.prefix == "" || f.ownFirst != sc.text[0] || !isEntryFile(n.folded) {
		return score{}
	}
	v := score{tier: tierPrefix, cost: costEntryFilePrefix, split: clampByte(len(sc.text))}
	switch own := f.ownName(); {
	case own == sc.text:
		v.cost = costEntryFile
	case !strings.HasPrefix(own, sc.text):
		return score{}
	}
	return v
}

func (w *worker) entryFiles(s *segment) {
	for _, i := range s.entryFiles {
		if !w.scan.query.Folders {
			w.offer(int(i))
		}
	}
}
