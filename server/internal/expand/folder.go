package expand

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
)

const (
	// maxTreeEntries limits a folder's tree. Past it, a model gains nothing from more names.
	maxTreeEntries = 2000
	// usualDefinitions is about how many tokens the definitions of one file take.
	usualDefinitions = 150
)

// treeRow is one entry of a folder's tree, by its path from that folder.
type treeRow struct {
	path string
	// entries counts those of a folder.
	entries int
	// level is its depth, and more in a folder that is hidden, or is not source. The lowest are listed first.
	level int
}

// measureFolder lists a folder breadth first, so that a smaller share drops the deepest entries. Its map is made once it has a share.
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
			row := treeRow{path: excerpt.OneLine(cmp.Or(name, entry.Path)), level: levelOf(name)}
			if entry.Folder {
				row.path += "/"
				row.entries, _ = entry.Count()
				if entry.Link == nil && (!entry.Ignored || top.Ignored) {
					queue = append(queue, entry)
				}
			}
			rows, p.wants = append(rows, row), p.wants+row.estimate()
			if !entry.Folder && index.IsCode(entry.Path) {
				p.wants += usualDefinitions
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b treeRow) int { return a.level - b.level })
	about := e.purposeOf(top)
	total, _ := top.Count()
	var mapped *folderMap
	p.fill = func(ctx context.Context, limit int) (content, error) {
		if mapped == nil {
			made, err := e.mapOf(ctx, top)
			if err != nil {
				return content{}, err
			}
			mapped = &made
		}
		return fitFolder(about, *mapped, rows, total, limit), nil
	}
	return nil
}

func levelOf(name string) int {
	const minorFolder = 2
	folders, _ := path.Split(name)
	if strings.Contains("/"+folders, "/.") || index.Weight(folders) < 1 {
		return strings.Count(folders, "/") + minorFolder
	}
	return strings.Count(folders, "/")
}

func (r treeRow) estimate() int { return capabilities.EstimateTokens(int64(len(r.path))) + 1 }

// fitFolder keeps up to a third of the room for the tree, or all that it needs if that is under half. The definitions get the rest.
// total counts the entries of the top.
func fitFolder(about string, mapped folderMap, rows []treeRow, total, limit int) content {
	const chiefs, others = "Its files' chief definitions, by line:\n", "Its other entries:\n"
	limit -= tokens.Count(about)
	forTree, estimate, reserved := limit/3, 0, map[string]int{}
	for _, row := range rows {
		estimate += row.estimate()
	}
	if estimate < limit/2 {
		forTree = limit / 2
	}
	kept := tokens.Count(others)
	for _, row := range rows {
		cost := tokens.Count(row.path + "\n")
		if kept+cost > forTree {
			break
		}
		kept, reserved[row.path] = kept+cost, cost
	}
	definitions, inMap, cut := mapped.fit(limit-kept-tokens.Count(chiefs), func(name string) int { return reserved[name] })
	if definitions != "" {
		definitions = chiefs + definitions
	}
	tree := func(count int) string {
		text := treeText(rows[:count], total, inMap)
		if text != "" && definitions != "" {
			return others + text
		}
		return text
	}
	limit -= tokens.Count(definitions)
	count := sort.Search(len(rows), func(n int) bool { return n > limit+len(inMap) || !fits(tree(n+1), limit) })
	shown := content{status: capabilities.StatusListing, text: about + definitions + tree(count), cut: cut || count < len(rows)}
	if count < len(rows) || len(rows) >= maxTreeEntries {
		shown.note = "not all of its entries fit"
	}
	if cut {
		shown.note = phrase.Notes(shown.note, "only the definitions that are most used, or nearest to the prompt, fit")
	}
	if mapped.unread > 0 {
		shown.note = phrase.Notes(shown.note, fmt.Sprintf("the definitions of %d files were not read", mapped.unread))
	}
	return shown
}

// treeText writes each row's path, unless the map shows it, and says how many entries of each folder are not among them.
func treeText(rows []treeRow, total int, inMap map[string]bool) string {
	listed, named := map[string]int{}, maps.Clone(inMap)
	for _, row := range rows {
		named[row.path] = true
	}
	for name := range named {
		parent, _ := path.Split(strings.TrimSuffix(name, "/"))
		listed[parent]++
	}
	var out strings.Builder
	for _, row := range slices.SortedFunc(slices.Values(rows), func(a, b treeRow) int { return strings.Compare(a.path, b.path) }) {
		if inMap[row.path] {
			continue
		}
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
