package expand

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// maxTreeEntries limits a folder's tree. Past it, a model gains nothing from more names.
const maxTreeEntries = 2000

// treeRow is one entry of a folder's tree, by its path from that folder.
type treeRow struct {
	path string
	// entries counts those of a folder.
	entries int
}

// measureFolder lists a folder breadth first, so that a smaller share drops the deepest entries.
func (e *expander) measureFolder(p *part) error {
	top, err := e.view.Target(p.entry)
	if err != nil {
		return err
	}
	var rows []treeRow
	for queue := []index.Entry{top.Entry}; len(queue) > 0 && len(rows) < maxTreeEntries; queue = queue[1:] {
		entries, err := top.Root.List(queue[0].Path)
		if err != nil && rows == nil {
			return err
		}
		for _, entry := range entries {
			name, _ := view.Below(top.Path, entry.Path, false)
			row := treeRow{path: printable(cmp.Or(name, entry.Path))}
			if entry.Folder {
				row.path += "/"
				if row.entries, _ = entry.Count(); entry.Link == nil && (!entry.Ignored || top.Ignored) {
					queue = append(queue, entry)
				}
			}
			rows, p.wants = append(rows, row), p.wants+capabilities.EstimateTokens(int64(len(row.path)))+1
		}
	}
	about := e.purposeOf(top)
	total, _ := top.Count()
	p.fill = func(_ context.Context, limit int) (content, error) {
		count := sort.Search(min(len(rows), limit), func(n int) bool { return !fits(about+treeText(rows[:n+1], total), limit) })
		shown := content{status: capabilities.StatusListing, text: about + treeText(rows[:count], total), cut: count < len(rows)}
		if shown.cut || len(rows) >= maxTreeEntries {
			shown.note = "not all of its entries fit"
		}
		return shown, nil
	}
	return nil
}

// treeText writes each row's path, and says how many entries of each folder are not among them. total counts those of the top.
func treeText(rows []treeRow, total int) string {
	listed := map[string]int{}
	for _, row := range rows {
		parent, _ := path.Split(strings.TrimSuffix(row.path, "/"))
		listed[parent]++
	}
	var out strings.Builder
	for _, row := range slices.SortedFunc(slices.Values(rows), func(a, b treeRow) int { return strings.Compare(a.path, b.path) }) {
		if out.WriteString(row.path); row.entries > listed[row.path] {
			fmt.Fprintf(&out, " (%d more)", row.entries-listed[row.path])
		}
		out.WriteByte('\n')
	}
	if total > listed[""] {
		fmt.Fprintf(&out, "… %d more\n", total-listed[""])
	}
	return out.String()
}

// purposeSources are the files that may say what a folder is for, each with the pattern of that text.
var purposeSources = []struct {
	name    string
	pattern func() *regexp.Regexp
}{
	{"README.md", firstParagraph}, {"readme.md", firstParagraph}, {"README.rst", firstParagraph}, {"README.txt", firstParagraph}, {"README", firstParagraph},
	{"package.json", lazy.Pattern(`"description":\s*"([^"]+)"`)},
	{"Cargo.toml", tomlDescription}, {"pyproject.toml", tomlDescription},
	{"doc.go", goPackageComment},
	{"__init__.py", lazy.Pattern(`\A(?:#.*\n|\s)*"""\s*((?:[^"\n]+\n?)+)`)},
	{"mod.rs", rustModuleComment}, {"lib.rs", rustModuleComment},
}

var (
	// firstParagraph passes over headings, badges and HTML.
	firstParagraph    = lazy.Pattern(`(?:\A|\n\n|(?m:^#.*\n))(\pL.* .*(?:\n\pL.*)*)(?:\n\n|\n?\z)`)
	tomlDescription   = lazy.Pattern(`(?m)^description\s*=\s*"([^"]+)"`)
	goPackageComment  = lazy.Pattern(`(?m)^// (Package .*(?:\n// .+)*)`)
	rustModuleComment = lazy.Pattern(`(?m)^//! (.*(?:\n//! .+)*)`)
)

// purposeOf returns a line that says what a folder is for, in its own files' words, or "".
func (e *expander) purposeOf(folder view.Entry) string {
	const maxReadBytes, maxLength = 8 << 10, 240
	find := func(name string, pattern *regexp.Regexp) string {
		file, err := e.view.Open(view.Place{Root: folder.Root, Path: view.Join(folder.Path, name)})
		if err != nil {
			return ""
		}
		defer file.Close()
		window, _ := file.Bytes(0, maxReadBytes) // What cannot be read says nothing.
		match := pattern.FindStringSubmatch(strings.ReplaceAll(string(window.Data), "\r\n", "\n"))
		if match == nil || file.Mime() != "" {
			return ""
		}
		text := strings.Join(strings.Fields(strings.NewReplacer("\n//!", " ", "\n//", " ").Replace(match[1])), " ")
		if end := strings.Index(text, ". "); end > 0 {
			text = text[:end+1]
		}
		return fmt.Sprintf("From its %s: %.*s\n", name, maxLength, printable(text))
	}
	for _, source := range purposeSources {
		if line := find(source.name, source.pattern()); line != "" {
			return line
		}
	}
	return find(path.Base(folder.Path)+".go", goPackageComment())
}
