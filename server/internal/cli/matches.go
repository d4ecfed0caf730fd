package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/text"
)

const maxContextLines = 1000

// matchLayout says how much of a search's result is printed.
type matchLayout struct {
	filesOnly bool
	// ofSource says that the files are another source's, and so are shown by their mentions.
	ofSource bool
	// context is how many lines are printed on each side of a match.
	context int
}

// lineReader reads some lines of a file.
type lineReader func(path string, lines capabilities.Range) (capabilities.ReadResult, error)

// printGroups prints as ripgrep does: under a heading for each file on a terminal, else path:line:text.
// A line of context has dashes in place of the colons, and "--" stands between lines that are not adjacent.
func (a *app) printGroups(groups []capabilities.Group, at viewpoint, layout matchLayout, read lineReader) error {
	for i, group := range groups {
		name := at.shown("", group.Path)
		if layout.ofSource {
			name = cmp.Or(group.InsertText, group.Path)
		}
		name = a.out.paint(stylePath, name)
		if layout.filesOnly {
			a.out.line(name)
			continue
		}
		if a.out.terminal && i > 0 && len(group.Hits)+len(groups[i-1].Hits) > 0 {
			a.out.line()
		}
		if a.out.terminal || len(group.Hits) == 0 {
			a.out.line(name)
		}
		rows, err := a.rowsOf(group, layout.context, read)
		if err != nil {
			return err
		}
		for j, row := range rows {
			if layout.context > 0 && (j > 0 && row.line > rows[j-1].line+1 || j == 0 && i > 0 && !a.out.terminal) {
				a.out.line("--")
			}
			prefix := name + row.separator
			if a.out.terminal {
				prefix = ""
			}
			a.out.line(prefix, a.out.paint(styleLine, strconv.Itoa(row.line)), row.separator, row.text)
		}
	}
	return nil
}

// matchRow is one printed line of a file.
type matchRow struct {
	line            int
	separator, text string
}

// rowsOf returns a file's matches. With context they are in the file's order, among the lines around them.
func (a *app) rowsOf(group capabilities.Group, context int, read lineReader) ([]matchRow, error) {
	var rows []matchRow
	for _, hit := range group.Hits {
		rows = append(rows, matchRow{hit.Line, ":", a.out.highlight(hit.Text, hit.Spans)})
	}
	if context == 0 {
		return rows, nil
	}
	for _, hit := range group.Hits {
		line := max(hit.Line-context, 1)
		around, err := read(group.Path, capabilities.Range{StartLine: line, EndLine: hit.Line + context})
		if err != nil {
			return nil, err
		}
		for content := range strings.Lines(text.WithLF(around.Content)) {
			rows = append(rows, matchRow{line, "-", a.out.highlight(strings.TrimSuffix(content, "\n"), nil)})
			line++
		}
	}
	// The sort is stable, so a line that matches is kept as a match.
	slices.SortStableFunc(rows, func(x, y matchRow) int { return x.line - y.line })
	return slices.CompactFunc(rows, func(x, y matchRow) bool { return x.line == y.line }), nil
}
