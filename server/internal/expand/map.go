package expand

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/ranking"
	"github.com/mentionls/mentionls/internal/tokens"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/overview"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// This file makes the map of a folder: its files' chief definitions, with their signatures.
// A definition's score is in doublings of its uses, so a bonus of 3 is worth eight times as many.

const (
	// maxChief limits the definitions of one file, apart from those that the prompt speaks of.
	maxChief = 24
	// Each definition of a file loses stepInFile against the one before it, so that no file crowds out the others.
	stepInFile = 0.3
	// The bonuses for a name that the prompt writes as code, for one whose words it has, and at most for a file that is near to it.
	namedBonus, spokenBonus, nearBonus = 20, 4, 6
	// roleSpread is what generated code loses against source, about.
	roleSpread = 8
)

// chief is a definition that a map may show.
type chief struct {
	file   *mappedFile
	symbol index.Symbol
	score  float64
	// outer is the type that holds it, which is shown with it.
	outer *chief
	line  string
}

type mappedFile struct {
	*overview.File
	// name is its path from the folder, and count the number of its definitions.
	name  string
	count int
	lines excerpt.Lines
}

// folderMap is the definitions of a folder, the most wanted first.
type folderMap struct {
	chiefs []*chief
	unread int
}

func (e *expander) mapOf(ctx context.Context, folder view.Entry) (folderMap, error) {
	interest := e.interestIn(ctx, folder.Root)
	found, err := overview.Of(ctx, folder, interest)
	if err != nil {
		return folderMap{}, err
	}
	spoken, byFile := newSpeech(e.words), make([][]*chief, len(found.Files))
	err = cores.Each(ctx, cores.Count(), len(byFile), func(_, i int) error {
		file := found.Files[i]
		name, _ := disk.Below(folder.Path, file.Path)
		mapped := &mappedFile{File: file, name: excerpt.OneLine(cmp.Or(name, file.Path))}
		byFile[i] = mapped.chiefs(spoken, min(interest.Near[file.Path], nearBonus)+roleSpread*(index.Weight(name)-1))
		return nil
	})
	m := folderMap{slices.Concat(byFile...), found.Unread}
	slices.SortStableFunc(m.chiefs, bestChiefFirst)
	return m, err
}

func bestChiefFirst(a, b *chief) int { return cmp.Compare(b.score, a.score) }

// interestIn ranks a root's files by the prompt's words, as a search does.
func (e *expander) interestIn(ctx context.Context, root *view.Root) overview.Interest {
	if interest, ok := e.interests[root]; ok {
		return interest
	}
	interest := overview.Interest{Near: map[string]float64{}}
	for _, p := range e.parts {
		if p.entry.Root == root && !p.entry.Folder {
			interest.Mentioned = append(interest.Mentioned, p.entry.Path)
		}
	}
	if len(index.Words(e.prose)) > 0 {
		sheet, how := &ranking.Sheet{}, index.Weighing{Skim: true, Timeout: e.view.ContentTimeout(root)}
		_, _ = root.Weigh(ctx, index.ReadPrompt(e.prose), sheet, how) // It fails only when the request has ended.
		for _, file := range sheet.Files {
			interest.Near[file.Path] = max(file.Score, 0)
		}
	}
	e.interests[root] = interest
	return interest
}

// kindBonus puts types and functions before members and values. ok is false for what no map shows.
func kindBonus(symbol index.Symbol) (bonus float64, ok bool) {
	switch symbol.Kind {
	case "export":
		return 0, false
	case "heading":
		return -float64(symbol.Depth), symbol.Depth <= 1
	case "method":
		return -0.5, true
	case "constant", "variable", "property", "macro", "module":
		return -1.5, true
	}
	return 0, true
}

// chiefs returns the file's chief definitions, best first.
func (f *mappedFile) chiefs(spoken speech, bonus float64) []*chief {
	all, byName := make([]*chief, 0, len(f.Symbols)), make(map[[2]string]*chief, len(f.Symbols))
	types := map[string]*chief{}
	for i, symbol := range f.Symbols {
		score, ok := kindBonus(symbol)
		if !ok {
			continue
		}
		score += bonus + math.Log2(1+f.Uses[i]) + spoken.bonusOf(symbol)
		// Overloads, and a prototype with its definition, are one entry.
		key := [2]string{symbol.Container, symbol.Name}
		if first := byName[key]; first != nil {
			first.score = max(first.score, score)
			continue
		}
		c := &chief{file: f, symbol: symbol, score: score, outer: types[symbol.Container]}
		if symbol.Kind != "method" && symbol.Kind != "property" {
			types[symbol.Name] = c
		}
		all, byName[key] = append(all, c), c
	}
	f.count = len(all)
	slices.SortStableFunc(all, bestChiefFirst)
	all = all[:min(len(all), maxChief)]
	for i, c := range all {
		c.score -= stepInFile * float64(i)
	}
	return all
}

// text returns the definition's line in the map.
func (c *chief) text() string {
	if c.line == "" {
		if c.file.lines.All == nil {
			c.file.lines = excerpt.Split(string(c.file.Text))
		}
		c.line = fmt.Sprintf("%d: %s\n", c.symbol.Line, c.file.lines.Signature(c.file.Path, c.symbol))
		for outer := c; outer != nil; outer = outer.outer {
			c.line = " " + c.line
		}
	}
	return c.line
}

// fit writes the definitions that fit, and returns the names of their files and whether some did not fit.
// refund gives what a file's name would have cost in the tree, which it now leaves.
func (m folderMap) fit(limit int, refund func(name string) int) (text string, names map[string]bool, cut bool) {
	// A file's heading has a count of what is left out.
	const headingCost = 5
	var files []*mappedFile
	tops, members, isShown, shownOf := map[*mappedFile][]*chief{}, map[*chief][]*chief{}, map[*chief]bool{}, map[*mappedFile]int{}
	for _, c := range m.chiefs {
		var added []*chief
		cost := 0
		for each := c; each != nil && !isShown[each]; each = each.outer {
			added, cost = append(added, each), cost+tokens.Count(each.text())
		}
		if shownOf[c.file] == 0 {
			cost += tokens.Count(c.file.name+"\n") - refund(c.file.name)
			if c.file.count > 1 {
				cost += headingCost
			}
		}
		limit -= cost
		if limit < 0 {
			cut = true
			break
		}
		if shownOf[c.file] == 0 {
			files = append(files, c.file)
		}
		for _, each := range slices.Backward(added) {
			if each.outer == nil {
				tops[c.file] = append(tops[c.file], each)
			} else {
				members[each.outer] = append(members[each.outer], each)
			}
			isShown[each] = true
			shownOf[c.file]++
		}
		if len(added) > 0 && c.file.count > 1 && shownOf[c.file] == c.file.count {
			limit += headingCost
		}
	}
	var out strings.Builder
	var write func([]*chief)
	write = func(chiefs []*chief) {
		for _, c := range chiefs {
			out.WriteString(c.text())
			write(members[c])
		}
	}
	names = map[string]bool{}
	for _, file := range files {
		out.WriteString(file.name)
		if more := file.count - shownOf[file]; more > 0 {
			fmt.Fprintf(&out, " (%d more)", more)
		}
		out.WriteByte('\n')
		write(tops[file])
		names[file.name] = true
	}
	return out.String(), names, cut
}
