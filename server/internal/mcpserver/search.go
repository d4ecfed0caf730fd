package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
)

const (
	searchLimit = 10
	// maxPageBytes bounds the matching lines of one page, at about 4,000 tokens. hitOverhead counts what stands around each.
	maxPageBytes = 16 << 10
	hitOverhead  = 24
)

type searchInput struct {
	Query          string            `json:"query"`
	Mode           capabilities.Mode `json:"mode,omitempty" jsonschema:"q: ranked blend (default); find: RE2 pattern, every line; files: paths; def: definitions of a name; sym: symbols by fuzzy name; refs: uses of a name; ast: code shape, $X for a node and $$$ for many"`
	Include        string            `json:"include,omitempty" jsonschema:"comma-separated globs or folders, ! to exclude"`
	Source         string            `json:"source,omitempty" jsonschema:"a source to search in place of the files, such as dep"`
	Literal        bool              `json:"literal,omitempty" jsonschema:"the query is fixed text"`
	Word           bool              `json:"word,omitempty" jsonschema:"match whole words"`
	CaseSensitive  bool              `json:"caseSensitive,omitempty"`
	IncludeIgnored bool              `json:"includeIgnored,omitempty"`
	paging
	where
}

type hit struct {
	Line int    `json:"line"`
	Text string `json:"text"`
	In   string `json:"in,omitempty" jsonschema:"the enclosing symbol or heading"`
}

type matchingFile struct {
	Path   string `json:"path"`
	Hits   []hit  `json:"hits"`
	Capped bool   `json:"capped,omitempty" jsonschema:"the file has more hits"`
}

type matches struct {
	Total   int            `json:"total" jsonschema:"matching lines over all pages"`
	Files   int            `json:"files" jsonschema:"matching files over all pages"`
	Partial bool           `json:"partial,omitempty" jsonschema:"there may be more than the counts say"`
	Groups  []matchingFile `json:"groups"`
	footer
}

func (v view) search(ctx context.Context, in searchInput) (matches, error) {
	found, err := v.Search(ctx, capabilities.SearchParams{
		Common: in.common(), Paging: capabilities.Paging{Limit: cmp.Or(in.Limit, new(searchLimit)), After: in.After},
		Query: in.Query, Mode: in.Mode, Include: in.Include, Source: in.Source,
		Literal: in.Literal, Word: in.Word, CaseSensitive: in.CaseSensitive, IncludeIgnored: in.IncludeIgnored,
	})
	out := matches{
		Total: found.Total, Files: found.Files, Partial: found.Partial, Groups: make([]matchingFile, len(found.Groups)),
		footer: footer{found.Cursor, append(remarks(found), in.notes(found.Shared, found.Freshness)...)},
	}
	for i, group := range found.Groups {
		out.Groups[i] = matchingFile{Path: group.Path, Capped: group.Capped, Hits: make([]hit, len(group.Hits))}
		// Another source's file is read by its mention.
		if in.Source != "" && in.Source != capabilities.FilesSource {
			out.Groups[i].Path = cmp.Or(group.InsertText, group.Path)
		}
		for j, h := range group.Hits {
			out.Groups[i].Hits[j] = hit{Line: h.Line, Text: strings.TrimSpace(h.Text), In: h.Context}
		}
	}
	if shorten(out.Groups) {
		out.Notes = append(out.Notes, "Some lines are left out. To see more of one file, repeat with its path as include.")
	}
	return out, err
}

// shorten fits a page into maxPageBytes, and reports whether that dropped any line.
// The files take turns, so each keeps its first lines and none crowds out the others.
func shorten(files []matchingFile) (dropped bool) {
	size := 0
	for turn, more := 0, true; more; turn++ {
		more = false
		for i := range files {
			file := &files[i]
			if turn >= len(file.Hits) {
				continue
			}
			size += len(file.Hits[turn].Text) + len(file.Hits[turn].In) + hitOverhead
			if size > maxPageBytes && turn > 0 {
				file.Hits, file.Capped, dropped = file.Hits[:turn], true, true
			}
			more = true
		}
	}
	return dropped
}

func remarks(found capabilities.SearchResult) []string {
	var all []string
	for _, remark := range []string{found.Note, found.Hint} {
		if remark != "" {
			all = append(all, remark)
		}
	}
	for _, r := range found.Related {
		all = append(all, fmt.Sprintf("Related %s of %s: %s:%d", r.Kind, quoteIfNeeded(r.Name), quoteIfNeeded(r.Path), r.Line))
	}
	if len(found.Features) > 0 {
		all = append(all, "Stages that did not run: "+strings.Join(found.Features, ", "))
	}
	return all
}

func (m matches) text() string {
	lines := []string{fmt.Sprintf("Matching lines: %d, files: %d", m.Total, m.Files)}
	if m.Partial {
		lines[0] += " (at least)"
	}
	for _, file := range m.Groups {
		lines = append(lines, quoteIfNeeded(file.Path))
		in := ""
		for _, h := range file.Hits {
			line := fmt.Sprintf("  %d: %s", h.Line, h.Text)
			if h.In != in && h.In != "" {
				line += "  [in " + quoteIfNeeded(h.In) + "]"
			}
			lines, in = append(lines, line), h.In
		}
		if file.Capped {
			lines = append(lines, "  (more in this file)")
		}
	}
	return m.under(lines)
}
