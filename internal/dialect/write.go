package dialect

import (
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
	written := t.spell(file, place)
	if written.Warning == "" && file.Range != nil && place == "" {
		written.Warning = "attaches the whole file, as it has no form for lines"
	}
	return written.by(t.Agent)
}

// by completes a warning, which the dialects write without its subject.
func (w Written) by(agent string) Written {
	if w.Warning != "" {
		w.Warning = agent + " " + w.Warning
	}
	return w
}

func pathText(file File) string {
	text := file.Path
	if text == "" {
		text = "."
	}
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
	return "[@ " + backslashed(printable(text), labelSpecials+"@") + "](" + target + markdownLines.write(file.Range) + ")"
}

// URI returns the file: URI of an absolute path with forward slashes.
func URI(abs string) string {
	if !strings.HasPrefix(abs, "/") {
		abs = "/" + abs
	}
	return "file://" + (&url.URL{Path: abs}).EscapedPath()
}

// IsAbsolute reports whether a path with forward slashes is absolute on some system.
func IsAbsolute(path string) bool {
	hasDrive := len(path) > 2 && isASCIILetter(path[0]) && path[1:3] == ":/"
	return hasDrive || strings.HasPrefix(path, "/")
}

// Quote puts text in quotes, and escapes its quotes and backslashes.
func Quote(text string) string { return `"` + backslashed(text, `"\`) + `"` }

// QuoteIfNeeded quotes text if mentionls would not read it back otherwise.
func QuoteIfNeeded(text string) string {
	if breaksBare(text) || strings.ContainsAny(text, `"\`) {
		return Quote(text)
	}
	return text
}

// quoteVerbatim quotes text for an agent that knows no escapes inside quotes.
// If mentionls would need one there, it uses [Quote] and reports false.
func quoteVerbatim(text string) (string, bool) {
	if strings.Contains(text, `"`) || strings.Contains(text, `\\`) || strings.HasSuffix(text, `\`) {
		return Quote(text), false
	}
	return `"` + text + `"`, true
}

// noForm is the warning for a name that an agent cannot be given.
const noForm = "has no way to mention this name, and will not attach it"

func backslashed(text, special string) string {
	if !strings.ContainsAny(text, special) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune(special, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// literalGlob returns the glob that matches only path.
func literalGlob(path string) string { return backslashed(path, `\*?[]{}`) }

func withSlash(path string) string { return strings.TrimSuffix(path, "/") + "/" }

func isASCIILetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// isWordByte matches what \w does in the agents' regular expressions, which is only ASCII.
func isWordByte(c byte) bool { return isASCIILetter(c) || '0' <= c && c <= '9' || c == '_' }

// isSpace matches what \s does in the agents' regular expressions.
func isSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }

// word returns text up to its first white space.
func word(text string) string {
	// No path is longer, and the bound keeps a scan of one endless word linear.
	const maxPathBytes = 4096
	text = text[:min(len(text), maxPathBytes)]
	if end := strings.IndexFunc(text, isSpace); end >= 0 {
		return text[:end]
	}
	return text
}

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

func link(file File, target, place string) Written {
	if file.Folder {
		target = withSlash(target)
	}
	return Written{Text: "[@" + backslashed(printable(path.Base(file.Abs)), labelSpecials) + "](" + target + place + ")"}
}
