package dialect

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"unicode"

	"github.com/mentionls/mentionls/capabilities"
)

// File is a file or folder to mention. Its paths use forward slashes.
type File struct {
	// Path is what the dialects with a plain path write. It is absolute, or relative to the agent's folder.
	Path string
	// Abs is the absolute path, which the dialects with links write.
	Abs    string
	Folder bool
	Range  *capabilities.Range
	// Ignored says that git ignores the file.
	Ignored bool
}

// Written is a mention, and what its agent will make of it.
type Written struct {
	Text string
	// Warning tells the user that the agent will not attach what Text names, and why.
	Warning string
	// Misread is a glob for what the agent would attach instead, or as well. If it
	// matches anything but the file, the caller must write [Inert] in place of Text.
	Misread string
}

// Write returns the mention of a file in a prompt.
func (t *Traits) Write(file File) Written {
	file.Path = pathText(file)
	place := t.Place(file.Range)
	written := t.Spell(file, place)
	if written.Warning == "" && file.Range != nil && place == "" {
		written.Warning = "attaches the whole file, as it has no form for lines"
	}
	return written.by(t.Agent)
}

// by puts the agent's name before a warning.
func (w Written) by(agent string) Written {
	if w.Warning != "" {
		w.Warning = agent + " " + w.Warning
	}
	return w
}

func pathText(file File) string {
	text := cmp.Or(file.Path, ".")
	if file.Folder {
		return withSlash(text)
	}
	return text
}

// Inert returns a mention that mentionls reads and no agent acts on: a link with a space after its @.
func Inert(file File) string {
	text := pathText(file)
	// String guards a first segment with a colon, which would read as a scheme.
	target := strings.ReplaceAll((&url.URL{Path: text}).String(), "@", "%40")
	return "[@ " + backslashed(printable(text), labelSpecials+"@") + "](" + target + MarkdownLines.write(file.Range) + ")"
}

// URI returns the file: URI of an absolute path with forward slashes.
func URI(abs string) string {
	return "file://" + (&url.URL{Path: "/" + strings.TrimPrefix(abs, "/")}).EscapedPath()
}

// IsAbsolute reports whether a path with forward slashes is absolute on some system.
func IsAbsolute(path string) bool {
	hasDrive := len(path) > 2 && IsASCIILetter(path[0]) && path[1:3] == ":/"
	return hasDrive || strings.HasPrefix(path, "/")
}

// Quote puts text in quotes, and escapes its quotes and backslashes.
func Quote(text string) string { return `"` + backslashed(text, `"\`) + `"` }

// QuoteIfNeeded quotes text if mentionls would not read it back otherwise.
func QuoteIfNeeded(text string) string {
	if BreaksBare(text) || strings.ContainsAny(text, `"\`) {
		return Quote(text)
	}
	return text
}

// QuoteVerbatim writes a mention in quotes, for an agent that knows no escapes inside quotes.
// If mentionls would need one there, it uses [Quote] and warns with [NoForm].
func QuoteVerbatim(text string) Written {
	if strings.Contains(text, `"`) || strings.Contains(text, `\\`) || strings.HasSuffix(text, `\`) {
		return Written{Text: "@" + Quote(text), Warning: NoForm}
	}
	return Written{Text: `@"` + text + `"`}
}

// NoForm is the warning for a name that an agent cannot be given.
const NoForm = "has no way to mention this name, and will not attach it"

// Escape puts a backslash before each character that isSpecial accepts.
func Escape(text string, isSpecial func(r rune) bool) string {
	if !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isSpecial(r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func backslashed(text, special string) string {
	return Escape(text, func(r rune) bool { return strings.ContainsRune(special, r) })
}

func withSlash(path string) string { return strings.TrimSuffix(path, "/") + "/" }

// labelSpecials would end the label of a Markdown link, or start something within it.
const labelSpecials = "\\[]`<"

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Link returns a mention in the form of a Markdown link, whose label is the file's name.
func Link(file File, target, place string) Written {
	if file.Folder {
		target = withSlash(target)
	}
	return Written{Text: "[@" + backslashed(printable(path.Base(file.Abs)), labelSpecials) + "](" + target + place + ")"}
}

// PathOfURI returns the path, with forward slashes, of a file: URI or of a link's percent-encoded target.
func PathOfURI(uri string) string {
	if rest, ok := strings.CutPrefix(uri, "file://"); ok {
		uri = strings.TrimPrefix(rest, "localhost")
	}
	path := PercentDecoded(uri)
	if strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") && IsAbsolute(path[1:]) {
		return path[1:]
	}
	return path
}

// PercentDecoded leaves a text alone that is not validly encoded.
func PercentDecoded(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}
