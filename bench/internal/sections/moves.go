package sections

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/peers"
	"github.com/mentionls/mentionls/bench/internal/trees"
	"github.com/mentionls/mentionls/capabilities"
)

// moveCounts is what `mv` did in all repositories.
type moveCounts struct {
	moves, restored int
	// links counts the edits of links that lead to the same file as before. All other edits are in others, to be read.
	links  int
	others []finding
	// left counts the files that were listed, and silent those that still spell the whole old path and were not.
	left, silent int
}

var (
	codeSpan   = regexp.MustCompile("`([^` \n]+)`")
	linkTarget = regexp.MustCompile(`\]\(([^)#: ]+)`)
	beforeLink = regexp.MustCompile(`(?:\]\(<?|\]: +|=["'])$`)
)

// tryMoves moves, and moves back, five things that the documents name: two files and a folder from code spans, and two link targets.
func (t *trial) tryMoves(tree clones.Clone, counts *moveCounts) error {
	files, err := tree.Files(t.ctx)
	if err != nil {
		return err
	}
	isFolder := map[string]bool{}
	for _, file := range files {
		isFolder[file] = false
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			isFolder[folder] = true
		}
	}
	named := []map[string]bool{{}, {}, {}}
	for _, file := range files {
		if path.Ext(file) != ".md" && path.Ext(file) != ".mdx" {
			continue
		}
		// A link to nothing names nothing.
		text, _ := os.ReadFile(filepath.Join(tree.Dir, file))
		for _, match := range codeSpan.FindAllStringSubmatch(string(text), -1) {
			name := strings.TrimSuffix(match[1], "/")
			if folder, exists := isFolder[name]; folder {
				named[1][name] = true
			} else if exists {
				named[0][name] = true
			}
		}
		for _, match := range linkTarget.FindAllStringSubmatch(string(text), -1) {
			for _, name := range []string{match[1], match[1] + ".md"} {
				if folder, exists := isFolder[path.Join(path.Dir(file), name)]; exists && !folder {
					named[2][path.Join(path.Dir(file), name)] = true
				}
			}
		}
	}
	for i, count := range []int{2, 1, 2} {
		for _, from := range trees.Sample(slices.Sorted(maps.Keys(named[i])), min(count, len(named[i])), seed) {
			if err := t.tryMove(tree, from, path.Join(path.Dir(from), "shifted", "new-"+path.Base(from)), counts); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *trial) tryMove(tree clones.Clone, from, to string, counts *moveCounts) error {
	plan, err := t.move(tree, "--dry-run", "--", from, to)
	if err != nil {
		// A secret may not move to a name under which it could be read.
		fmt.Fprintln(t.Log, "not moved:", tree.Name, from, err)
		return nil
	}
	if err := readEdits(tree, from, to, plan, counts); err != nil {
		return err
	}
	moved, err := t.move(tree, "--", from, to)
	if err != nil {
		return err
	}
	counts.moves, counts.left = counts.moves+1, counts.left+len(moved.Left)
	if strings.Contains(from, "/") {
		// git grep fails when it finds nothing.
		listing, _ := tree.Git(t.ctx, "grep", "-lIE", "-e", `(^|[^[:alnum:]_/.-])`+regexp.QuoteMeta(from)+`($|[^[:alnum:]_-])`)
		for _, file := range peers.Lines(listing) {
			if !slices.ContainsFunc(moved.Left, func(left capabilities.Leftover) bool { return left.File == file }) {
				counts.silent++
				fmt.Fprintln(t.Log, "left in silence:", tree.Name, from, file)
			}
		}
	}
	if _, err := t.move(tree, "--", to, from); err != nil {
		return err
	}
	changed, err := tree.Git(t.ctx, "diff", "--unified=0")
	if changed == "" {
		counts.restored++
	} else {
		fmt.Fprintf(t.Log, "not restored: %s %s %.600q\n", tree.Name, from, changed)
	}
	_, cleaning := tree.Git(t.ctx, "clean", "-fdq")
	return errors.Join(err, cleaning, tree.Reset(t.ctx, "HEAD"))
}

func (t *trial) move(tree clones.Clone, args ...string) (result capabilities.MoveResult, err error) {
	cmd := t.install("check").Command(t.ctx, append([]string{"mv", "--json"}, args...)...)
	cmd.Dir = tree.Dir
	output, _, err := peers.Run(cmd)
	if err == nil {
		err = json.Unmarshal([]byte(output), &result)
	}
	return result, err
}

// readEdits follows each edited link by itself, and keeps any edit that this does not explain.
func readEdits(tree clones.Clone, from, to string, plan capabilities.MoveResult, counts *moveCounts) error {
	after := func(name string) string {
		for _, extension := range []string{"", ".md", ".mdx"} {
			if rest, ok := strings.CutPrefix(name+extension, from); ok && (rest == "" || rest[0] == '/') {
				return strings.TrimSuffix(to+rest, extension)
			}
		}
		return name
	}
	follow := func(document, address string) string {
		address, _, _ = strings.Cut(address, "#")
		address, _ = url.PathUnescape(address) // One that is not escaped well leads to the document's folder, and so is read.
		return path.Join(path.Dir(document), address)
	}
	for _, document := range plan.Documents {
		text, err := os.ReadFile(filepath.Join(tree.Dir, document.File))
		if err != nil {
			return err
		}
		lines := strings.Split(string(text), "\n")
		for _, edit := range document.Edits {
			line := lines[edit.Line-1]
			before := string([]rune(line)[:min(edit.Column-1, len([]rune(line)))])
			if beforeLink.MatchString(before) && after(follow(document.File, edit.Old)) == follow(after(document.File), edit.New) {
				counts.links++
			} else {
				counts.others = append(counts.others, finding{tree.Name, document.File, edit.Old, edit.New + " in " + line[max(0, len(before)-90):]})
			}
		}
	}
	return nil
}
