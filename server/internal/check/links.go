package check

import (
	"context"
	"html"
	"net/url"
	"path"
	"strings"

	"github.com/yuin/goldmark/util"

	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/lazy"
)

// This file reads the references that are not mentions: Markdown links, and paths in code spans.

// cursorScheme starts the links of Cursor's rules, which count from the root.
const cursorScheme = "mdc:"

var (
	urlScheme   = lazy.Pattern(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|//)`)
	moveCommand = lazy.Pattern(`(?:^|\s)(?:mv|move|rename)\s`)
)

// linkAt reads a link. It reports false for one that leads to the web.
func (d document) linkAt(l link) (reference, bool) {
	r := d.referenceAt(formLink, l.destination)
	r.label, r.inHTML, r.enclosed = l.label, l.inHTML, d.String()[l.destination.start-1] == '<'
	address := r.Text
	for _, scheme := range []string{cursorScheme, "file://"} {
		if rest, ok := strings.CutPrefix(r.Text, scheme); ok {
			r.prefix, address = scheme, rest
		}
	}
	if at := strings.IndexAny(address, "?#"); at >= 0 {
		address, r.place = address[:at], address[at:]
	}
	// Editors and agents follow "main.go:12" to the line.
	if file, _, ok := strings.Cut(address, ":"); ok && strings.Contains(file, ".") && mention.Read(address).Likeliest.Range != nil {
		address, r.place = file, address[len(file):]+r.place
	}
	if urlScheme().MatchString(address) {
		return reference{}, false
	}
	r.path = html.UnescapeString(string(util.UnescapePunctuations([]byte(address))))
	if r.prefix == "file://" {
		r.path = dialect.PathOfURI(r.prefix + r.path)
	} else if decoded, err := url.PathUnescape(r.path); err == nil {
		r.path = decoded
	}
	return r, true
}

func (d document) referenceAt(form referenceForm, at span) reference {
	return reference{Form: form, At: d.rangeOf(at), Text: d.String()[at.start:at.end], span: at}
}

// pathsIn returns what may be paths in a code span: the whole of it, and in a command, each word with a slash.
func (rd reader) pathsIn(ctx context.Context, content span) []reference {
	const maxLength = 500
	text := rd.doc.String()[content.start:content.end]
	if len(text) > maxLength {
		return nil
	}
	var references []reference
	add := func(at span) {
		if r, ok := pathIn(rd.doc.String()[at.start:at.end]); ok {
			r.At, r.span, r.enclosed, r.inMoveCommand = rd.doc.rangeOf(at), at, at == content, moveCommand().MatchString(text)
			references = append(references, rd.resolve(ctx, r))
		}
	}
	add(content)
	if len(references) > 0 && references[0].Target != "" || !strings.Contains(text, " ") {
		return references
	}
	at := content.start
	for word := range strings.SplitSeq(text, " ") {
		if strings.Contains(word, "/") {
			add(span{at, at + len(word)})
		}
		at += len(word) + 1
	}
	return references
}

// pathIn reads a path with its place, as in "a.go:12" or "test_a.py::test_b". A lone word such as "build" is no path.
func pathIn(text string) (reference, bool) {
	name, place := text, ""
	if cut := strings.IndexAny(text, ":#"); cut >= 0 {
		name, place = text[:cut], text[cut:]
	}
	// "src/**/*.ts", "src/a_*.go" and "./pkg/..." name their folder.
	if cut := max(strings.Index(name, "*"), strings.Index(name, "/...")+1); cut > 0 && strings.LastIndex(name[:cut], "/") > 0 {
		cut = strings.LastIndex(name[:cut], "/") + 1
		name, place = text[:cut], text[cut:]
	}
	hasExtension := len(path.Ext(name)) > 1
	// "/api/users" is a route.
	if strings.Trim(name, "./") == "" || strings.HasPrefix(place, "://") || !hasExtension && strings.Index(name, "/") <= 0 {
		return reference{}, false
	}
	return reference{Form: formCode, Text: text, path: name, place: place}, true
}
