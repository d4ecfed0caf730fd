// Package filetype tells what a file is from its name: its broad kind, its
// language, and what it is for. It is the only place that lists extensions, so
// filters, outlines, search ranking and hovers all agree. To add a language,
// add a row to table.go.
package filetype

import (
	"path"
	"strings"
	"sync"
)

// Kind is a broad class of files. Its values are those of the protocol's types filter.
type Kind string

// The kinds of file.
const (
	Code     Kind = "code"
	Document Kind = "document"
	Data     Kind = "data"
	Image    Kind = "image"
	Media    Kind = "media"
	Archive  Kind = "archive"
	Other    Kind = "other"
)

// Purpose sets apart the files that a reader seldom wants before the source.
type Purpose uint8

// The purposes.
const (
	// Ordinary is source, prose or configuration that a person writes.
	Ordinary Purpose = iota
	// Header declares what another file defines.
	Header
	// Records is data in bulk, such as a CSV file or a log.
	Records
	// Generated is written by a tool, such as a lock file or a source map.
	Generated
)

// Type is what a file's name says of it.
type Type struct {
	Kind Kind
	// Language is the name that a Markdown code fence takes, such as "cpp". It is empty where there is none.
	Language string
	Purpose  Purpose
}

// Markdown is the Language of Markdown files.
const Markdown = "markdown"

// listed is a name's entry in the table.
type listed struct {
	Type
	rare bool
}

// byName is keyed by the ending of a name, such as ".go", or by a whole name after a slash.
var byName = sync.OnceValue(func() map[string]listed {
	all := map[string]listed{}
	for _, row := range table {
		for name := range strings.FieldsSeq(row.names) {
			name, rare := strings.CutSuffix(name, "?")
			all[name] = listed{Type{row.kind, row.language, row.purpose}, rare}
		}
	}
	return all
})

// Of returns the type of the file at a path with forward slashes. Letter case does not matter.
func Of(file string) Type {
	name := strings.ToLower(file[strings.LastIndexByte(file, '/')+1:])
	if found, ok := byName()["/"+name]; ok {
		return found.Type
	}
	// The longest ending wins, so ".min.js" comes before ".js".
	for at := range len(name) {
		if name[at] != '.' && name[at] != '_' {
			continue
		}
		if found, ok := byName()[name[at:]]; ok {
			return found.Type
		}
	}
	return Type{Kind: Other}
}

// HasCommonExtension reports whether a word's ending is enough to take it for a file's name.
// It is for "main.go", but not for "john.ru", although Ruby has such an extension.
func HasCommonExtension(word string) bool {
	found, ok := byName()[strings.ToLower(path.Ext(word))]
	return ok && !found.rare
}
