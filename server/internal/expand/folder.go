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
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/manifest"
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
			name, _ := disk.Below(top.Path, entry.Path)
			row := treeRow{path: printable(cmp.Or(name, entry.Path))}
			if entry.Folder {
				row.path += "/"
				row.entries, _ = entry.Count()
				if entry.Link == nil && (!entry.Ignored || top.Ignored) {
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
		out.WriteString(row.path)
		if row.entries > listed[row.path] {
			fmt.Fprintf(&out, " (%d more)", row.entries-listed[row.path])
		}
		out.WriteByte('\n')
	}
	if total > listed[""] {
		fmt.Fprintf(&out, "… %d more\n", total-listed[""])
	}
	return out.String()
}

// purposeFiles are the files that may say what a folder is for, the most telling first.
var purposeFiles = []string{
	"README.md", "readme.md", "README.rst", "README.txt", "README", "package.json", "Cargo.toml", "pyproject.toml", "doc.go", "__init__.py", "mod.rs", "lib.rs",
}

// purposePatterns holds the pattern of that text for each extension, except those of manifests.
var purposePatterns = map[string]func() *regexp.Regexp{
	".md": firstParagraph, ".rst": firstParagraph, ".txt": firstParagraph, "": firstParagraph,
	".go": lazy.Pattern(`(?m)^// (Package .*(?:\n// .+)*)`),
	".py": lazy.Pattern(`\A(?:#.*\n|\s)*"""\s*((?:[^"\n]+\n?)+)`),
	".rs": lazy.Pattern(`(?m)^//! (.*(?:\n//! .+)*)`),
}

// firstParagraph passes over headings, badges and HTML.
var firstParagraph = lazy.Pattern(`(?:\A|\n\n|(?m:^#.*\n))(\pL.* .*(?:\n\pL.*)*)(?:\n\n|\n?\z)`)

// purposeOf returns a line that says what a folder is for, in its own files' words, or "".
func (e *expander) purposeOf(folder view.Entry) string {
	const maxLength = 240
	for _, name := range slices.Concat(purposeFiles, []string{path.Base(folder.Path) + ".go"}) {
		if words := strings.Fields(e.purposeIn(folder, name)); len(words) > 0 {
			sentences := strings.SplitAfter(strings.Join(words, " "), ". ")
			return fmt.Sprintf("From its %s: %.*s\n", name, maxLength, printable(strings.TrimSpace(sentences[0])))
		}
	}
	return ""
}

// purposeIn returns what one file says that its folder is for. A file that cannot be read or parsed says nothing.
func (e *expander) purposeIn(folder view.Entry, name string) string {
	const maxProseBytes, maxManifestBytes = 8 << 10, 256 << 10
	file, err := e.view.Open(view.Place{Root: folder.Root, Path: view.Join(folder.Path, name)})
	if err != nil {
		return ""
	}
	defer file.Close()
	pattern, isProse := purposePatterns[path.Ext(name)]
	if !isProse {
		window, _ := file.Bytes(0, maxManifestBytes)
		parsed, _ := manifest.Parse(name, window.Data)
		return parsed.Description
	}
	window, _ := file.Bytes(0, maxProseBytes)
	match := pattern().FindStringSubmatch(strings.ReplaceAll(string(window.Data), "\r\n", "\n"))
	if match == nil || file.Mime() != "" {
		return ""
	}
	return strings.NewReplacer("\n//!", " ", "\n//", " ").Replace(match[1])
}
