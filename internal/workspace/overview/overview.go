// Package overview finds what the files of a folder define, and how much each definition is used.
//
// It goes by names, since no compiler is at hand. It reads a bounded amount: the folder's likeliest
// files, and then the code around the folder. In all but very large projects that is everything.
package overview

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// The folder's files are read up to maxFiles and maxBytes, and the code around it up to maxFilesAround and maxBytesAround.
	maxFiles, maxBytes             = 1500, 24 << 20
	maxFilesAround, maxBytesAround = 1000, 6 << 20
	// A file of over maxFileBytes is nearly always generated.
	maxFileBytes = 1 << 20
	// maxParsedBytes limits the files whose symbols the index does not hold yet. It takes a second or two.
	maxParsedBytes = 4 << 20
	// maxWalked limits the entries that are looked at in a folder which git ignores, and which is read from the disk.
	maxWalked = 20_000
)

// File is a file, and what it defines.
type File struct {
	Path    string
	Text    []byte
	Symbols []index.Symbol
	// Uses has a number for each symbol: about how many files use it.
	Uses []float64

	folder string
}

// Overview is the files of a folder that have symbols.
type Overview struct {
	Files []*File
	// Unread counts the files that may have some too, and were past the limits.
	Unread int
}

// Interest is what a prompt says of the files.
type Interest struct {
	// Near gives a file's nearness to the prompt. The nearest are read first.
	Near map[string]float64
	// Mentioned lists the files that the prompt mentions. What they use counts many times.
	Mentioned []string
}

// Of returns the overview of a folder.
func Of(ctx context.Context, folder view.Entry, interest Interest) (Overview, error) {
	root, candidates := folder.Root, candidatesIn(folder, interest.Near)
	chosen := firstWithin(candidates, maxFiles, maxBytes)
	files, unparsed := make([]*File, len(chosen)), make([]bool, len(chosen))
	err := cores.Each(ctx, cores.Count(), len(chosen), func(_, i int) error {
		files[i] = &File{Path: chosen[i], Text: textOf(root, chosen[i], nil)}
		var known bool
		files[i].Symbols, known = root.KnownOutline(chosen[i], files[i].Text)
		unparsed[i] = !known && len(files[i].Text) > 0
		return nil
	})
	if err != nil {
		return Overview{}, err
	}
	result := Overview{Unread: len(candidates) - len(chosen)}
	var toParse []*File
	left := maxParsedBytes
	for i, file := range files {
		if unparsed[i] && len(file.Text) > left {
			result.Unread++
		} else if unparsed[i] {
			toParse, left = append(toParse, file), left-len(file.Text)
		}
	}
	err = cores.Each(ctx, cores.Count(), len(toParse), func(_, i int) (err error) {
		toParse[i].Symbols, err = root.OutlineOf(ctx, toParse[i].Path, toParse[i].Text)
		return err
	})
	if err != nil {
		return Overview{}, err
	}
	err = countUses(ctx, root, files, around(folder, chosen, interest.Mentioned), interest.Mentioned)
	result.Files = slices.DeleteFunc(files, func(file *File) bool { return len(file.Symbols) == 0 })
	return result, err
}

// textOf returns nothing for a file that is restricted or is not text.
func textOf(root *view.Root, path string, scratch *[]byte) []byte {
	text, _, _ := root.Disk.ReadText(path, maxFileBytes, scratch)
	return text
}

func isPlainFile(e index.Entry) bool { return !e.Folder && e.Link == nil }

// candidatesIn lists the files below a folder that may have symbols, the most wanted first.
func candidatesIn(folder view.Entry, near map[string]float64) []index.Entry {
	type candidate struct {
		index.Entry
		near, weight float64
		depth        int
	}
	var all []candidate
	walked := 0
	for e := range folder.Root.Walk(folder.Path, folder.Ignored) {
		walked++
		if folder.Ignored && walked > maxWalked {
			break
		}
		if isPlainFile(e) && (folder.Ignored || !e.Ignored) && (index.IsCode(e.Path) || filetype.IsMarkdown(e.Path)) {
			below, _ := disk.Below(folder.Path, e.Path)
			all = append(all, candidate{e, near[e.Path], index.Weight(below), strings.Count(e.Path, "/")})
		}
	}
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.near, a.near), cmp.Compare(b.weight, a.weight), a.depth-b.depth, strings.Compare(a.Path, b.Path))
	})
	entries := make([]index.Entry, len(all))
	for i, each := range all {
		entries[i] = each.Entry
	}
	return entries
}

// firstWithin returns the paths of the first files, up to a count and a sum of sizes.
func firstWithin(entries []index.Entry, count int, bytes int64) (paths []string) {
	for _, e := range entries {
		if len(paths) == count || bytes <= 0 {
			break
		}
		if size, _ := e.Size(); size <= maxFileBytes {
			paths, bytes = append(paths, e.Path), bytes-size
		}
	}
	return paths
}

// around lists further code that may use a folder's definitions: what the prompt mentions, and then the nearest.
func around(folder view.Entry, read, mentioned []string) []string {
	var entries []index.Entry
	seen := map[string]bool{}
	for _, path := range read {
		seen[path] = true
	}
	add := func(e index.Entry) {
		if isPlainFile(e) && !e.Ignored && !seen[e.Path] && index.IsCode(e.Path) {
			entries, seen[e.Path] = append(entries, e), true
		}
	}
	for _, path := range mentioned {
		if e, err := folder.Root.Lookup(path); err == nil {
			add(e)
		}
	}
	for dir := folder.Place(); len(entries) < maxFilesAround; dir = dir.Dir() {
		for e := range folder.Root.Walk(dir.Path, false) {
			if len(entries) == maxFilesAround {
				break
			}
			add(e)
		}
		if dir.Path == "" {
			break
		}
	}
	return firstWithin(entries, maxFilesAround, maxBytesAround)
}
