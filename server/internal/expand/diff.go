package expand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/project"
)

const fileHeading = "diff --git "

// filePatch is one file's part of a diff.
type filePatch struct {
	name, text string
	// start is its offset in the diff.
	start int
	// minor is set for a lock file and for generated code, which come after the source.
	minor bool
}

// splitDiff returns what comes before the first file, and each file's patch. No line of a file's content can pass for a heading.
func splitDiff(diff string) (header string, files []filePatch) {
	pieces := strings.Split("\n"+diff, "\n"+fileHeading)
	header = strings.TrimPrefix(pieces[0]+"\n", "\n")
	start := len(header)
	for _, piece := range pieces[1:] {
		heading, _, _ := strings.Cut(piece, "\n")
		name := heading[max(strings.LastIndex(heading, " b/"), strings.LastIndex(heading, ` "b/`))+1:]
		name = strings.TrimPrefix(strings.TrimPrefix(name, `"`), "b/")
		file := filePatch{name: strings.TrimSuffix(name, `"`), text: fileHeading + strings.TrimSuffix(piece, "\n") + "\n", start: start}
		file.minor = filetype.Of(file.name).Purpose >= filetype.Records || strings.Contains(file.text[:min(len(file.text), 1024)], "DO NOT EDIT")
		files, start = append(files, file), start+len(file.text)
	}
	return header, files
}

// counts returns the file's line in the list of a diff that is cut.
func (f filePatch) counts() string {
	about, hunks, ok := strings.Cut(f.text, "\n@@")
	if !ok {
		about = strings.TrimSpace(about)
		return fmt.Sprintf("%s %s\n", f.name, about[strings.LastIndexByte(about, '\n')+1:])
	}
	return fmt.Sprintf("%s +%d -%d\n", f.name, strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-"))
}

func fitDiff(patch project.Patch, limit int) content {
	if patch.Text == "" {
		return content{status: capabilities.StatusFull, note: "nothing differs"}
	}
	if fits(patch.Text, limit) {
		return content{status: capabilities.StatusFull, text: patch.Text, redactions: patch.Redactions(0, int64(len(patch.Text)))}
	}
	return cutDiff(patch, limit)
}

// cutDiff names every file with its counts, and then shows as many patches as fit: source first, and small ones first.
func cutDiff(patch project.Patch, limit int) content {
	const minUsefulShare = 150
	header, files := splitDiff(patch.Text)
	var list strings.Builder
	for _, file := range files {
		list.WriteString(file.counts())
	}
	var out strings.Builder
	out.WriteString(passage{text: header, first: 1}.fit(limit/5, nil).text)
	fmt.Fprintf(&out, "%d files differ:\n", len(files))
	out.WriteString(passage{text: list.String(), first: 1}.fit(limit-tokens.Count(out.String()), nil).text)
	left := limit - tokens.Count(out.String())

	// The files of each class share what is left evenly, as the attachments do.
	shown, whole := make([]string, len(files)), 0
	for _, minor := range []bool{false, true} {
		var order []int
		for i, file := range files {
			if file.minor == minor {
				order = append(order, i)
			}
		}
		slices.SortStableFunc(order, func(a, b int) int { return len(files[a].text) - len(files[b].text) })
		for place, i := range order {
			share := max(left/(len(order)-place), min(left, 2*minUsefulShare))
			if share < minUsefulShare/5 {
				break
			}
			shown[i] = files[i].text
			if fits(shown[i], share) {
				whole++
			} else {
				shown[i] = startOfPatch(shown[i], share)
			}
			left -= tokens.Count(shown[i])
		}
	}
	result := content{status: capabilities.StatusTruncated, cut: true, note: fmt.Sprintf("the patches of %d of its %d files fit the budget whole", whole, len(files))}
	for _, minor := range []bool{false, true} {
		for i, file := range files {
			if file.minor == minor && shown[i] != "" {
				out.WriteString(shown[i])
				result.redactions += patch.Redactions(int64(file.start), int64(file.start+1))
			}
		}
	}
	result.text = out.String()
	return result
}

// startOfPatch returns the first lines of a file's patch, or "" if not even one changed line fits.
func startOfPatch(patch string, limit int) string {
	start := startOfText(patch, limit)
	if _, hunks, _ := strings.Cut(start, "\n@@"); strings.Count(hunks, "\n") < 3 {
		return ""
	}
	return strings.TrimSuffix(start, "\n") + " of this patch\n"
}
