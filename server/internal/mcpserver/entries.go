package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/mentionls/mentionls/capabilities"
)

// findLimit is less than a picker's page, since a model pays for every line.
const findLimit = 20

// entry holds the parts of an item that a model can use.
type entry struct {
	Path  string `json:"path" jsonschema:"what to pass to read or list; a folder's ends in a slash"`
	Kind  string `json:"kind"`
	Lines string `json:"lines,omitempty" jsonschema:"first-last"`
	Label string `json:"label,omitempty" jsonschema:"the name, where the path does not show it"`
	Note  string `json:"note,omitempty"`
}

func entryOf(item capabilities.Item) entry {
	e := entry{Path: pathIn(item.Root, item.Path), Kind: cmp.Or(item.SymbolKind, string(item.Kind)), Lines: linesOf(item.Range)}
	switch {
	case !item.InWorkspace():
		e.Path, e.Label = item.InsertText, item.Label
	case item.Kind == capabilities.KindDirectory:
		e.Path = cmp.Or(e.Path, ".") + "/"
	case item.Kind != capabilities.KindFile:
		e.Label = item.Label
	}
	var notes []string
	if item.Restricted {
		notes = append(notes, "restricted")
	}
	if item.Ignored {
		notes = append(notes, "ignored")
	}
	if item.Link != nil {
		notes = append(notes, strings.TrimSpace(string(item.Link.State)+" link"))
	}
	if item.Via != "" {
		notes = append(notes, "matched by "+string(item.Via))
	}
	if item.Change != "" {
		notes = append(notes, string(item.Change))
	}
	e.Note = strings.Join(notes, ", ")
	return e
}

func entriesOf(items []capabilities.Item) []entry {
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entryOf(item)
	}
	return entries
}

// pathIn makes a path absolute where it is not from the current root.
func pathIn(root, relative string) string {
	if root == "" {
		return relative
	}
	return path.Join(filepath.ToSlash(root), relative)
}

func linesOf(r *capabilities.Range) string {
	switch {
	case r == nil:
		return ""
	case r.StartLine == r.EndLine:
		return strconv.Itoa(r.StartLine)
	}
	return fmt.Sprintf("%d-%d", r.StartLine, r.EndLine)
}

func (e entry) text() string {
	line := quoteIfNeeded(e.Path)
	if e.Lines != "" {
		line += ":" + e.Lines
	}
	if e.Label != "" {
		line += "  " + e.Kind + " " + quoteIfNeeded(e.Label)
	}
	if e.Note != "" {
		line += "  (" + e.Note + ")"
	}
	return line
}

// quoteIfNeeded quotes a name that could otherwise pass for several lines of a result.
func quoteIfNeeded(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

// footer is what ends a list.
type footer struct {
	Cursor string   `json:"cursor,omitempty" jsonschema:"present when there is more; pass it as after"`
	Notes  []string `json:"notes,omitempty"`
}

// under returns the lines of a list with the footer below them.
func (f footer) under(lines []string) string {
	lines = append(lines, f.Notes...)
	if f.Cursor != "" {
		lines = append(lines, "There is more: repeat with after="+f.Cursor)
	}
	return strings.Join(lines, "\n")
}

type entryList struct {
	Entries []entry `json:"entries"`
	footer
}

func (l entryList) text() string {
	if len(l.Entries) == 0 {
		return l.under([]string{"Nothing found."})
	}
	return l.under(textsOf(l.Entries))
}

func textsOf(entries []entry) []string {
	lines := make([]string, len(entries))
	for i, e := range entries {
		lines[i] = e.text()
	}
	return lines
}

type findInput struct {
	Query          string                  `json:"query" jsonschema:"a name, part of a path, a glob, or several words; empty gives the likeliest files"`
	Types          []capabilities.FileType `json:"types,omitempty" jsonschema:"keep only files of these types: code, document, data, image, media, archive, other"`
	IncludeIgnored bool                    `json:"includeIgnored,omitempty" jsonschema:"also look among ignored files"`
	Context        string                  `json:"context,omitempty" jsonschema:"the task in words; the files that it is likely about come first"`
	Within         string                  `json:"within,omitempty" jsonschema:"keep only what is below this folder"`
	paging
	where
}

func (v view) findFiles(ctx context.Context, in findInput) (entryList, error) {
	params := capabilities.CompleteParams{
		Common: in.common(), Paging: capabilities.Paging{Limit: cmp.Or(in.Limit, new(findLimit)), After: in.After},
		Query: strings.TrimPrefix(in.Query, "@"), IncludeIgnored: in.IncludeIgnored, Context: in.Context, Within: in.Within,
	}
	if len(in.Types) > 0 { // Models fill optional lists with [], and mean no filter by it.
		params.Types = in.Types
	}
	found, err := v.Complete(ctx, params)
	if err != nil {
		return entryList{}, err
	}
	notes := in.notes(found.Shared, found.Freshness)
	for _, failure := range found.Errors {
		if len(found.Items) == 0 {
			return entryList{}, &capabilities.Error{Code: failure.Code, Message: failure.Message}
		}
		notes = append(notes, fmt.Sprintf("%s: %s", failure.Code, failure.Message))
	}
	return entryList{entriesOf(found.Items), footer{found.Cursor, notes}}, nil
}

type listInput struct {
	Path string `json:"path,omitempty" jsonschema:"a folder, a file or a mention; default the root"`
	paging
	where
}

func (v view) list(ctx context.Context, in listInput) (entryList, error) {
	params := capabilities.ChildrenParams{Common: in.common(), Paging: capabilities.Paging(in.paging)}
	var notes []string
	if path.Clean(in.Path) != "." {
		found, err := v.find(ctx, in.where, in.Path)
		if err != nil {
			return entryList{}, err
		}
		params.Ref = &found.Item.Ref
		notes = inexact(in.Path, found)
	}
	listed, err := v.Children(ctx, params)
	notes = append(notes, in.notes(listed.Shared, capabilities.Freshness{})...)
	for _, failure := range listed.Errors {
		notes = append(notes, failure.Message)
	}
	if listed.Cursor != "" {
		notes = append(notes, fmt.Sprintf("%d entries in all.", listed.Total))
	}
	return entryList{entriesOf(listed.Items), footer{listed.Cursor, notes}}, err
}
