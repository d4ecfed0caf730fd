package sections

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/mentionls/mentionls/bench/internal/clones"
	"github.com/mentionls/mentionls/bench/internal/peers"
)

// finding is something that a tool reported in a public repository.
type finding struct {
	repository, file string
	// subject tells the findings of one file apart, and detail is for whoever labels it.
	subject, detail string
}

// verdicts counts findings by their labels.
type verdicts struct {
	right, wrong, unlabelled int
	wrongFiles               map[string]bool
}

func (v verdicts) String() string {
	if v.right+v.wrong+v.unlabelled == 0 {
		return "none"
	}
	text := fmt.Sprintf("%d right, %d wrong", v.right, v.wrong)
	if v.unlabelled > 0 {
		text += fmt.Sprintf(", %d unlabelled", v.unlabelled)
	}
	return text
}

// judge counts findings by the model-labelled rows in bench/labels/NAME.tsv, and logs those that have none.
// A row is a repository, a glob of files, a subject or *, "right" or "wrong", and the reason. The first row that fits decides.
func (t *trial) judge(name string, findings []finding) (v verdicts, err error) {
	text, err := os.ReadFile(filepath.Join("bench", "labels", name+".tsv"))
	if err != nil {
		return v, err
	}
	v.wrongFiles = map[string]bool{}
	var rows [][]string
	for _, line := range peers.Lines(string(text)) {
		row := strings.Split(line, "\t")
		if len(row) == 5 && (row[3] == "right" || row[3] == "wrong") {
			rows = append(rows, row)
		} else if !strings.HasPrefix(line, "#") {
			return v, fmt.Errorf("%s.tsv has a line that is no label: %q", name, line)
		}
	}
	for _, f := range findings {
		at := slices.IndexFunc(rows, func(row []string) bool {
			return row[0] == f.repository && (row[1] == f.file || doublestar.MatchUnvalidated(row[1], f.file)) && (row[2] == "*" || row[2] == f.subject)
		})
		switch {
		case at < 0:
			v.unlabelled++
			fmt.Fprintf(t.Log, "unlabelled\t%s\t%s\t%s\t%.300q\n", f.repository, f.file, f.subject, f.detail)
		case rows[at][3] == "right":
			v.right++
		default:
			v.wrong++
			v.wrongFiles[f.repository+"/"+f.file] = true
		}
	}
	return v, nil
}

// inEach checks out each clone of a folder in turn.
func (t *trial) inEach(folder string, visit func(tree clones.Clone) error) error {
	repositories, err := clones.In(folder)
	if err != nil {
		return fmt.Errorf("this section needs a folder of git clones (see -help): %w", err)
	}
	for _, repository := range repositories {
		err := t.scoped(func() error {
			tree, err := t.checkOut(repository)
			if err != nil {
				return err
			}
			return visit(tree)
		})
		if err != nil {
			return fmt.Errorf("%s: %w", repository.Name, err)
		}
	}
	return nil
}
