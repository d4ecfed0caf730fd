package project

import (
	"iter"
	"strings"

	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/gitrepo"
)

// minTellingLine is the length from which a line says something of the file that it came from.
const minTellingLine = 6

// takenLines holds what a change takes out of the restricted files that it deletes or renames.
// Git does not see every rename as one, so those lines may turn up as new ones elsewhere.
type takenLines struct {
	// files lists the files that each line came from, and sizes has the bytes of each one's lines.
	files map[string][]int
	sizes []int
	// private holds the lines of the files that are not code. Code shares lines such as "return nil" with any other.
	private map[string]bool
}

func (t *takenLines) add(file gitrepo.FileDiff) {
	if t.files == nil {
		t.files, t.private = map[string][]int{}, map[string]bool{}
	}
	size, isCode := 0, filetype.Of(file.From).Kind == filetype.Code
	for line := range changedLines(file.Patch, '-') {
		t.files[line], t.private[line] = append(t.files[line], len(t.sizes)), t.private[line] || !isCode
		size += len(line)
	}
	t.sizes = append(t.sizes, size)
}

// movedTo reports whether a file gains most of one of the restricted files.
func (t *takenLines) movedTo(file gitrepo.FileDiff) bool {
	if t.files == nil {
		return false
	}
	gained := map[int]int{}
	for line := range changedLines(file.Patch, '+') {
		for _, from := range t.files[line] {
			gained[from] += len(line)
			if 2*gained[from] > t.sizes[from] {
				return true
			}
		}
	}
	return false
}

// mask masks the private lines that a patch adds, and counts them.
func (t *takenLines) mask(patch string) (masked string, count int) {
	if t.files == nil {
		return patch, 0
	}
	var out strings.Builder
	for line := range strings.Lines(patch) {
		if text := strings.TrimSpace(line[1:]); line[0] == '+' && t.private[text] {
			line, count = "+"+strings.Replace(line[1:], text, strings.Repeat("*", len(text)), 1), count+1
		}
		out.WriteString(line)
	}
	return out.String(), count
}

// changedLines yields the trimmed text of a patch's telling lines with that mark, each once.
func changedLines(patch string, mark byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		_, hunks, _ := strings.Cut(patch, "\n@@")
		for line := range strings.Lines(hunks) {
			text := strings.TrimSpace(line[1:])
			if line[0] != mark || len(text) < minTellingLine || seen[text] {
				continue
			}
			seen[text] = true
			if !yield(text) {
				return
			}
		}
	}
}
