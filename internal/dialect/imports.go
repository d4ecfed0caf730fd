package dialect

import (
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/glob"
)

// Imports is the grammar with which an agent reads its instruction files, and
// every file that those import. It differs from the grammar of the agent's prompts.
// A relative path counts from the folder of the file that holds it, never from the root.
type Imports struct {
	// Dialect and Agent say whose grammar it is.
	Dialect capabilities.Dialect
	Agent   string
	// Files are the names of the instruction files.
	Files []string
	// MaxDepth is the length of the longest chain of imports that the agent follows.
	MaxDepth int
	// LeavesProject says that the agent loads "~/a.md" and other paths outside the project, once the user approves.
	LeavesProject bool
	// Repeats says that the agent loads a file again wherever it is imported, except within itself.
	Repeats bool
	// Scan returns every import in a document, in order, whatever the kind of its file.
	Scan func(document string) []Import
	// CanStart reports whether an import may begin as this path does. Any other path is written after "./".
	CanStart func(path string) bool
	// LoadsKind reports whether the agent loads a file with this name's extension.
	LoadsKind func(path string) bool
	// Lines is the form of the range that an import may end in, although the agent ignores it. It is zero if none may follow.
	Lines LineForm
}

// Import is a piece of a document for which the agent tries to load a file.
type Import struct {
	// Start is the offset of the @, and End that of the end of what the agent reads as the path, in bytes.
	Start, End int
	// Path is unescaped, and has no fragment. It need not exist, and "~" is not expanded.
	Path string
}

// spell writes an import of a path. It escapes spaces even for an agent that cannot load them, so that mentionls reads the name back.
func (g *Imports) spell(path string) string {
	if !g.CanStart(path) {
		path = "./" + path
	}
	return "@" + backslashed(path, " ")
}

// Find returns the imports of a whole document, in order. It leaves out those of a kind of file that the agent never loads.
func (g *Imports) Find(document string) []Import {
	if !strings.Contains(document, "@") {
		return nil
	}
	return slices.DeleteFunc(g.Scan(document), func(found Import) bool { return !g.LoadsKind(found.Path) })
}

// Write returns the import of a file, whose Path is absolute or relative to the importing
// file's folder. A warning means that the import does not load the file, with one exception:
// an import of some lines loads the whole file, and warns of that.
func (g *Imports) Write(file File) Written {
	target := pathText(file)
	written := Written{Text: g.spell(target)}
	loaded, ok := g.loadedBy(written.Text, target)
	switch {
	case file.Folder:
		written.Warning = "does not import a folder"
	case !ok && !g.LoadsKind(target):
		written.Warning = "does not import a file whose name ends in " + path.Ext(target)
	case !ok:
		written.Warning, written.Misread = "has no way to import this name", glob.Escape(loaded)
	case file.Range != nil:
		written.Warning = "imports the whole file, not only these lines"
	}
	if !ok && (BreaksBare(strings.ReplaceAll(target, " ", "")) || strings.ContainsAny(target, `"\`)) {
		written.Text = "@" + Quote(target)
	} else {
		written.Text += g.Lines.write(file.Range)
	}
	return written.by(g.Agent)
}

// loadedBy returns the path that a text loads as a paragraph of its own, and whether that is the wanted one.
func (g *Imports) loadedBy(text, want string) (string, bool) {
	// Most names are plain, and a keystroke should not pay for parsing Markdown fifty times.
	if isPlain(want) {
		return want, g.LoadsKind(want)
	}
	found := g.Find(text)
	if len(found) == 0 {
		return "", false
	}
	return found[0].Path, path.Clean(found[0].Path) == path.Clean(want)
}

func isPlain(name string) bool {
	for i := range len(name) {
		if c := name[i]; !IsWordByte(c) && c != '/' && c != '.' && c != '-' || c == '_' && (i == 0 || !IsWordByte(name[i-1])) {
			return false
		}
	}
	return !strings.HasSuffix(name, ".")
}

// Repair returns what to write in place of document[start:end] so that the agent loads target
// there. The target is absolute, or relative to the document's folder. Where a neighbour is in the
// way, the result starts or ends with a space: for Gemini CLI, "See @a.md." needs "@a.md ".
// It reports false if nothing would load, as for a name without a form, or inside a comment.
func (g *Imports) Repair(document string, start, end int, target string) (string, bool) {
	form := g.spell(target)
	for _, text := range []string{form, form + " ", " " + form, " " + form + " "} {
		at := start + strings.IndexByte(text, '@')
		loads := func(found Import) bool { return found.Start == at && path.Clean(found.Path) == path.Clean(target) }
		if slices.ContainsFunc(g.Find(document[:start]+text+document[end:]), loads) {
			return text, true
		}
	}
	return "", false
}
